/* The POP efficiencies of a run, and the balance among each process's threads.  */
#pragma once

#include "metric/profile.h"

/* Fractions from 0 to 1, over the ranks with events.  NAN where there is nothing to divide by.  */
struct efficiency {
    uint32_t ranks;
    bool uses_mpi;
    uint64_t run_ticks; /* the longest span from MPI_Init to MPI_Finalize */
    double parallel, load_balance, communication;
    double serialisation, transfer; /* NAN unless the profile has waits */
};

struct efficiency efficiency_of_run(const struct profile *profile);

struct thread_balance {
    uint32_t rank;
    uint32_t threads; /* the rank's own included */
    uint32_t busiest;
    double balance;    /* mean useful time / the most */
    double lost_ticks; /* the most - the mean */
    /* The function in which the busiest thread is furthest above the mean, or NO_INDEX.  */
    uint32_t function;
};

/* A struct thread_balance for each rank with several threads that have calls.  Unref the array.  */
GArray *efficiency_of_threads(const struct profile *profile);
