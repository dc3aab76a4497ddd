/* Finds the work that others wait for.  No call path is part of two causes.  They are, in turn:
   whole calls that one rank makes alone; single functions; and calls in which many small functions
   add up.  */
#include <math.h>

#include "explain/blind-spots.h"
#include "explain/usage.h"

enum {
    MOST_CAUSES = 10
};

/* A candidate may cost this part of the run, and a single function this part.  */
#define LEAST_SHARE 0.01
#define FUNCTION_SHARE 0.02
/* Small functions make a candidate together if they cost this part.  */
#define GROUP_SHARE 0.04
/* A call is named after a callee that has this part of its cost.  */
#define DOMINANT_SHARE 0.75
/* A callee is named beside it if it has this part.  */
#define CHIEF_SHARE 0.25
/* A cause stands for a call with all its callees if it has this part of their work.  */
#define COMPLETE_SHARE 0.95

struct search {
    struct root_causes *causes;
    const struct profile *profile;
    const struct waiting *waiting;
    bool for_replay;
    struct usage *usages; /* by place, as are the next two */
    double *delays;       /* the run time that the waiting for it comes to */
    double *weights;
    double unsearched; /* the run time that waiting which was not found may come to */
};

/* The pattern in which others wait for COST, or WAIT_IDLE.  */
static enum wait_pattern pattern_of(const struct waiting *waiting, const struct delay_cost *cost)
{
    return cost->delay == NO_INDEX
               ? WAIT_IDLE
               : site_pattern(g_array_index(waiting->delays, struct delay, cost->delay).site);
}

/* The place of COST if it may be evened out, or NO_INDEX.  */
static uint32_t place_of(const struct search *search, const struct delay_cost *cost)
{
    enum wait_pattern pattern = pattern_of(search->waiting, cost);
    if (pattern == WAIT_LOCK || pattern == WAIT_WINDOW_LOCK ||
        !search->causes->cores.of[cost->process].is_core)
        return NO_INDEX;
    return cost->function == NO_INDEX ? search->profile->path_count : cost->path;
}

static double run_ticks_of(const struct search *search, const struct delay_cost *cost)
{
    bool of_ranks = wait_pattern_is_mpi(pattern_of(search->waiting, cost));
    return (double)(cost->direct + cost->indirect) /
           (of_ranks ? search->causes->cores.ranks : search->causes->cores.count);
}

/* Idle workers have no delay costs, so serial code always counts by its time.  */
static bool goes_by_delay(const struct search *search, const struct usage *usage)
{
    return search->waiting && !search->for_replay && usage->reach != REACH_ONE_THREAD;
}

static double bound_delay(const struct usage *usage, double delay)
{
    return fmin(delay, usage->reach == REACH_ALL ? usage->ticks : (double)usage->most);
}

static double weigh(const struct search *search, const struct usage *usage, double delay)
{
    if (!usage->callers)
        return 0;
    double excess = usage_excess(usage);
    return fmax(bound_delay(usage, delay),
                goes_by_delay(search, usage) ? fmin(excess, search->unsearched) : excess);
}

static void weigh_places(struct search *search)
{
    const struct profile *profile = search->profile;
    size_t count = place_count(profile);
    g_autofree uint32_t *keys = g_new(uint32_t, count);
    for (uint32_t place = 0; place < count; place++)
        keys[place] = place;
    search->usages = usage_by_key(profile, &search->causes->cores, keys, count);
    for (guint i = 0; search->waiting && i < search->waiting->costs->len; i++) {
        const struct delay_cost *cost =
            &g_array_index(search->waiting->costs, struct delay_cost, i);
        uint32_t place = place_of(search, cost);
        if (place != NO_INDEX)
            search->delays[place] += run_ticks_of(search, cost);
    }
    for (size_t place = 0; place < count; place++)
        search->weights[place] = weigh(search, &search->usages[place], search->delays[place]);
}

static bool is_free(const struct search *search, uint32_t place)
{
    return search->usages[place].callers && search->causes->owners[place] == NO_INDEX;
}

/* The index of the cause with FUNCTION, which is added if it is new.  */
static uint32_t cause_for(const struct search *search, uint32_t function, uint32_t path)
{
    GArray *list = search->causes->list;
    for (guint i = 0; i < list->len; i++)
        if (root_cause_at(search->causes, i)->function == function)
            return i;
    struct root_cause cause = root_cause_of(ROOT_WORK, function);
    cause.path = path;
    g_array_append_val(list, cause);
    return list->len - 1;
}

