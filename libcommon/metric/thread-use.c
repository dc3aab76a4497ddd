#include "metric/thread-use.h"

#include <math.h>

#include "trace/roles.h"

/* A thread that creates and joins for this part of the others' lives does nothing else.  */
#define ONLY_JOINS 0.9

static uint64_t less(uint64_t whole, uint64_t part)
{
    return whole - MIN(whole, part);
}

static const struct function *function_of(const struct profile *profile, const struct call_row *row)
{
    return &profile->definitions->functions[row->function];
}

static struct thread_time time_of(const struct profile *profile, uint32_t process)
{
    const struct rows *rows = &profile->thread_times.of[process];
    return rows->count ? *(const struct thread_time *)rows->data : (struct thread_time){0};
}

bool *thread_rows_in_regions(const struct profile *profile, uint32_t process)
{
    const struct call_row *rows = profile->calls.of[process].data;
    bool *inside = g_new0(bool, profile->calls.of[process].count + 1);
    for (size_t i = 0; i < profile->calls.of[process].count; i++) {
        enum construct construct = function_of(profile, &rows[i])->construct;
        inside[i] = construct == CONSTRUCT_PARALLEL || construct == CONSTRUCT_FORK ||
                    (rows[i].parent != NO_INDEX && inside[rows[i].parent]);
    }
    return inside;
}

/* What the calls of a thread say.  */
struct census {
    uint64_t in_calls, in_root;
    bool has_user_calls;
    bool starts_in_region;
};

static bool is_outermost(const struct profile *profile, const struct call_row *rows,
                         const struct call_row *row)
{
    return row->parent == NO_INDEX ||
           function_of(profile, &rows[row->parent])->construct == CONSTRUCT_THREAD_ROOT;
}

static bool is_barrier(enum construct construct)
{
    return construct == CONSTRUCT_BARRIER || construct == CONSTRUCT_PTHREAD_BARRIER;
}

static void count_construct(struct thread_use *use, struct census *census, enum construct construct,
                            const struct call_row *row)
{
    if (construct == CONSTRUCT_THREAD_ROOT) {
        census->in_root += row->exclusive;
    } else if (is_barrier(construct)) {
        use->has_barriers = true;
        use->barriers += row->exclusive;
    } else if (construct == CONSTRUCT_THREAD_CREATE || construct == CONSTRUCT_THREAD_JOIN) {
        use->joins += row->inclusive;
    }
}

static struct census count_calls(const struct profile *profile, struct thread_use *use)
{
    const struct call_row *rows = profile->calls.of[use->process].data;
    g_autofree bool *inside = thread_rows_in_regions(profile, use->process);
    struct census census = {0};
    for (size_t i = 0; i < profile->calls.of[use->process].count; i++) {
        const struct call_row *row = &rows[i];
        const struct function *function = function_of(profile, row);
        enum role role = profile->paths[row->path].role;
        census.in_calls += row->parent == NO_INDEX ? row->inclusive : 0;
        if (role == ROLE_STARTUP)
            continue;
        count_construct(use, &census, function->construct, row);
        census.has_user_calls =
            census.has_user_calls || (role == ROLE_WORK && !function->construct &&
                                      !roles_is_thread_api_name(function->name));
        if (inside[i] && (row->parent == NO_INDEX || !inside[row->parent])) {
            use->regions += row->calls;
            use->in_regions += row->inclusive;
            census.starts_in_region |=
                function->construct == CONSTRUCT_PARALLEL && is_outermost(profile, rows, row);
        }
        if (inside[i] && (role == ROLE_MPI || role == ROLE_POLLING))
            use->mpi_in_regions += row->exclusive;
    }
    return census;
}

static uint64_t barrier_waits(const struct profile *profile, uint32_t process)
{
    const struct call_row *rows = profile->calls.of[process].data;
    uint64_t ticks = 0;
    FOR_EACH_ROW (struct wait_row, wait, &profile->waits, process)
        if (is_barrier(function_of(profile, &rows[wait->row])->construct))
            ticks += wait->ticks;
    return ticks;
}

