/* Estimates for a whole run from the processes that stand for it.  */
#pragma once

#include "metric/profile.h"

/* A thread, a GPU stream or a metric location that was dropped with its rank, and whose
   representative is a rank, does not count as one more of that rank.  */
static inline bool shrunk_may_stand_for(const struct process *kept, const struct process *dropped)
{
    return kept->kind == dropped->kind || kept->kind != PROCESS_RANK;
}

/* By process: how many of the run's it stands for, itself included; 0 if it has no stream.  Free
   the result with g_free.  */
uint32_t *shrunk_weights(const struct definitions *definitions);

struct weighted_total {
    uint128 calls, inclusive, exclusive;
};

/* By function, without start-up: the sum over processes, each times its entry in WEIGHTS.  Free the
   result with g_free.  */
struct weighted_total *shrunk_totals(const struct profile *profile, const uint32_t *weights);