/* Whether PATH is in the C++ library, where its caller says more to a programmer.  */
static bool is_library(const struct profile *profile, uint32_t path)
{
    static const char *const prefixes[] = {"std::", "__gnu_cxx::", "_ZSt", "_ZNSt", "_ZNKSt"};
    const struct definitions *definitions = profile->definitions;
    const struct function *function = &definitions->functions[profile->paths[path].function];
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(function->name, prefixes[i]))
            return true;
    return function->source != NO_INDEX &&
           strstr(definitions->source_lines[function->source].file, "/c++/");
}

/* The innermost path from TOP down that has most of its SUMS, which are those of subtrees.  */
static uint32_t descend(const struct profile *profile, uint32_t top, const double *sums)
{
    uint32_t path = top;
    for (uint32_t child = top + 1; child < profile->paths[path].end;)
        if (sums[child] >= DOMINANT_SHARE * sums[top] && profile->paths[child].role == ROLE_WORK &&
            !is_library(profile, child))
            path = child++;
        else
            child = profile->paths[child].end;
    return path;
}

/* By path: the one rank that calls it, NO_INDEX if there are more.  */
static uint32_t *find_sole_ranks(const struct profile *profile)
{
    uint32_t *ranks = g_new0(uint32_t, place_count(profile));
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        uint32_t rank = definitions_rank_of(profile->definitions, process) + 1;
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
            ranks[row->path] = !ranks[row->path] || ranks[row->path] == rank ? rank : NO_INDEX;
    }
    return ranks;
}

/* BY_FUNCTION tells serial work from common work that a rank reaches by a call path of its own.  */
static void add_serial_calls(const struct search *search, const struct usage *by_function)
{
    const struct profile *profile = search->profile;
    g_autofree uint32_t *sole = find_sole_ranks(profile);
    g_autofree double *sums = g_new0(double, place_count(profile));
    for (uint32_t path = profile->path_count; path-- > 0;) {
        if (by_function[profile->paths[path].function].reach == REACH_ONE_RANK)
            sums[path] += search->weights[path];
        if (profile->paths[path].parent != NO_INDEX)
            sums[profile->paths[path].parent] += sums[path];
    }
    for (uint32_t top = 0; top < profile->path_count;) {
        if (sole[top] == NO_INDEX || place_function(profile, top) == NO_INDEX) {
            top++;
            continue;
        }
        uint32_t end = profile->paths[top].end;
        if (sums[top] >= LEAST_SHARE * search->causes->run_ticks) {
            uint32_t cause = cause_for(search, place_function(profile, top), top);
            for (uint32_t path = top; path < end; path++)
                if (is_free(search, path))
                    search->causes->owners[path] = cause;
        }
        top = end;
    }
}

/* KEYS gets each free place's function, or the count of functions if it has none.  */
static struct usage *usage_by_function(const struct search *search, uint32_t *keys)
{
    uint32_t none = search->profile->definitions->function_count;
    for (uint32_t place = 0; place < place_count(search->profile); place++)
        keys[place] =
            is_free(search, place) ? MIN(place_function(search->profile, place), none) : NO_INDEX;
    return usage_by_key(search->profile, &search->causes->cores, keys, (size_t)none + 1);
}

static void add_functions(const struct search *search, uint32_t *keys)
{
    size_t count = place_count(search->profile);
    g_autofree struct usage *usages = usage_by_function(search, keys);
    g_autofree double *delays =
        g_new0(double, (size_t)search->profile->definitions->function_count + 1);
    for (size_t place = 0; place < count; place++)
        if (keys[place] != NO_INDEX)
            delays[keys[place]] += search->delays[place];
    for (uint32_t place = 0; place < count; place++)
        if (keys[place] != NO_INDEX && weigh(search, &usages[keys[place]], delays[keys[place]]) >=
                                           FUNCTION_SHARE * search->causes->run_ticks)
            search->causes->owners[place] =
                cause_for(search, place_function(search->profile, place), NO_INDEX);
}

static void add_groups(const struct search *search, enum reach reach)
{
    const struct profile *profile = search->profile;
    g_autofree double *sums = g_new0(double, place_count(profile));
    for (uint32_t top = profile->path_count; top-- > 0;) {
        if (is_free(search, top) && search->usages[top].reach == reach)
            sums[top] += search->weights[top];
        uint32_t parent = profile->paths[top].parent;
        if (parent != NO_INDEX &&
            (sums[top] < GROUP_SHARE * search->causes->run_ticks || is_library(profile, top))) {
            sums[parent] += sums[top];
            continue;
        }
        if (sums[top] < LEAST_SHARE * search->causes->run_ticks)
            continue;
        uint32_t named = descend(profile, top, sums), cause = search->causes->list->len;
        /* Serial and parallel code in one function are two causes.  */
        struct root_cause group = root_cause_of(ROOT_WORK, place_function(profile, named));
        group.path = named;
        g_array_append_val(search->causes->list, group);
        for (uint32_t path = named; path < profile->paths[named].end; path++)
            if (is_free(search, path) && search->usages[path].reach == reach)
                search->causes->owners[path] = cause;
        sums[top] = 0;
    }
}