/* The part of the time OUTSIDE calls, and in the root frame, in which a further thread is idle.  */
static uint64_t idle_ticks(const struct thread_use *use, const struct thread_time *time,
                           const struct census *census, uint64_t outside)
{
    if (use->is_worker && census->starts_in_region)
        return outside + census->in_root;
    if (use->is_worker)
        return MIN(less(use->span, time->teamed), outside + census->in_root);
    bool is_known_alive = time->begins || (census->in_calls && !census->has_user_calls);
    return is_known_alive ? MIN(time->dead, outside) : outside;
}

struct thread_use thread_use_of(const struct profile *profile, uint32_t process)
{
    const struct lifetime *life = profile_lifetime(profile, process);
    const struct thread_time time = time_of(profile, process);
    struct thread_use use = {.process = process};
    /* Without MPI_Finalize, the tracer's own finalisation is within the span.  */
    use.span = less(life->work_end - life->work_begin, life->role_ticks[ROLE_STARTUP]);
    struct census census = count_calls(profile, &use);
    bool is_first = profile->definitions->processes[process].kind == PROCESS_RANK;
    use.is_worker = !is_first && (time.is_worker || (census.starts_in_region && !time.forks));
    if (use.is_worker ? time.teams : time.forks) {
        use.regions = use.is_worker ? time.teams : time.forks;
        use.in_regions = use.is_worker ? time.teamed : time.forked;
    }
    if (profile->has_waits)
        use.barriers = barrier_waits(profile, process);

    uint64_t outside = less(life->last - life->first, census.in_calls);
    uint64_t idle = is_first ? 0 : idle_ticks(&use, &time, &census, outside);
    uint64_t gaps = add_saturating(time.forking, time.joining);
    uint64_t work = less(life->role_ticks[ROLE_WORK], add_saturating(idle, gaps));
    /* A device works for the thread that waits for it.  */
    use.useful = add_saturating(work, life->role_ticks[ROLE_DEVICE_WAIT]);
    use.runtime = add_saturating(life->role_ticks[ROLE_RUNTIME], gaps);
    use.live = less(use.span, add_saturating(idle, life->role_ticks[ROLE_IDLE]));

    uint64_t traced = 0;
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
        if (profile->paths[row->path].role == ROLE_WORK &&
            function_of(profile, row)->construct != CONSTRUCT_THREAD_ROOT)
            traced += row->exclusive;
    FOR_EACH_ROW (struct thread_row, row, &profile->thread_rows, process) {
        const struct call_row *calls = profile->calls.of[process].data;
        if (function_of(profile, &calls[row->row])->construct != CONSTRUCT_THREAD_ROOT)
            traced = less(traced, row->runtime);
    }
    use.untraced = less(work, traced);
    return use;
}

uint64_t *thread_work_by_row(const struct profile *profile, uint32_t process)
{
    const struct call_row *rows = profile->calls.of[process].data;
    size_t count = profile->calls.of[process].count;
    uint64_t *work = g_new0(uint64_t, count + 1);
    bool is_worker = time_of(profile, process).is_worker;
    for (size_t i = 0; i < count; i++)
        if (profile->paths[rows[i].path].role == ROLE_WORK &&
            !(is_worker && function_of(profile, &rows[i])->construct == CONSTRUCT_THREAD_ROOT))
            work[i] = rows[i].exclusive;
    FOR_EACH_ROW (struct thread_row, row, &profile->thread_rows, process)
        work[row->row] = less(work[row->row], row->runtime);
    return work;
}

static struct thread_use *thread_at(const struct rank_use *rank, guint index)
{
    return &g_array_index(rank->threads, struct thread_use, index);
}

struct moment_of_life {
    uint64_t time;
    int change;
};

static int compare_moments(const void *left, const void *right)
{
    const struct moment_of_life *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->change, b->change);
}

struct lives {
    uint32_t most;  /* at once */
    uint64_t ticks; /* in which there is any */
};

