/* What keeps a rank's cores from working, as far as a profile shows it.  */
#pragma once

#include "metric/thread-use.h"

struct thread_loss {
    enum thread_loss_kind {
        LOSS_SERIAL,    /* the first thread works alone */
        LOSS_IMBALANCE, /* one thread has more work, and the others wait for it */
        LOSS_LOCK,      /* threads queue for a lock */
        LOSS_RUNTIME    /* forking and joining, in regions that are too short */
    } kind;
    /* The culprit: the largest serial work, the uneven work, the largest work with the lock held,
       or the parallel region that is entered most.  NO_INDEX for code that was not traced.  */
    uint32_t function, path;
    uint32_t construct; /* the barrier, join, critical section or lock's function; or NO_INDEX */
    uint32_t process;   /* the rank where it is worst; for an imbalance, its busiest thread */
    uint32_t ranks;     /* that have this kind of loss with this culprit */
    /* The rest is of that rank.  */
    uint32_t cores;
    uint64_t ticks; /* of the run's time that mending it would save, at best */
    /* Serial: all serial work, and the culprit's.  Imbalance: the culprit's time on the busiest
       thread, and its mean.  Lock: the waiting, summed over threads, and the time that the lock is
       held.  Runtime: the number of regions, and the mean length of one.  */
    uint64_t figures[2];
};

/* The struct thread_loss of PROFILE, largest first.  Unref the array.  */
GArray *thread_losses(const struct profile *profile);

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
