/* The POP efficiencies of a run, in the multiplicative model for MPI and threads.  */
#pragma once

#include "metric/profile.h"

/* Fractions from 0 to 1, over the ranks with events.  NAN where there is nothing to divide by.  */
struct efficiency {
    uint32_t ranks;
    uint64_t cores;
    bool uses_mpi;
    bool uses_threads; /* if not, the factors of threads are NAN, and the two parallel ones equal */
    uint64_t run_ticks; /* the longest span from MPI_Init to MPI_Finalize, or without them of all */
    uint128 useful;     /* ticks, of all cores */
    double parallel;    /* = mpi_parallel * thread */
    double mpi_parallel, load_balance, communication;
    double serialisation, transfer; /* NAN unless the profile has waits */
    double thread, serial, thread_balance, overhead;
};

struct efficiency efficiency_of_run(const struct profile *profile);

/* What a device's shares are of: the time of RUN, or if no rank was selected the profile's.  */
static inline uint64_t device_run_ticks(const struct profile *profile, const struct efficiency *run)
{
    return run->run_ticks ? run->run_ticks : profile->end - profile->begin;
}
