#include "match/waiting.h"

#include "match/sort.h"
#include "match/transfer.h"
#include "match/waits.h"
#include "metric/sharing.h"
#include "util/idmap.h"

static bool find_waits(struct wait_search *search, struct collection *arrivals, GError **error)
{
    struct match *match = search->match;
    struct profile *profile = search->profile;
    struct ranks *ranks = match->scan->ranks;
    struct scan_result result = {.lifetimes = profile->lifetimes,
                                 .selected = profile->selected,
                                 .readers = profile->readers,
                                 .origin = profile->origin};
    if (!match_begin(match, profile->definitions, &result, arrivals, error) ||
        !match_arrivals(match, error))
        return false;
    waits_find(search);
    if (!match_agree(match, error))
        return false;
    share_table(ranks, &profile->waits);
    share_table(ranks, &profile->unsearched);
    share_table(ranks, &profile->peers);
    share_table(ranks, &profile->sizes);
    transfer_sums(ranks, match->counts, MATCH_COUNTS);
    profile->has_waits = true;
    if (ranks_is_root(ranks))
        match_diagnose(match, profile);
    return true;
}

bool profile_add_waits(struct profile *profile, struct match *match, struct collection *arrivals,
                       GError **error)
{
    uint32_t processes = profile->definitions->process_count;
    struct wait_search search = {match, profile, .waits = vectors_new(match->store, processes)};
    bool done = find_waits(&search, arrivals, error);
    vectors_free(search.waits, processes);
    return done;
}

static inline bool member_precedes(const void *left, const void *right)
{
    const struct group_member *a = left, *b = right;
    if (a->last_time != b->last_time)
        return a->last_time < b->last_time;
    if (a->last_process != b->last_process || a->process != b->process)
        return idmap_pair(a->last_process, a->process) < idmap_pair(b->last_process, b->process);
    return a->time < b->time;
}

static void gather_dependencies(struct match *match, struct dependencies *dependencies)
{
    dependencies->members = match->group_members;
    match->group_members = (struct vector){0};
    transfer_vectors(match->scan->ranks, dependencies->of, dependencies->process_count,
                     sizeof(struct dependency), NULL);
    transfer_vectors(match->scan->ranks, &dependencies->members, 1, sizeof(struct group_member),
                     NULL);
    vector_sort(&dependencies->members, sizeof(struct group_member), member_precedes);
}

static bool analyse(struct wait_search *search, struct trace *trace, struct collection *arrivals,
                    GError **error)
{
    struct match *match = search->match;
    struct waiting *waiting = search->waiting;
    if (!find_waits(search, arrivals, error))
        return false;
    share_table(match->scan->ranks, &waiting->awaited);
    share_table(match->scan->ranks, &search->idling);
    meetings_exchange(search);
    if (!match_agree(match, error))
        return false;
    waits_follow(search);
    if (!match_agree(match, error))
        return false;
    g_autoptr(GArray) excesses = spans_measure(search, trace, error);
    if (!excesses)
        return false;
    if (search->delays) {
        causes_share(search, excesses);
        waiting_keep(waiting, search->profile);
    }
    if (match->options->keeps_dependencies)
        gather_dependencies(match, &waiting->dependencies);
    memcpy(waiting->counts, match->counts, sizeof waiting->counts);
    waiting->largest_shift = match->largest_shift;
    waiting->clocks = match->clocks;
    match->clocks = (struct clocks){0};
    return match_agree(match, error);
}

struct waiting *waiting_new(uint32_t processes)
{
    struct waiting *waiting = g_new0(struct waiting, 1);
    process_table_init(&waiting->awaited, sizeof(struct awaited_row), processes);
    process_table_init(&waiting->critical, sizeof(struct critical_row), processes);
    waiting->delays = g_array_new(FALSE, FALSE, sizeof(struct delay));
    waiting->causes = g_array_new(FALSE, FALSE, sizeof(struct cause));
    waiting->costs = g_array_new(FALSE, FALSE, sizeof(struct delay_cost));
    return waiting;
}

struct waiting *waiting_analyse(struct profile *profile, struct match *match, struct trace *trace,
                                struct collection *arrivals, GError **error)
{
    uint32_t processes = profile->definitions->process_count;
    struct waiting *waiting = waiting_new(processes);
    waiting->store = match->store;
    if (match->options->keeps_dependencies)
        waiting->dependencies =
            (struct dependencies){processes, vectors_new(match->store, processes), {0}};
    struct wait_search search = {.match = match,
                                 .profile = profile,
                                 .waiting = waiting,
                                 .waits = vectors_new(match->store, processes),
                                 .spans = vectors_new(match->store, processes),
                                 .legs = vectors_new(match->store, processes)};
    process_table_init(&search.idling, sizeof(struct awaited_row), processes);
    if (!analyse(&search, trace, arrivals, error))
        g_clear_pointer(&waiting, waiting_free);
    vectors_free(search.waits, processes);
    vectors_free(search.spans, processes);
    vectors_free(search.legs, processes);
    process_table_clear(&search.idling);
    g_clear_pointer(&search.delays, g_array_unref);
    return waiting;
}

GArray *waiting_costs_by_function(const struct waiting *waiting)
{
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(struct delay_cost));
    struct delay_cost *sum = NULL;
    uint128 largest = 0;
    for (guint i = 0; i < waiting->costs->len; i++) {
        struct delay_cost cost = g_array_index(waiting->costs, struct delay_cost, i);
        if (!sum || sum->process != cost.process || sum->function != cost.function) {
            g_array_append_val(sums, cost);
            sum = &g_array_index(sums, struct delay_cost, sums->len - 1);
            largest = cost.direct + cost.indirect;
            continue;
        }
        sum->direct += cost.direct;
        sum->indirect += cost.indirect;
        sum->idle += cost.idle;
        if (cost.direct + cost.indirect > largest) {
            largest = cost.direct + cost.indirect;
            sum->path = cost.path;
            sum->delay = cost.delay;
        }
    }
    return sums;
}

void waiting_free(struct waiting *waiting)
{
    if (!waiting)
        return;
    process_table_clear(&waiting->awaited);
    process_table_clear(&waiting->critical);
    g_array_unref(waiting->delays);
    g_array_unref(waiting->causes);
    g_array_unref(waiting->costs);
    clocks_clear(&waiting->clocks);
    dependencies_clear(&waiting->dependencies);
    g_free(waiting);
}
