#include "workloads.h"

static const struct workload *const workloads[] = {
    &workload_ring,          &workload_waits,        &workload_wide,
    &workload_halo,          &workload_steps,        &workload_balance_solve,
    &workload_balance_fluid, &workload_faster_fluid, &workload_hybrid,
};

const struct workload *workload_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++)
        if (g_str_equal(workloads[i]->name, name))
            return workloads[i];
    return NULL;
}
