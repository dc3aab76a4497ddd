/* The sections that --waits adds to the CSV: WAIT, CAUSE, CRITICAL, POP and DELAY.  */
#pragma once

#include <stdio.h>

#include "match/waiting.h"

/* The caller checks OUT for errors.  */
void csv_write_waits(FILE *out, const struct profile *profile, const struct waiting *waiting);

/* One of those sections.  */
void csv_write_efficiencies(FILE *out, const struct profile *profile);
