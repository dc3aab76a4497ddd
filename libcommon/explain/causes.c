/* The root causes other than uneven work, and what is left when all are counted.  */
#include "explain/causes.h"

#include <math.h>

#include "explain/blind-spots.h"
#include "explain/usage.h"
#include "explain/what-if.h"
#include "metric/efficiency.h"

enum {
    MOST_KERNELS = 2
};

/* A further kernel is a cause if it takes this part of the first one's time.  */
#define KERNEL_SHARE 0.25
/* An estimate takes the place of what the waits show only with this part of the run.  */
#define HIDDEN_SHARE 0.05

struct root_cause root_cause_of(enum root_kind kind, uint32_t function)
{
    return (struct root_cause){.kind = kind,
                               .function = function,
                               .path = NO_INDEX,
                               .chief = NO_INDEX,
                               .whole = NO_INDEX,
                               .next_function = NO_INDEX,
                               .slow_rank = NO_INDEX,
                               .usage.busiest = NO_INDEX,
                               .waiting_function = NO_INDEX,
                               .place = {.worst_process = NO_INDEX}};
}

void root_cause_compare(struct root_cause *cause, const struct definitions *definitions,
                        uint32_t process, double ticks)
{
    if (ticks <= 0 || ticks < (double)cause->usage.most - usage_excess(&cause->usage) / 2)
        return;
    uint32_t rank = definitions_rank_of(definitions, process);
    cause->slow_rank = !cause->slow_count || rank == cause->slow_rank ? rank : NO_INDEX;
    if (cause->slow_count < LISTED_PROCESSES)
        cause->slow[cause->slow_count] = process;
    cause->slow_count++;
}

void root_cause_admit_hidden(struct root_cause *cause, double run_ticks)
{
    if (cause->hidden_saving <
        fmax(2 * fmax(cause->saving, cause->delay), HIDDEN_SHARE * run_ticks))
        return;
    cause->saving = cause->hidden_saving;
    cause->is_replayed = false;
}

/* Some of the time of each call path, summed over processes.  */
struct losses {
    const struct profile *profile;
    double *of_path;
    double total, of_ranks; /* the latter without further threads */
    double own, most;       /* of one process */
    uint32_t busiest;
};

static struct losses losses_new(const struct profile *profile)
{
    return (struct losses){
        .profile = profile, .of_path = g_new0(double, place_count(profile)), .busiest = NO_INDEX};
}

static void losses_add(struct losses *losses, uint32_t path, double ticks)
{
    losses->of_path[path] += ticks;
    losses->own += ticks;
}

static void losses_end_process(struct losses *losses, uint32_t process)
{
    if (losses->own > losses->most) {
        losses->most = losses->own;
        losses->busiest = process;
    }
    losses->total += losses->own;
    if (losses->profile->definitions->processes[process].kind == PROCESS_RANK)
        losses->of_ranks += losses->own;
    losses->own = 0;
}

/* A cause for the function with most of LOSSES, whose paths then lose it.  Its usage is that
   function's total, and the busiest process of all.  */
static struct root_cause losses_take_largest(struct losses *losses, enum root_kind kind)
{
    const struct profile *profile = losses->profile;
    uint32_t none = profile->definitions->function_count, largest = none;
    g_autofree double *sums = g_new0(double, (size_t)none + 1);
    sums[none] = losses->of_path[profile->path_count];
    for (uint32_t path = 0; path < profile->path_count; path++) {
        uint32_t key = MIN(place_function(profile, path), none);
        sums[key] += losses->of_path[path];
        largest = sums[key] > sums[largest] ? key : largest;
    }
    struct root_cause cause = root_cause_of(kind, largest < none ? largest : NO_INDEX);
    cause.usage = (struct usage){
        .ticks = sums[largest], .most = (uint64_t)losses->most, .busiest = losses->busiest};
    double heaviest = 0;
    for (uint32_t path = 0; path < profile->path_count; path++) {
        if (profile->paths[path].function != cause.function)
            continue;
        if (losses->of_path[path] > heaviest) {
            heaviest = losses->of_path[path];
            cause.path = path;
        }
        losses->of_path[path] = 0;
    }
    return cause;
}

