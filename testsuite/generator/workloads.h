/* Simulated programs.  Each process is simulated alone, so a workload works out from the settings
   when its peers arrive.  */
#pragma once

#include "rank.h"

struct workload {
    const char *name;
    struct definitions definitions;
    uint64_t (*end_time)(const struct settings *settings);
    void (*run)(struct rank *rank);
};

extern const struct workload workload_ring, workload_waits, workload_wide, workload_halo;
extern const struct workload workload_steps, workload_balance_solve, workload_balance_fluid,
    workload_faster_fluid;

extern const struct workload workload_hybrid;

/* NULL if there is none of that name.  */
const struct workload *workload_find(const char *name);
