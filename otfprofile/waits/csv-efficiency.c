/* The section POP.  */

#include <math.h>

#include "metric/efficiency.h"
#include "metric/thread-balance.h"
#include "metric/thread-use.h"
#include "otfprofile/waits/csv.h"
#include "view/csv.h"

static void write_efficiency(FILE *out, const char *metric, double value, const char *process,
                             const char *cause)
{
    if (isnan(value))
        return;
    (void)fprintf(out, "POP;%s", metric);
    csv_real(out, value);
    csv_name(out, process);
    csv_name(out, cause);
    (void)fputc('\n', out);
}

static void write_run(FILE *out, const struct efficiency *run)
{
    const struct {
        const char *key;
        double value;
        bool applies;
    } metrics[] = {
        {"PARALLEL_EFFICIENCY", run->parallel, run->uses_mpi || run->uses_threads},
        {"LOAD_BALANCE", run->load_balance, run->uses_mpi},
        {"COMMUNICATION_EFFICIENCY", run->communication, run->uses_mpi},
        {"SERIALISATION_EFFICIENCY", run->serialisation, run->uses_mpi},
        {"TRANSFER_EFFICIENCY", run->transfer, run->uses_mpi},
        {"MPI_PARALLEL_EFFICIENCY", run->mpi_parallel, run->uses_threads},
        {"THREAD_EFFICIENCY", run->thread, run->uses_threads},
        {"THREAD_SERIAL_EFFICIENCY", run->serial, run->uses_threads},
        {"THREAD_BALANCE_EFFICIENCY", run->thread_balance, run->uses_threads},
        {"THREAD_OVERHEAD_EFFICIENCY", run->overhead, run->uses_threads},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
        if (metrics[i].applies)
            write_efficiency(out, metrics[i].key, metrics[i].value, "", "");
}

void csv_write_efficiencies(FILE *out, const struct profile *profile)
{
    const struct definitions *definitions = profile->definitions;
    (void)fputs("\nPOP;Metric;Value;Process;Cause\n", out);
    struct efficiency run = efficiency_of_run(profile);
    write_run(out, &run);
    g_autoptr(GArray) balances = thread_balances(profile);
    for (guint i = 0; i < balances->len; i++) {
        const struct thread_balance *own = &g_array_index(balances, struct thread_balance, i);
        write_efficiency(
            out, "THREAD_LOAD_BALANCE", own->balance, definitions->processes[own->rank].name,
            own->function == NO_INDEX ? "" : definitions->functions[own->function].name);
    }
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        if (definitions->processes[process].kind != PROCESS_DEVICE || !profile->selected[process])
            continue;
        struct device_use use = device_use_of(profile, process, device_run_ticks(profile, &run));
        write_efficiency(out, "DEVICE_BUSY", use.kernels + use.transfers,
                         definitions->processes[process].name, "");
    }
}