enum loss {
    LOSS_WORK,
    LOSS_KERNEL,
    LOSS_DEVICE_WAIT,
    LOSS_LOCK_WAIT,
    LOSS_LOCKED, /* work with a lock held */
    LOSS_RUNTIME,
    LOSS_TRANSFER,
    LOSS_WAITING, /* in MPI and at barriers */
    LOSSES
};

static void add_work(void *losses, uint32_t place, uint64_t ticks)
{
    losses_add(losses, place, (double)ticks);
}

/* What a process loses in PATH, for all that the profile without waits can say.  */
static enum loss loss_of(const struct profile *profile, uint32_t path)
{
    enum construct construct =
        profile->definitions->functions[profile->paths[path].function].construct;
    switch (profile->paths[path].role) {
    case ROLE_DEVICE_WAIT:
        return LOSS_DEVICE_WAIT;
    case ROLE_RUNTIME:
        return LOSS_RUNTIME;
    case ROLE_MPI:
        return change_is_transfer(profile, path) ? LOSS_WAITING : LOSSES;
    case ROLE_POLLING:
        return profile->has_waits ? LOSSES : LOSS_WAITING;
    case ROLE_THREAD_WAIT:
        return construct == CONSTRUCT_CRITICAL || construct == CONSTRUCT_LOCK ? LOSS_LOCK_WAIT
               : construct == CONSTRUCT_THREAD_JOIN                           ? LOSSES
                                                                              : LOSS_WAITING;
    default:
        return LOSSES;
    }
}

static bool is_in_critical(const struct profile *profile, uint32_t path)
{
    enum {
        DEEPEST = 32
    };
    for (unsigned up = 0; up < DEEPEST && path != NO_INDEX;
         up++, path = profile->paths[path].parent)
        if (profile->definitions->functions[profile->paths[path].function].construct ==
            CONSTRUCT_CRITICAL_BODY)
            return true;
    return false;
}

/* With waits, the rest of a call is transfer, or the overhead of the threads' runtime.  What it
   holds of the UNSEARCHED time in MPI is neither, and is taken off that.  */
static void add_call(struct losses *losses, const struct call_row *call, uint64_t waited,
                     uint64_t locked, uint64_t *unsearched)
{
    const struct profile *profile = losses->profile;
    enum role role = profile->paths[call->path].role;
    enum loss loss = loss_of(profile, call->path);
    double ticks = (double)call->exclusive;
    if (role == ROLE_WORK)
        losses_add(&losses[LOSS_LOCKED], call->path,
                   is_in_critical(profile, call->path) ? ticks : (double)locked);
    if (loss == LOSS_WAITING && profile->has_waits) {
        uint64_t rest = call->exclusive - MIN(waited, call->exclusive);
        uint64_t unknown = MIN(*unsearched, rest);
        *unsearched -= unknown;
        ticks = (double)(call->exclusive - rest);
        losses_add(&losses[role == ROLE_MPI ? LOSS_TRANSFER : LOSS_RUNTIME], call->path,
                   (double)(rest - unknown));
    }
    if (loss != LOSSES)
        losses_add(&losses[loss], call->path, ticks);
}

/* What MPI calls itself is part of the outer call.  */
static size_t outer_mpi_row(const struct profile *profile, const struct call_row *calls, size_t row)
{
    while (calls[row].parent != NO_INDEX &&
           profile->paths[calls[calls[row].parent].path].role == ROLE_MPI)
        row = calls[row].parent;
    return row;
}

