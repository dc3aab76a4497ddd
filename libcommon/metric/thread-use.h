/* How threads spend their time, and how many cores a rank has.  doc/threads.md gives the rules.  */
#pragma once

#include "metric/profile.h"

/* Of a rank's first thread or a further one, in ticks.  */
struct thread_use {
    uint32_t process;
    bool is_worker; /* it runs only in teams that others fork */
    bool is_core;   /* not if it only creates and joins the others */
    uint64_t span;  /* without start-up */
    uint64_t useful;
    uint64_t untraced; /* the part of that outside any call, or in the tracer's root frame */
    uint64_t runtime;  /* forking, joining, creating and unlocking */
    uint64_t live;     /* it exists, and is not known to be idle */
    uint64_t barriers; /* the waits there if they are known, else the whole calls */
    uint64_t joins;    /* calls that create and join threads */
    bool has_barriers;
    /* Outermost parallel regions: from fork to join if it forks them, and else its own part.  */
    uint64_t regions, in_regions, mpi_in_regions;
};

/* The sums of POP's hybrid model, in ticks.  */
struct rank_use {
    uint32_t rank, cores;
    GArray *threads; /* struct thread_use; the rank's own is the first */
    uint64_t span;
    uint64_t outside_mpi; /* the first thread's time */
    uint64_t alone;       /* the part of that in which no other thread can work */
    uint64_t regions;     /* that it forks */
    /* Over all cores.  The first is the sum of the others, and of the runtime's overhead.  */
    uint128 available, useful, serial, barriers;
    uint128 forking; /* the part of that overhead that is not spent at locks, joins or in MPI */
};

/* Of a process that has a lifetime.  "is_core" needs the other threads, and is not set.  */
struct thread_use thread_use_of(const struct profile *profile, uint32_t process);

/* A struct rank_use for each rank with events, ascending.  Unref the array.  */
GArray *rank_uses(const struct profile *profile);

/* The exclusive time of each of the rows of PROCESS that is work: without forks and joins, and the
   idle time in a root frame.  Free it with g_free.  */
uint64_t *thread_work_by_row(const struct profile *profile, uint32_t process);

/* By row: whether it is a parallel region of PROCESS, or within one.  Free it with g_free.  */
bool *thread_rows_in_regions(const struct profile *profile, uint32_t process);

/* Shares of RUN_TICKS, which add up to 1.  */
struct device_use {
    double kernels, transfers, idle;
};

/* All are NAN if the profile does not record them.  */
struct device_use device_use_of(const struct profile *profile, uint32_t device, uint64_t run_ticks);
