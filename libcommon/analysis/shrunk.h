/* Estimates for a whole run from the processes that stand for it.  */
#pragma once

#include "metric/profile.h"
#include "trace/shrunk.h"

struct weighted_total {
    uint128 calls, inclusive, exclusive;
};

/* By function, without start-up: the sum over processes, each times its entry in WEIGHTS, and
   with the weights of a sample in time.  Free the result with g_free.  */
struct weighted_total *shrunk_totals(const struct profile *profile, const uint32_t *weights);