static void add_core(struct losses *losses, const struct cores *cores, uint32_t process)
{
    const struct profile *profile = losses->profile;
    const struct call_row *calls = profile->calls.of[process].data;
    size_t count = profile->calls.of[process].count;
    g_autofree uint64_t *waited = g_new0(uint64_t, count), *locked = g_new0(uint64_t, count);
    g_autofree uint64_t *unsearched = g_new0(uint64_t, count);
    FOR_EACH_ROW (struct wait_row, row, &profile->waits, process)
        waited[row->row] += row->ticks;
    FOR_EACH_ROW (struct unsearched_row, row, &profile->unsearched, process)
        if (profile->paths[calls[row->row].path].role == ROLE_MPI)
            unsearched[outer_mpi_row(profile, calls, row->row)] += row->ticks;
        else
            waited[row->row] += row->ticks;
    FOR_EACH_ROW (struct thread_row, row, &profile->thread_rows, process) {
        locked[row->row] = row->locked;
        losses_add(&losses[LOSS_RUNTIME], calls[row->row].path, (double)row->runtime);
    }
    uint64_t in_calls = (uint64_t)losses[LOSS_RUNTIME].own;
    for (size_t row = 0; row < count; row++)
        in_calls += profile->paths[calls[row].path].role == ROLE_RUNTIME ? calls[row].exclusive : 0;
    uint64_t runtime = cores->of[process].runtime;
    losses_add(&losses[LOSS_RUNTIME], profile->path_count,
               (double)(runtime - MIN(runtime, in_calls)));
    for (size_t row = 0; row < count; row++)
        add_call(losses, &calls[row], waited[row], locked[row],
                 &unsearched[outer_mpi_row(profile, calls, row)]);
    usage_visit(profile, cores, process, add_work, &losses[LOSS_WORK]);
}

static void add_device(struct losses *losses, uint32_t process)
{
    const struct profile *profile = losses->profile;
    FOR_EACH_ROW (struct call_row, call, &profile->calls, process)
        if (device_activity_of(&profile->definitions->functions[call->function]) == DEVICE_KERNEL)
            losses_add(&losses[LOSS_KERNEL], call->path, (double)call->exclusive);
}

static void add_cause(struct root_causes *causes, struct root_cause cause, double saving)
{
    cause.saving = saving;
    g_array_append_val(causes->list, cause);
}

static void add_thread_lock(struct root_causes *causes, struct losses *losses)
{
    if (losses[LOSS_LOCK_WAIT].total <= 0)
        return;
    struct root_cause cause = losses_take_largest(&losses[LOSS_LOCKED], ROOT_LOCK);
    struct root_cause wait = losses_take_largest(&losses[LOSS_LOCK_WAIT], ROOT_LOCK);
    if (cause.function == NO_INDEX)
        cause.path = wait.path;
    cause.pattern = WAIT_LOCK;
    cause.waiting_function = wait.function;
    cause.waited = losses[LOSS_LOCK_WAIT].total;
    cause.usage.busiest = wait.usage.busiest;
    add_cause(causes, cause, losses[LOSS_LOCK_WAIT].most);
}

static void add_window_lock(struct root_causes *causes, const struct profile *profile,
                            const struct waiting *waiting, uint32_t ranks)
{
    struct losses held = losses_new(profile);
    const struct delay *largest = NULL;
    for (guint i = 0; i < waiting->costs->len; i++) {
        const struct delay_cost *cost = &g_array_index(waiting->costs, struct delay_cost, i);
        const struct delay *delay =
            cost->delay == NO_INDEX ? NULL
                                    : &g_array_index(waiting->delays, struct delay, cost->delay);
        if (!delay || site_pattern(delay->site) != WAIT_WINDOW_LOCK)
            continue;
        losses_add(&held, MIN(cost->path, profile->path_count),
                   (double)(cost->direct + cost->indirect));
        largest = !largest || delay->ticks > largest->ticks ? delay : largest;
    }
    if (largest) {
        struct root_cause cause = losses_take_largest(&held, ROOT_LOCK);
        cause.pattern = WAIT_WINDOW_LOCK;
        cause.waiting_function = site_function(largest->site);
        cause.usage.busiest = largest->process;
        for (uint32_t process = 0; process < profile->definitions->process_count; process++)
            FOR_EACH_ROW (struct wait_row, row, &profile->waits, process)
                cause.waited += row->pattern == WAIT_WINDOW_LOCK ? (double)row->ticks : 0;
        add_cause(causes, cause, held.own / ranks);
    }
    g_free(held.of_path);
}

