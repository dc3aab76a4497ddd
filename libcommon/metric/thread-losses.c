#include "metric/thread-losses.h"

#include <math.h>

#include "metric/keyed.h"

static const struct thread_use *thread_at(const struct rank_use *rank, guint index)
{
    return &g_array_index(rank->threads, struct thread_use, index);
}

static enum construct construct_of(const struct profile *profile, const struct call_row *row)
{
    return profile->definitions->functions[row->function].construct;
}

/* Time in one function, or with NO_INDEX in untraced code.  */
struct load {
    uint32_t function, path; /* the path is that of its largest row */
    uint64_t largest_row;
    double ticks;
};

/* ROW may be NULL.  TICKS may be negative, to take a mean off.  */
static void add_load(struct keyed_rows *loads, const struct profile *profile,
                     const struct call_row *row, double ticks)
{
    bool traced = row && construct_of(profile, row) != CONSTRUCT_THREAD_ROOT;
    uint32_t function = traced ? row->function : NO_INDEX;
    struct load *load = keyed_rows_get(loads, function, sizeof *load);
    load->function = function;
    load->ticks += ticks;
    if (!traced) {
        load->path = NO_INDEX;
    } else if (ticks > 0 && row->exclusive >= load->largest_row) {
        load->largest_row = row->exclusive;
        load->path = row->path;
    }
}

/* Empties LOADS, and adds them all to *SUM unless that is NULL.  */
static struct load take_largest(struct keyed_rows *loads, double *sum)
{
    g_autoptr(GArray) sorted = keyed_rows_take_array(loads, sizeof(struct load));
    struct load largest = {NO_INDEX, NO_INDEX, 0, 0};
    for (guint i = 0; i < sorted->len; i++) {
        const struct load *load = &g_array_index(sorted, struct load, i);
        if (load->ticks > largest.ticks)
            largest = *load;
        if (sum)
            *sum += load->ticks;
    }
    return largest;
}

/* The function with one of the CONSTRUCTS, a bit for each, that has the most exclusive time.  */
static struct load largest_construct(const struct profile *profile, const struct rank_use *rank,
                                     unsigned constructs, double *sum)
{
    struct keyed_rows loads = {0};
    for (guint i = 0; i < rank->threads->len; i++)
        FOR_EACH_ROW (struct call_row, row, &profile->calls, thread_at(rank, i)->process)
            if (constructs >> construct_of(profile, row) & 1 &&
                profile->paths[row->path].role == ROLE_THREAD_WAIT)
                add_load(&loads, profile, row, (double)row->exclusive);
    return take_largest(&loads, sum);
}

static bool has_workers(const struct rank_use *rank)
{
    for (guint i = 1; i < rank->threads->len; i++)
        if (thread_at(rank, i)->is_worker)
            return true;
    return false;
}

enum part {
    PART_SERIAL = 1, /* the first thread's work outside the parallel regions */
    PART_PARALLEL = 2
};

/* Adds FACTOR times the work of THREAD in PARTS to LOADS, unless that is NULL.  Returns the work.
 */
static double add_work(struct keyed_rows *loads, const struct profile *profile,
                       const struct thread_use *thread, unsigned parts, double factor)
{
    const struct call_row *rows = profile->calls.of[thread->process].data;
    g_autofree uint64_t *work = thread_work_by_row(profile, thread->process);
    g_autofree bool *inside = thread_rows_in_regions(profile, thread->process);
    double sum = parts & PART_SERIAL ? (double)thread->untraced : 0;
    if (loads)
        add_load(loads, profile, NULL, factor * sum);
    for (size_t i = 0; i < profile->calls.of[thread->process].count; i++) {
        if (!work[i] || !(parts & (inside[i] ? PART_PARALLEL : PART_SERIAL)) ||
            construct_of(profile, &rows[i]) == CONSTRUCT_THREAD_ROOT)
            continue;
        sum += (double)work[i];
        if (loads)
            add_load(loads, profile, &rows[i], factor * (double)work[i]);
    }
    return sum;
}

struct unevenness {
    uint32_t threads, busiest;
    double most, mean;
    struct load excess; /* where the busiest is furthest above the mean */
    double own;         /* its time there */
};