/* Of the threads of RANK from FIRST on that are cores.  */
static struct lives count_lives(const struct profile *profile, const struct rank_use *rank,
                                guint first)
{
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(struct moment_of_life));
    for (guint i = first; i < rank->threads->len; i++) {
        const struct lifetime *life = profile_lifetime(profile, thread_at(rank, i)->process);
        if (thread_at(rank, i)->is_core && life->last > life->first)
            g_array_append_vals(moments,
                                (struct moment_of_life[]){{life->first, 1}, {life->last, -1}}, 2);
    }
    g_array_sort(moments, compare_moments);
    const struct moment_of_life *moment = (const struct moment_of_life *)moments->data;
    struct lives lives = {0};
    for (guint i = 0, alive = 0; i < moments->len; i++) {
        lives.ticks += alive ? moment[i].time - moment[i - 1].time : 0;
        alive = moment[i].change > 0 ? alive + 1 : alive - 1;
        lives.most = MAX(lives.most, alive);
    }
    return lives;
}

/* Returns the time in which any further thread is alive.  */
static uint64_t find_cores(const struct profile *profile, struct rank_use *rank)
{
    for (guint i = 1; i < rank->threads->len; i++) {
        struct thread_use *thread = thread_at(rank, i);
        thread->is_core = (double)thread->joins <= ONLY_JOINS * (double)thread->span;
    }
    struct lives others = count_lives(profile, rank, 1);
    struct thread_use *first = thread_at(rank, 0);
    bool is_silent = !profile->calls.of[rank->rank].count && !first->regions;
    first->is_core =
        !others.most || !(is_silent || (double)first->joins >= ONLY_JOINS * (double)others.ticks);
    if (!first->is_core && is_silent)
        first->useful = first->untraced = first->live = 0;
    rank->cores = MAX(count_lives(profile, rank, 0).most, 1);
    return others.ticks;
}

/* Where no MPI_Init and MPI_Finalize bound it, a run lasts as long as any of its threads.  */
static uint64_t span_of(const struct profile *profile, const struct rank_use *rank)
{
    const struct lifetime *own = profile_lifetime(profile, rank->rank);
    uint64_t first = own->first, last = own->last;
    for (guint i = 1; i < rank->threads->len; i++) {
        const struct lifetime *life = profile_lifetime(profile, thread_at(rank, i)->process);
        first = MIN(first, life->first);
        last = MAX(last, life->last);
    }
    bool bounded =
        own->work_begin > own->first || own->work_end < own->last || own->role_ticks[ROLE_STARTUP];
    return bounded ? thread_at(rank, 0)->span : last - first;
}

/* The workers' time from fork to join.  Without records, one that is in all regions is taken to be
   there as long as the forking thread.  */
static uint128 engaged_ticks(const struct profile *profile, const struct rank_use *rank)
{
    const struct thread_use *first = thread_at(rank, 0);
    uint128 recorded = 0, inferred = 0;
    for (guint i = 0; i < rank->threads->len; i++) {
        const struct thread_use *thread = thread_at(rank, i);
        recorded += time_of(profile, thread->process).engaged;
        if (thread->is_worker)
            inferred +=
                MAX(thread->in_regions, thread->regions == first->regions ? first->in_regions : 0);
    }
    return recorded ? recorded : inferred;
}

static uint128 less_wide(uint128 whole, uint128 part)
{
    return whole - MIN(whole, part);
}