/* All work in the calls of TOP.  */
static double inclusive_ticks(const struct search *search, uint32_t top)
{
    double ticks = 0;
    for (uint32_t path = top; path < search->profile->paths[top].end; path++)
        ticks += search->usages[path].ticks;
    return ticks;
}

/* Sets each cause's usage, path and first estimate.  */
static void weigh_causes(const struct search *search)
{
    const struct profile *profile = search->profile;
    struct root_causes *causes = search->causes;
    g_autofree struct usage *usages =
        usage_by_key(profile, &search->causes->cores, causes->owners, causes->list->len);
    g_autofree struct sums {
        double delay, ticks, own_ticks, heaviest, chief;
        uint32_t path;
    } *sums = g_new0(struct sums, causes->list->len);
    for (uint32_t place = 0; place < place_count(profile); place++) {
        uint32_t owner = causes->owners[place];
        if (owner == NO_INDEX)
            continue;
        struct sums *sum = &sums[owner];
        sum->delay += search->delays[place];
        sum->ticks += search->usages[place].ticks;
        struct root_cause *cause = root_cause_at(causes, owner);
        if (place_function(profile, place) != cause->function) {
            if (search->weights[place] > sum->chief && place < profile->path_count &&
                !is_library(profile, place)) {
                sum->chief = search->weights[place];
                cause->chief = place_function(profile, place);
            }
            continue;
        }
        sum->own_ticks += search->usages[place].ticks;
        if (search->weights[place] > sum->heaviest) {
            sum->heaviest = search->weights[place];
            sum->path = place;
        }
    }
    for (guint i = 0; i < causes->list->len; i++) {
        struct root_cause *cause = root_cause_at(causes, i);
        cause->usage = usages[i];
        cause->delay = bound_delay(&usages[i], sums[i].delay);
        cause->saving = weigh(search, &usages[i], sums[i].delay);
        cause->with_callees = sums[i].own_ticks < DOMINANT_SHARE * sums[i].ticks;
        cause->lacks_callees =
            cause->path != NO_INDEX &&
            sums[i].ticks < COMPLETE_SHARE * inclusive_ticks(search, cause->path);
        if (!cause->with_callees || sums[i].chief < CHIEF_SHARE * cause->saving)
            cause->chief = NO_INDEX;
        cause->moves = usages[i].reach == REACH_ALL && 2 * usage_excess(&usages[i]) < cause->saving;
        if (cause->path == NO_INDEX && sums[i].heaviest > 0 && cause->function != NO_INDEX)
            cause->path = sums[i].path;
    }
}

static void keep_heaviest(struct root_causes *causes, size_t places)
{
    guint count = causes->list->len;
    g_autofree uint32_t *index_of = g_new(uint32_t, count);
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(struct root_cause));
    for (guint i = 0; i < count; i++) {
        guint heavier = 0;
        double own = root_cause_at(causes, i)->saving;
        for (guint other = 0; other < count && heavier < MOST_CAUSES; other++) {
            double saving = root_cause_at(causes, other)->saving;
            heavier += saving > own || (saving == own && other < i);
        }
        index_of[i] = heavier < MOST_CAUSES && own > 0 ? kept->len : NO_INDEX;
        if (index_of[i] != NO_INDEX)
            g_array_append_vals(kept, root_cause_at(causes, i), 1);
    }
    for (size_t place = 0; place < places; place++)
        if (causes->owners[place] != NO_INDEX)
            causes->owners[place] = index_of[causes->owners[place]];
    g_array_unref(causes->list);
    causes->list = kept;
}

/* One process's work in each cause, and in the whole call that holds the cause.  */
struct own_work {
    const struct search *search;
    double ticks[MOST_CAUSES], around[MOST_CAUSES];
};

static void add_own_work(void *data, uint32_t place, uint64_t ticks)
{
    struct own_work *own = data;
    const struct root_causes *causes = own->search->causes;
    const struct call_path *paths = own->search->profile->paths;
    if (causes->owners[place] != NO_INDEX)
        own->ticks[causes->owners[place]] += (double)ticks;
    for (guint i = 0; i < causes->list->len; i++) {
        uint32_t path = root_cause_at(causes, i)->path;
        uint32_t caller = path == NO_INDEX ? NO_INDEX : paths[path].parent;
        if (caller == NO_INDEX || causes->owners[place] == i ||
            (place >= caller && place < paths[caller].end))
            own->around[i] += (double)ticks;
    }
}

/* How much of the excess of CAUSE the others may wait for unseen: they are then longer in calls
   that were not searched than its busiest process is.  */
