/* Which of a process's calls are far from the usual.  Whether they matter is for jitter.h.  */
#pragma once

#include "otfprofile/irregular/distribution.h"

enum {
    VERDICT_FEWEST_CALLS = 5
};

/* The least that a call must take beyond the usual to matter, in ticks.  */
uint64_t verdict_least_excess(uint64_t ticks_per_second);

struct verdict {
    uint64_t usual; /* the median */
    uint64_t fence; /* longer calls are irregular; UINT64_MAX if the calls are too few to tell */
    double spread;  /* from the 5th to the 95th percentile, as a fraction of the median */
};

/* On the calls of one kind on one process, which are in DURATIONS and listed in TALLIES.  The fence
   is the end of a bin, so that the calls beyond it can be counted exactly.  */
struct verdict verdict_on(const struct distribution *durations, const GArray *tallies,
                          uint64_t least_excess);