/* A kernel that is twice as fast saves half of its time, if the host waits that long.  */
static void add_kernels(struct root_causes *causes, struct losses *losses)
{
    struct losses *kernels = &losses[LOSS_KERNEL], *waits = &losses[LOSS_DEVICE_WAIT];
    if (waits->total <= 0)
        return;
    struct root_cause copy = losses_take_largest(waits, ROOT_COPY);
    uint32_t call = copy.function;
    copy.usage.ticks = waits->total - kernels->total;
    copy.usage.takers = MAX(causes->cores.ranks, 1);
    if (copy.usage.ticks > 0)
        add_cause(causes, copy, copy.usage.ticks / copy.usage.takers);
    double first = 0;
    for (unsigned i = 0; i < MOST_KERNELS; i++) {
        struct root_cause cause = losses_take_largest(kernels, ROOT_KERNEL);
        first = fmax(first, cause.usage.ticks);
        if (cause.function == NO_INDEX || cause.usage.ticks < KERNEL_SHARE * first)
            return;
        cause.waiting_function = call;
        cause.waited = waits->most;
        add_cause(causes, cause,
                  fmin(waits->most, kernels->total / copy.usage.takers) * cause.usage.ticks /
                      kernels->total / 2);
    }
}

/* The cause KIND for LOSSES, of which a process has a mean of its total over COUNT.  */
static void add_overhead(struct root_causes *causes, struct losses *losses, enum root_kind kind,
                         uint32_t count)
{
    if (losses->total <= 0)
        return;
    struct root_cause cause = losses_take_largest(losses, kind);
    cause.usage.ticks = losses->total;
    cause.usage.takers = count;
    add_cause(causes, cause, losses->total / count);
}

static void add_transfer(struct root_causes *causes, struct losses *losses, uint32_t ranks)
{
    if (losses->total <= 0)
        return;
    add_overhead(causes, losses, ROOT_TRANSFER, ranks);
    if (losses->profile->ideal_ticks)
        root_cause_at(causes, causes->list->len - 1)->saving =
            causes->run_ticks - (double)losses->profile->ideal_ticks;
}

/* A trace of kernels may have little of the host, or nothing.  Returns how many streams run
   kernels, if one does so for longer than any rank is traced; else 0.  */
static uint32_t streams_beyond_host(const struct profile *profile, const struct efficiency *run)
{
    uint32_t streams = 0;
    bool outlasts = false;
    for (uint32_t process = 0;
         profile->has_thread_times && process < profile->definitions->process_count; process++)
        FOR_EACH_ROW (struct device_time, time, &profile->device_times, process) {
            streams += time->kernels > 0;
            outlasts |= time->kernels > run->run_ticks;
        }
    return outlasts && !run->uses_mpi ? streams : 0;
}

/* The STREAMS stand for the cores then.  */
static void add_busiest_kernel(struct root_causes *causes, struct losses *kernels, uint32_t streams)
{
    causes->run_ticks = (double)(kernels->profile->end - kernels->profile->begin);
    causes->lost_ticks = fmax(causes->run_ticks - kernels->total / streams, 0);
    struct root_cause hot = losses_take_largest(kernels, ROOT_HOT_SPOT);
    hot.usage.takers = streams;
    add_cause(causes, hot, 0);
}

