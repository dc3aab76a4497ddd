/* Some tracers start each process's clock when that process starts.  Private to match/.  */
#pragma once

#include "match/extents.h"

/* If barriers and N x N collectives prove that the clocks disagree, and a constant shift of each
   mends that, shifts RECORDS.  Returns the ticks that were added, by process: all 0 otherwise.
   Free them with g_free.  */
uint64_t *clocks_align(const struct rosters *rosters, struct ranks *ranks,
                       struct collection *records);
