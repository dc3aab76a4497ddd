/* The least --min-duration that meets --max-size.  */
#pragma once

#include "util/number.h"

enum {
    /* The durations with two significant digits, from 0 to 2^64 nanoseconds.  */
    SIZE_STEPS = 100 + 18 * 90
};

/* How the size of a timeline depends on its minimum duration.  All zero is empty.  */
struct sizes {
    uint64_t fixed, by_step[SIZE_STEPS];
};

/* Counts BYTES that are written if the minimum is at most WEIGHT; with UINT64_MAX, always.  */
void sizes_add(struct sizes *sizes, uint64_t weight, uint64_t bytes);

/* The least minimum with two significant digits that leaves at most LIMIT bytes, which must be no
   less than sizes->fixed.  */
uint64_t sizes_pick(const struct sizes *sizes, uint64_t limit);
