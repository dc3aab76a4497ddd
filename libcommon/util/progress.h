/* Shows how much of the input has been read: on a terminal as a bar with the rate and the time
   left, elsewhere as plain percentages.  Every function accepts NULL, which shows nothing.  */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "util/ranks.h"

struct progress;

/* All members of RANKS start and finish together, on the thread that made this; the root draws. */
struct progress *progress_new(FILE *out, bool terminal, struct ranks *ranks);
void progress_free(struct progress *progress);

void progress_start(struct progress *progress, uint64_t total_bytes);
/* May be called from any thread.  */
void progress_advance(struct progress *progress, uint64_t bytes);
void progress_finish(struct progress *progress);