struct root_causes root_causes_find(const struct profile *profile, const struct waiting *waiting,
                                    bool for_replay)
{
    struct efficiency run = efficiency_of_run(profile);
    struct root_causes causes = {.list = g_array_new(FALSE, FALSE, sizeof(struct root_cause)),
                                 .run_ticks = (double)run.run_ticks};
    if (lacks_names(profile))
        return causes;
    struct losses losses[LOSSES];
    for (size_t i = 0; i < LOSSES; i++)
        losses[i] = losses_new(profile);
    causes.cores = cores_of_profile(profile);
    uint32_t ranks = MAX(causes.cores.ranks, 1), cores = MAX(causes.cores.count, 1);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        enum process_kind kind = profile->definitions->processes[process].kind;
        if (causes.cores.of[process].is_core)
            add_core(losses, &causes.cores, process);
        else if (kind == PROCESS_DEVICE)
            add_device(losses, process);
        for (size_t i = 0; i < LOSSES; i++)
            losses_end_process(&losses[i], process);
    }
    /* The tracer's statistics have no span.  */
    if (causes.run_ticks <= 0)
        causes.run_ticks = (losses[LOSS_WORK].total + losses[LOSS_WAITING].total) / cores;
    causes.lost_ticks = fmax(
        causes.run_ticks - (losses[LOSS_WORK].total + losses[LOSS_DEVICE_WAIT].total) / cores, 0);
    causes.waiting_ticks = fmax(causes.run_ticks - losses[LOSS_WORK].most, 0);

    root_causes_add_work(&causes, profile, waiting, for_replay, run.uses_mpi);

    add_thread_lock(&causes, losses);
    if (waiting)
        add_window_lock(&causes, profile, waiting, ranks);
    uint32_t streams = streams_beyond_host(profile, &run);
    if (!streams)
        add_kernels(&causes, losses);
    /* Workers idle while the first thread forks and joins, so its time is that of the run.  */
    losses[LOSS_RUNTIME].total =
        fmax(losses[LOSS_RUNTIME].total, losses[LOSS_RUNTIME].of_ranks / ranks * cores);
    add_overhead(&causes, &losses[LOSS_RUNTIME], ROOT_RUNTIME, cores);
    /* No network would end what is mostly an error of the clocks.  */
    if (!waiting || 2 * (double)waiting->counts[COUNT_LAGGING_TICKS] < losses[LOSS_TRANSFER].total)
        add_transfer(&causes, &losses[LOSS_TRANSFER], ranks);
    add_overhead(&causes, &losses[LOSS_WAITING], ROOT_WAITING, cores);
    if (streams) {
        add_busiest_kernel(&causes, &losses[LOSS_KERNEL], streams);
    } else if (losses[LOSS_WORK].total > 0) {
        struct root_cause hot = losses_take_largest(&losses[LOSS_WORK], ROOT_HOT_SPOT);
        hot.usage.takers = cores;
        add_cause(&causes, hot, 0);
    }
    for (size_t i = 0; i < LOSSES; i++)
        g_free(losses[i].of_path);
    return causes;
}

void root_causes_settle(struct root_causes *causes)
{
    double explained = 0;
    struct root_cause *rest = NULL;
    for (guint i = 0; i < causes->list->len; i++) {
        struct root_cause *cause = root_cause_at(causes, i);
        if (cause->kind == ROOT_WORK && !cause->is_replayed)
            cause->saving = fmin(cause->saving, causes->lost_ticks);
        if (cause->kind == ROOT_WORK || cause->kind == ROOT_LOCK || cause->kind == ROOT_RUNTIME)
            explained += fmax(cause->saving, 0);
        /* An ideal network also ends the waiting that transfers cause.  */
        if (cause->kind == ROOT_TRANSFER)
            explained += fmax(cause->saving - cause->usage.ticks / cause->usage.takers, 0);
        rest = cause->kind == ROOT_WAITING ? cause : rest;
    }
    if (rest)
        rest->saving = fmin(rest->saving - explained, causes->waiting_ticks);
}

void root_causes_clear(struct root_causes *causes)
{
    g_clear_pointer(&causes->list, g_array_unref);
    g_clear_pointer(&causes->owners, g_free);
    g_clear_pointer(&causes->cores.of, g_free);
}