/* Of the first thread, only FIRST_PARTS count.  */
static struct unevenness compare_threads(const struct profile *profile, const struct rank_use *rank,
                                         unsigned first_parts)
{
    const unsigned all = PART_SERIAL | PART_PARALLEL;
    struct unevenness result = {.busiest = 0};
    for (guint i = 0; i < rank->threads->len; i++) {
        if (!thread_at(rank, i)->is_core)
            continue;
        double work = add_work(NULL, profile, thread_at(rank, i), i ? all : first_parts, 1);
        result.mean += work;
        if (!result.threads++ || work > result.most) {
            result.most = work;
            result.busiest = i;
        }
    }
    result.mean /= MAX(result.threads, 1);
    struct keyed_rows loads = {0}, own = {0};
    for (guint i = 0; i < rank->threads->len; i++)
        if (thread_at(rank, i)->is_core)
            add_work(&loads, profile, thread_at(rank, i), i ? all : first_parts,
                     (i == result.busiest) - 1.0 / result.threads);
    result.excess = take_largest(&loads, NULL);
    add_work(&own, profile, thread_at(rank, result.busiest), result.busiest ? all : first_parts, 1);
    result.own =
        ((struct load *)keyed_rows_get(&own, result.excess.function, sizeof(struct load)))->ticks;
    take_largest(&own, NULL);
    result.busiest = thread_at(rank, result.busiest)->process;
    return result;
}

GArray *thread_balances(const struct profile *profile)
{
    GArray *balances = g_array_new(FALSE, FALSE, sizeof(struct thread_balance));
    if (!definitions_have(profile->definitions, PROCESS_THREAD))
        return balances;
    g_autoptr(GArray) ranks = rank_uses(profile);
    for (guint i = 0; i < ranks->len; i++) {
        const struct rank_use *rank = &g_array_index(ranks, struct rank_use, i);
        struct unevenness own = compare_threads(profile, rank, PART_SERIAL | PART_PARALLEL);
        struct thread_balance balance = {
            rank->rank,          own.threads,
            own.busiest,         own.most > 0 ? own.mean / own.most : NAN,
            own.most - own.mean, own.excess.function};
        if (own.threads > 1)
            g_array_append_val(balances, balance);
    }
    return balances;
}

static double others_share(const struct rank_use *rank)
{
    return 1 - 1.0 / rank->cores;
}

/* Without parallel regions, only its length tells serial work from the first thread's part of the
   rest: so it must be of a function that no other thread runs.  */
static struct thread_loss find_serial(const struct profile *profile, const struct rank_use *rank)
{
    struct keyed_rows loads = {0};
    double work = add_work(&loads, profile, thread_at(rank, 0), PART_SERIAL, 1);
    for (guint i = 1; !has_workers(rank) && i < rank->threads->len; i++)
        add_work(&loads, profile, thread_at(rank, i), PART_SERIAL | PART_PARALLEL, -1);
    struct load largest = take_largest(&loads, NULL);
    work = fmin(work, (double)rank->alone);
    return (struct thread_loss){
        LOSS_SERIAL,
        largest.function,
        largest.path,
        NO_INDEX,
        .ticks = (uint64_t)fmin(work * others_share(rank), (double)rank->serial / rank->cores),
        .figures = {(uint64_t)work, (uint64_t)fmin(largest.ticks, work)}};
}

/* Uneven work costs only what the others wait: at a barrier, or for a join after they have ended.
 */
static struct thread_loss find_imbalance(const struct profile *profile, const struct rank_use *rank)
{
    const unsigned meetings = 1U << CONSTRUCT_BARRIER | 1U << CONSTRUCT_PTHREAD_BARRIER |
                              1U << CONSTRUCT_THREAD_JOIN | 1U << CONSTRUCT_TASKWAIT;
    bool teams = has_workers(rank);
    struct unevenness own =
        compare_threads(profile, rank, teams ? PART_PARALLEL : PART_SERIAL | PART_PARALLEL);
    double met = 0, waiting = (double)rank->barriers;
    struct load meeting = largest_construct(profile, rank, meetings, &met);
    double excess = own.most - own.mean;
    if (!teams) {
        double ended = (double)rank->serial - (double)rank->alone * (rank->cores - 1);
        double joins = thread_at(rank, 0)->is_core ? (double)thread_at(rank, 0)->joins : 0;
        waiting += met > 0 ? fmax(ended, 0) + joins : 0;
        if (own.busiest == rank->rank)
            excess -= (double)rank->alone * others_share(rank);
    }
    return (struct thread_loss){
        LOSS_IMBALANCE,
        own.excess.function,
        own.excess.path,
        meeting.function,
        own.busiest,
        .ticks = (uint64_t)fmax(fmin(excess, waiting / rank->cores), 0),
        .figures = {(uint64_t)own.own, (uint64_t)fmax(own.own - own.excess.ticks, 0)}};
}

