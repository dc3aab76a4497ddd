/* The critical path by function.  */
#pragma once

#include "match/waiting.h"

struct critical_function {
    uint64_t ticks;   /* on the path */
    double mean;      /* its exclusive time over all ranks and threads; a kernel's over streams */
    double imbalance; /* what is on the path beyond that mean; never negative */
    uint32_t process; /* the one with the most of it on the path */
    uint64_t most_ticks; /* that much */
};

/* One for each function, and a last for the time outside any call, which has no mean or imbalance.
   Free the result with g_free.  */
struct critical_function *critical_functions(const struct profile *profile,
                                             const struct waiting *waiting);

static inline size_t critical_index(const struct profile *profile, const struct critical_row *row)
{
    return MIN(row->function, profile->definitions->function_count);
}
