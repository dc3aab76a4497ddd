#include "metric/efficiency.h"

#include <math.h>

#include "metric/thread-use.h"

/* Serialisation and transfer are withheld if what was not searched could change them by more.  */
#define MOST_DOUBT 0.05

static double ratio(double part, double whole)
{
    return whole > 0 ? fmin(part / whole, 1) : NAN;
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
            function_is_mpi_io(&profile->definitions->functions[call->function]))
            kept = add_saturating(kept, call->inclusive);
    return in_mpi - MIN(kept, in_mpi);
}

/* The part of that time which may be waiting after all.  */
static uint64_t unsearched_ticks(const struct profile *profile, uint32_t process)
{
    const struct call_row *calls = profile->calls.of[process].data;
    uint64_t ticks = 0;
    FOR_EACH_ROW (struct unsearched_row, row, &profile->unsearched, process) {
        enum role role = profile->paths[calls[row->row].path].role;
        if ((role == ROLE_MPI || role == ROLE_POLLING) &&
            !function_is_mpi_io(&profile->definitions->functions[calls[row->row].function]))
            ticks = add_saturating(ticks, row->ticks);
    }
    return ticks;
}

/* Whether either part of the communication efficiency differs by too much between two ideal run
   times.  MOST is the most useful time.  */
static bool is_in_doubt(double most, double run, double shortest, double longest)
{
    shortest = fmin(fmax(shortest, most), run);
    longest = fmin(fmax(longest, most), run);
    return most / shortest - most / longest > MOST_DOUBT || (longest - shortest) / run > MOST_DOUBT;
}

/* Ranks that only start and end MPI may still be out of balance.  */
static bool uses_mpi(const struct profile *profile, uint32_t process)
{
    const struct lifetime *life = profile_lifetime(profile, process);
    if (!life || profile->from_summaries)
        return false;
    bool has_milestone = false;
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
        has_milestone |= profile->definitions->functions[row->function].milestone != MILESTONE_NONE;
    return has_milestone || life->role_ticks[ROLE_MPI] || life->role_ticks[ROLE_POLLING];
}

static void add_thread_factors(struct efficiency *result, const GArray *ranks)
{
    uint128 available = 0, serial = 0, barriers = 0;
    for (guint i = 0; i < ranks->len; i++) {
        const struct rank_use *rank = &g_array_index(ranks, struct rank_use, i);
        available += rank->available;
        serial += rank->serial;
        barriers += rank->barriers;
    }
    result->thread = ratio((double)result->useful, (double)available);
    result->serial = ratio((double)(available - serial), (double)available);
    result->thread_balance =
        ratio((double)(available - serial - barriers), (double)(available - serial));
    result->overhead = ratio((double)result->useful, (double)(available - serial - barriers));
}

struct efficiency efficiency_of_run(const struct profile *profile)
{
    struct efficiency result = {.serialisation = NAN,
                                .transfer = NAN,
                                .thread = NAN,
                                .serial = NAN,
                                .thread_balance = NAN,
                                .overhead = NAN};
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        result.uses_mpi = result.uses_mpi || uses_mpi(profile, process);
    g_autoptr(GArray) ranks = rank_uses(profile);
    for (guint i = 0; i < ranks->len; i++)
        result.uses_threads |= g_array_index(ranks, struct rank_use, i).threads->len > 1;

    uint128 available = 0;
    double most = 0;
    uint64_t ideal_run = 0, longest_ideal_run = 0;
    for (guint i = 0; i < ranks->len; i++) {
        const struct rank_use *rank = &g_array_index(ranks, struct rank_use, i);
        uint128 own = result.uses_threads ? rank->available : rank->useful;
        result.ranks++;
        result.cores += rank->cores;
        result.run_ticks = MAX(result.run_ticks, rank->span);
        result.useful += rank->useful;
        available += own;
        most = fmax(most, (double)own / rank->cores);
        uint64_t transfer =
            transfer_ticks(profile, rank->rank, profile_lifetime(profile, rank->rank));
        ideal_run = MAX(ideal_run, rank->span - MIN(transfer, rank->span));
        uint64_t unsearched = unsearched_ticks(profile, rank->rank);
        transfer -= MIN(unsearched, transfer);
        longest_ideal_run = MAX(longest_ideal_run, rank->span - MIN(transfer, rank->span));
    }
    double run = (double)result.run_ticks, cores = (double)MAX(result.cores, 1);
    double mean = (double)available / cores;
    result.parallel = ratio((double)result.useful / cores, run);
    result.mpi_parallel = ratio(mean, run);
    result.load_balance = ratio(mean, most);
    result.communication = ratio(most, run);
    if (profile->has_waits &&
        !is_in_doubt(most, run, (double)ideal_run, (double)longest_ideal_run)) {
        double ideal = profile->ideal_ticks ? (double)profile->ideal_ticks : (double)ideal_run;
        result.serialisation = ratio(most, fmin(fmax(ideal, most), run));
        result.transfer = ratio(fmin(fmax(ideal, most), run), run);
    }
    if (result.uses_threads)
        add_thread_factors(&result, ranks);
    return result;
}