/* The work within the critical section CONSTRUCT, or else between a lock and its unlock.  */
static void add_locked_work(struct keyed_rows *loads, const struct profile *profile,
                            uint32_t process, uint32_t construct)
{
    const struct call_row *rows = profile->calls.of[process].data;
    if (profile->definitions->functions[construct].construct != CONSTRUCT_CRITICAL) {
        FOR_EACH_ROW (struct thread_row, row, &profile->thread_rows, process)
            add_load(loads, profile, &rows[row->row], (double)row->locked);
        FOR_EACH_ROW (struct thread_time, time, &profile->thread_times, process)
            add_load(loads, profile, NULL, (double)time->locked);
        return;
    }
    g_autofree bool *inside = g_new0(bool, profile->calls.of[process].count);
    for (size_t i = 0; i < profile->calls.of[process].count; i++) {
        bool in_section = rows[i].parent != NO_INDEX && inside[rows[i].parent];
        inside[i] = in_section || rows[i].function == construct;
        if (in_section && profile->paths[rows[i].path].role != ROLE_THREAD_WAIT)
            add_load(loads, profile, &rows[i], (double)rows[i].exclusive);
    }
}

/* Those that leave the queue first wait about as long again for the last.  */
static struct thread_loss find_lock(const struct profile *profile, const struct rank_use *rank)
{
    struct load lock =
        largest_construct(profile, rank, 1U << CONSTRUCT_CRITICAL | 1U << CONSTRUCT_LOCK, NULL);
    if (lock.function == NO_INDEX)
        return (struct thread_loss){0};
    struct keyed_rows loads = {0};
    for (guint i = 0; i < rank->threads->len; i++)
        add_locked_work(&loads, profile, thread_at(rank, i)->process, lock.function);
    double held = 0, each = lock.ticks / rank->cores;
    struct load holder = take_largest(&loads, &held);
    return (struct thread_loss){LOSS_LOCK,
                                holder.function,
                                holder.path,
                                lock.function,
                                .ticks =
                                    (uint64_t)fmax(each, fmin(held * others_share(rank), 2 * each)),
                                .figures = {(uint64_t)lock.ticks, (uint64_t)held}};
}

static struct thread_loss find_runtime(const struct profile *profile, const struct rank_use *rank)
{
    struct keyed_rows calls = {0};
    FOR_EACH_ROW (struct call_row, row, &profile->calls, rank->rank)
        if (construct_of(profile, row) == CONSTRUCT_PARALLEL)
            add_load(&calls, profile, row, (double)row->calls);
    struct load region = take_largest(&calls, NULL);
    uint64_t length = rank->regions ? thread_at(rank, 0)->in_regions / rank->regions : 0;
    return (struct thread_loss){LOSS_RUNTIME,
                                region.function,
                                region.path,
                                NO_INDEX,
                                .ticks = (uint64_t)(rank->forking / rank->cores),
                                .figures = {rank->regions, length}};
}

static int compare_losses(const void *left, const void *right)
{
    return COMPARE(((const struct thread_loss *)right)->ticks,
                   ((const struct thread_loss *)left)->ticks);
}

GArray *thread_losses(const struct profile *profile)
{
    static struct thread_loss (*const finders[])(
        const struct profile *, const struct rank_use *) = {find_serial, find_imbalance, find_lock,
                                                            find_runtime};
    struct keyed_rows worst = {0};
    g_autoptr(GArray) ranks =
        definitions_have(profile->definitions, PROCESS_THREAD) ? rank_uses(profile) : NULL;
    for (guint i = 0; ranks && i < ranks->len; i++) {
        const struct rank_use *rank = &g_array_index(ranks, struct rank_use, i);
        for (size_t kind = 0; rank->cores > 1 && kind < G_N_ELEMENTS(finders); kind++) {
            struct thread_loss loss = finders[kind](profile, rank);
            if (!loss.ticks)
                continue;
            struct thread_loss *known =
                keyed_rows_get(&worst, idmap_pair(loss.kind, loss.function), sizeof *known);
            loss.process = loss.kind == LOSS_IMBALANCE ? loss.process : rank->rank;
            loss.cores = rank->cores;
            loss.ranks = ++known->ranks;
            if (loss.ticks > known->ticks)
                *known = loss;
        }
    }
    GArray *losses = keyed_rows_take_array(&worst, sizeof(struct thread_loss));
    g_array_sort(losses, compare_losses);
    return losses;
}
