/* The profile as CSV, in the layout of the old otfprofile.  */
#pragma once

#include <stdio.h>

#include "metric/profile.h"

/* The caller checks OUT for errors.  */
void csv_write_profile(FILE *out, const struct profile *profile, bool matrices, bool sizes);