static void add_up_cores(const struct profile *profile, struct rank_use *rank)
{
    const struct thread_use *first = thread_at(rank, 0);
    uint128 engaged = engaged_ticks(profile, rank), absent = engaged, occupied = 0;
    bool has_barriers = false;
    for (guint i = 0; i < rank->threads->len; i++) {
        const struct thread_use *thread = thread_at(rank, i);
        rank->useful += thread->useful;
        rank->barriers += thread->barriers;
        rank->forking += thread->runtime;
        has_barriers |= thread->has_barriers;
        if (thread->is_worker)
            absent = less_wide(absent, thread->in_regions);
        else if (i)
            occupied += less(thread->live, thread->is_core ? 0 : thread->joins);
    }
    /* With no barrier in the trace, a thread that is done early waits unseen for the join.  */
    uint64_t joining = time_of(profile, rank->rank).joining;
    if (has_barriers) {
        rank->forking += absent;
    } else if (engaged) {
        rank->barriers = absent + joining;
        rank->forking = less_wide(rank->forking, joining);
    }
    /* While the first thread is in MPI, the time of all cores is MPI's.  */
    uint128 in_mpi =
        first->in_regions
            ? (uint128)((double)engaged * (double)first->mpi_in_regions / (double)first->in_regions)
            : 0;
    rank->barriers = less_wide(rank->barriers, in_mpi);
    occupied += less_wide(engaged, in_mpi);
    uint64_t lacking = less(rank->span, first->live) + (first->is_core ? 0 : first->joins);
    occupied += less(rank->outside_mpi, lacking);

    rank->available = MAX((uint128)rank->cores * rank->outside_mpi, rank->useful);
    uint128 lost = rank->available - rank->useful;
    rank->serial = MIN(less_wide((uint128)rank->cores * rank->outside_mpi, occupied), lost);
    rank->barriers = MIN(rank->barriers, lost - rank->serial);
    rank->forking = MIN(rank->forking, lost - rank->serial - rank->barriers);
}

static void complete_rank(const struct profile *profile, struct rank_use *rank)
{
    uint64_t with_others = find_cores(profile, rank);
    const struct thread_use *first = thread_at(rank, 0);
    const uint64_t *roles = profile_lifetime(profile, rank->rank)->role_ticks;
    rank->span = span_of(profile, rank);
    rank->outside_mpi =
        less(less(less(rank->span, roles[ROLE_MPI]), roles[ROLE_POLLING]), roles[ROLE_TRACER]);
    rank->regions = first->regions;
    bool has_workers = false;
    for (guint i = 1; i < rank->threads->len; i++)
        has_workers |= thread_at(rank, i)->is_worker;
    rank->alone = less(rank->outside_mpi,
                       has_workers ? less(first->in_regions, first->mpi_in_regions) : with_others);
    add_up_cores(profile, rank);
}

static void clear_rank(void *data)
{
    g_array_unref(((struct rank_use *)data)->threads);
}

GArray *rank_uses(const struct profile *profile)
{
    const struct definitions *definitions = profile->definitions;
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(struct rank_use));
    g_array_set_clear_func(ranks, clear_rank);
    g_autofree GArray **threads = g_new0(GArray *, definitions->process_count); /* by rank */
    for (enum process_kind kind = PROCESS_RANK; kind <= PROCESS_THREAD; kind++) {
        for (uint32_t process = 0; process < definitions->process_count; process++) {
            if (definitions->processes[process].kind != kind || profile->from_summaries ||
                !profile_lifetime(profile, process))
                continue;
            uint32_t owner =
                kind == PROCESS_RANK ? process : definitions_rank_of(definitions, process);
            if (kind == PROCESS_RANK) {
                threads[process] = g_array_new(FALSE, FALSE, sizeof(struct thread_use));
                g_array_append_vals(ranks, &(struct rank_use){process, .threads = threads[process]},
                                    1);
            } else if (!threads[owner] || !profile->has_thread_times) {
                continue;
            }
            struct thread_use use = thread_use_of(profile, process);
            g_array_append_val(threads[owner], use);
        }
    }
    for (guint i = 0; i < ranks->len; i++)
        complete_rank(profile, &g_array_index(ranks, struct rank_use, i));
    return ranks;
}

struct device_use device_use_of(const struct profile *profile, uint32_t device, uint64_t run_ticks)
{
    if (!profile->has_thread_times || !run_ticks)
        return (struct device_use){NAN, NAN, NAN};
    const struct rows *rows = &profile->device_times.of[device];
    struct device_time time =
        rows->count ? *(const struct device_time *)rows->data : (struct device_time){0};
    /* A device may start before MPI_Init.  */
    uint64_t whole = MAX(run_ticks, add_saturating(time.kernels, time.transfers));
    return (struct device_use){
        (double)time.kernels / (double)whole, (double)time.transfers / (double)whole,
        (double)less(less(whole, time.kernels), time.transfers) / (double)whole};
}
