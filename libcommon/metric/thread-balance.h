/* How evenly the work of a rank is spread over its threads.  */
#pragma once

#include "metric/profile.h"

struct thread_balance {
    uint32_t rank;
    uint32_t threads; /* that are cores, the rank's own included */
    uint32_t busiest;
    double balance;    /* mean useful time / the most */
    double lost_ticks; /* the most - the mean */
    /* The function in which the busiest thread is furthest above the mean, or NO_INDEX.  */
    uint32_t function;
};

/* A struct thread_balance for each rank with several threads.  Unref the array.  */
GArray *thread_balances(const struct profile *profile);
