#include "metric/efficiency.h"

#include <math.h>

#include "metric/keyed.h"

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static bool is_mpi_io(const struct function *function)
{
    return g_ascii_strncasecmp(function->name, "MPI_File_", strlen("MPI_File_")) == 0;
}

/* The time in MPI that an ideal network would not take: what is neither waiting nor I/O.  */
static uint64_t transfer_ticks(const struct profile *profile, uint32_t process,
                               const struct lifetime *life)
{
    const struct call_row *calls = profile->calls.of[process].data;
    uint64_t in_mpi = life->role_ticks[ROLE_MPI] + life->role_ticks[ROLE_POLLING], kept = 0;
    FOR_EACH_ROW (struct wait_row, wait, &profile->waits, process)
        if (profile->paths[calls[wait->row].path].role == ROLE_MPI)
            kept = add_saturating(kept, wait->ticks);
    FOR_EACH_ROW (struct call_row, call, &profile->calls, process)
        if (profile->paths[call->path].role == ROLE_MPI &&
            is_mpi_io(&profile->definitions->functions[call->function]))
            kept = add_saturating(kept, call->inclusive);
    return in_mpi - MIN(kept, in_mpi);
}

struct efficiency efficiency_of_run(const struct profile *profile)
{
    struct efficiency result = {.serialisation = NAN, .transfer = NAN};
    uint128 useful = 0;
    uint64_t most_useful = 0, ideal_run = 0;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        const struct lifetime *life = profile_lifetime(profile, process);
        if (!life || profile->from_summaries)
            continue;
        result.uses_mpi |= life->role_ticks[ROLE_MPI] || life->role_ticks[ROLE_POLLING];
        if (profile->definitions->processes[process].kind != PROCESS_RANK)
            continue;
        /* Without MPI_Finalize, the tracer's own finalisation is within the span.  */
        uint64_t span = life->work_end - life->work_begin - life->role_ticks[ROLE_STARTUP];
        result.ranks++;
        result.run_ticks = MAX(result.run_ticks, span);
        uint64_t own = life->role_ticks[ROLE_WORK] + life->role_ticks[ROLE_DEVICE_WAIT];
        useful += own;
        most_useful = MAX(most_useful, own);
        if (profile->has_waits)
            ideal_run = MAX(ideal_run, span - transfer_ticks(profile, process, life));
    }
    double mean = ratio((double)useful, result.ranks);
    result.parallel = ratio(mean, (double)result.run_ticks);
    result.load_balance = ratio(mean, (double)most_useful);
    result.communication = ratio((double)most_useful, (double)result.run_ticks);
    if (profile->has_waits) {
        result.serialisation = ratio((double)most_useful, (double)ideal_run);
        result.transfer = ratio((double)ideal_run, (double)result.run_ticks);
    }
    return result;
}

/* An idle thread is in no call at all, so only time in calls is useful here.  */
static uint64_t useful_ticks(const struct profile *profile, const struct call_row *call)
{
    return profile->paths[call->path].role == ROLE_WORK ? call->exclusive : 0;
}

struct function_load {
    uint32_t function;
    double all, busiest;
};

static uint32_t most_uneven_function(const struct profile *profile, const GArray *threads,
                                     uint32_t busiest)
{
    struct keyed_rows loads = {0};
    for (guint i = 0; i < threads->len; i++) {
        uint32_t thread = g_array_index(threads, uint32_t, i);
        FOR_EACH_ROW (struct call_row, call, &profile->calls, thread) {
            struct function_load *load = keyed_rows_get(&loads, call->function, sizeof *load);
            load->function = call->function;
            load->all += (double)useful_ticks(profile, call);
            load->busiest += thread == busiest ? (double)useful_ticks(profile, call) : 0;
        }
    }
    g_autoptr(GArray) sorted = keyed_rows_take_array(&loads, sizeof(struct function_load));
    uint32_t worst = NO_INDEX;
    double largest = 0;
    for (guint i = 0; i < sorted->len; i++) {
        const struct function_load *load = &g_array_index(sorted, struct function_load, i);
        if (load->busiest - load->all / threads->len > largest) {
            largest = load->busiest - load->all / threads->len;
            worst = load->function;
        }
    }
    return worst;
}

static struct thread_balance balance_of(const struct profile *profile, uint32_t rank,
                                        const GArray *threads)
{
    uint128 sum = 0;
    uint64_t most = 0;
    uint32_t busiest = rank;
    for (guint i = 0; i < threads->len; i++) {
        uint64_t useful = 0;
        FOR_EACH_ROW (struct call_row, call, &profile->calls, g_array_index(threads, uint32_t, i))
            useful += useful_ticks(profile, call);
        sum += useful;
        if (useful > most) {
            most = useful;
            busiest = g_array_index(threads, uint32_t, i);
        }
    }
    double mean = (double)sum / threads->len;
    return (struct thread_balance){.rank = rank,
                                   .threads = threads->len,
                                   .busiest = busiest,
                                   .balance = ratio(mean, (double)most),
                                   .lost_ticks = (double)most - mean,
                                   .function = most_uneven_function(profile, threads, busiest)};
}

GArray *efficiency_of_threads(const struct profile *profile)
{
    const struct definitions *definitions = profile->definitions;
    g_autofree GArray **threads = g_new0(GArray *, definitions->process_count);
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        if (!profile_counts_process(profile, process) || !profile->calls.of[process].count)
            continue;
        GArray **own = &threads[definitions_rank_of(definitions, process)];
        if (!*own)
            *own = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_array_append_val(*own, process);
    }
    GArray *balances = g_array_new(FALSE, FALSE, sizeof(struct thread_balance));
    for (uint32_t rank = 0; rank < definitions->process_count; rank++) {
        g_autoptr(GArray) own = threads[rank];
        if (own && own->len > 1) {
            struct thread_balance balance = balance_of(profile, rank, own);
            g_array_append_val(balances, balance);
        }
    }
    return balances;
}