static double hidden_delay(const struct search *search, const struct root_cause *cause)
{
    uint32_t rank = definitions_rank_of(search->profile->definitions, cause->usage.busiest);
    return fmin(usage_excess(&cause->usage),
                search->unsearched - unsearched_time_of_process(search->profile, rank).total);
}

/* Lists the slow processes.  Where the busiest has that much less other work in the same caller,
   nobody need wait for it, so an estimate from the profile leaves that part out.  */
static void compare_processes(const struct search *search)
{
    struct root_causes *causes = search->causes;
    double all[MOST_CAUSES] = {0}, busiest[MOST_CAUSES] = {0};
    uint32_t present[MOST_CAUSES] = {0};
    for (uint32_t process = 0; process < search->profile->definitions->process_count; process++) {
        struct own_work own = {.search = search};
        usage_visit(search->profile, &causes->cores, process, add_own_work, &own);
        for (guint i = 0; i < causes->list->len; i++) {
            struct root_cause *cause = root_cause_at(causes, i);
            all[i] += own.around[i];
            present[i] += own.around[i] > 0;
            if (process == cause->usage.busiest)
                busiest[i] = own.around[i];
            root_cause_compare(cause, search->profile->definitions, process, own.ticks[i]);
        }
    }
    for (guint i = 0; i < causes->list->len; i++) {
        struct root_cause *cause = root_cause_at(causes, i);
        double above = busiest[i] - all[i] / MAX(present[i], cause->usage.takers);
        cause->hidden_saving = fmin(above, hidden_delay(search, cause));
        if (!search->waiting) {
            cause->saving = fmin(cause->saving, fmax(above, 0));
        } else if (goes_by_delay(search, &cause->usage)) {
            cause->saving = cause->delay;
            root_cause_admit_hidden(cause, causes->run_ticks);
        }
    }
}

static void add_waiting(const struct search *search)
{
    const struct waiting *waiting = search->waiting;
    uint128 largest[MOST_CAUSES] = {0};
    for (guint i = 0; i < waiting->costs->len; i++) {
        const struct delay_cost *cost = &g_array_index(waiting->costs, struct delay_cost, i);
        uint32_t place = place_of(search, cost);
        uint32_t owner = place == NO_INDEX ? NO_INDEX : search->causes->owners[place];
        if (owner == NO_INDEX || cost->delay == NO_INDEX)
            continue;
        struct root_cause *cause = root_cause_at(search->causes, owner);
        const struct delay *delay = &g_array_index(waiting->delays, struct delay, cost->delay);
        cause->waited += (double)(cost->direct + cost->indirect);
        if (cost->direct + cost->indirect <= largest[owner])
            continue;
        largest[owner] = cost->direct + cost->indirect;
        cause->waiting_function = site_function(delay->site);
        cause->place.worst_process = cost->process;
        cause->place.worst_begin = delay->worst.begin;
        cause->place.worst_end = delay->worst.end;
    }
}

/* Between processes whose communication was not traced, the time outside calls may be waiting.  */
static void ignore_untraced(const struct search *search)
{
    for (uint32_t place = 0; place < place_count(search->profile); place++)
        if (place_function(search->profile, place) == NO_INDEX) {
            search->usages[place] = (struct usage){0};
            search->weights[place] = 0;
        }
}

void root_causes_add_work(struct root_causes *causes, const struct profile *profile,
                          const struct waiting *waiting, bool for_replay, bool uses_mpi)
{
    size_t count = place_count(profile);
    g_autofree double *delays = g_new0(double, count), *weights = g_new0(double, count);
    g_autofree uint32_t *keys = g_new(uint32_t, count);
    struct search search = {causes, profile, waiting, for_replay, NULL, delays, weights, 0};
    causes->owners = memset(g_new(uint32_t, count), 0xff, count * sizeof(uint32_t));
    if (causes->cores.count < 2 || causes->run_ticks <= 0)
        return;
    /* No change to the processes that were read ends their waiting for the others.  */
    if (!lacks_processes(profile))
        search.unsearched = unsearched_time_of(profile).total / MAX(causes->cores.ranks, 1);
    weigh_places(&search);
    if (!uses_mpi && causes->cores.count == causes->cores.ranks)
        ignore_untraced(&search);
    g_autofree struct usage *by_function = usage_by_function(&search, keys);
    add_serial_calls(&search, by_function);
    add_functions(&search, keys);
    add_groups(&search, REACH_ALL);
    add_groups(&search, REACH_ONE_THREAD);
    add_groups(&search, REACH_ONE_RANK);
    weigh_causes(&search);
    keep_heaviest(causes, count);
    compare_processes(&search);
    if (waiting)
        add_waiting(&search);
    g_free(search.usages);
}
