/* Lays each delay to the functions in which the late process spent more time, and its costs to
   their call paths.  */
#include "match/waits.h"
#include "metric/keyed.h"

/* A remainder of less than one part in so many is an error of rounding, and not unexplained.  */
enum {
    ROUNDING_PARTS = 100000
};

/* WHOLE * PART / ALL, with PART at most ALL.  Only past 2^64 ticks does it drop low bits.  */
static uint128 portion(uint128 whole, uint128 part, uint128 all)
{
    for (; all >> 64; all >>= 1)
        part >>= 1;
    return whole / all * part + whole % all * part / all;
}

/* Shares WHOLE in proportion to parts that add up to ALL.  Rounding the running sum loses no tick.
 */
struct sharing {
    uint128 whole, all;
    uint128 seen, given;
};

static uint128 share_next(struct sharing *sharing, uint128 part)
{
    if (!part || !sharing->all)
        return 0;
    sharing->seen += part;
    uint128 share = portion(sharing->whole, sharing->seen, sharing->all) - sharing->given;
    sharing->given += share;
    return share;
}

/* The excesses of one delay, or of one function in it.  */
struct excesses {
    const struct excess *first, *end;
};

/* MEMBER is the offset of one of the sums in struct excess.  */
static int128 value_of(const struct excess *excess, size_t member)
{
    return G_STRUCT_MEMBER(int128, excess, member);
}

/* Takes those of the first function from REST, and returns their sum if it is positive.  */
static uint128 next_function(struct excesses *rest, struct excesses *own, size_t member)
{
    int128 sum = 0;
    for (own->first = rest->first;
         rest->first < rest->end && rest->first->function == own->first->function; rest->first++)
        sum += value_of(rest->first, member);
    own->end = rest->first;
    return (uint128)MAX(sum, 0);
}

static uint128 sum_of_functions(struct excesses rest, size_t member)
{
    uint128 all = 0;
    for (struct excesses own; rest.first < rest.end;)
        all += next_function(&rest, &own, member);
    return all;
}

/* No function gets more than its excess: what is left over is unexplained.  */
static void add_causes(GArray *causes, uint32_t delay, uint128 ticks, struct excesses rest)
{
    const size_t member = offsetof(struct excess, ticks);
    uint128 all = sum_of_functions(rest, member);
    struct sharing sharing = {.whole = MIN(ticks, all), .all = all};
    for (struct excesses own; rest.first < rest.end;) {
        uint128 share = share_next(&sharing, next_function(&rest, &own, member));
        if (share)
            g_array_append_vals(causes, &(struct cause){share, delay, own.first->function}, 1);
    }
    if (ticks > all)
        g_array_append_vals(causes, &(struct cause){ticks - all, delay, CAUSE_UNEXPLAINED}, 1);
}

struct cost_total {
    struct delay_cost cost;
    uint128 largest; /* what comes through its "delay" */
    uint128 latest;  /* what comes through the delay in hand */
    uint32_t latest_delay;
};

/* The costs of one late process.  */
struct costing {
    const struct profile *profile;
    struct keyed_rows totals;
    uint32_t process;
    uint32_t delay; /* its index in the results; NO_INDEX for idling */
};

/* The three kinds of cost.  */
static const struct cost_kind {
    size_t total, excess, cost;
} kinds[] = {
#define KIND(name)                                                                                 \
    {                                                                                              \
        offsetof(struct delay_total, name), offsetof(struct excess, name),                         \
            offsetof(struct delay_cost, name)                                                      \
    }
    KIND(direct),
    KIND(indirect),
    KIND(idle),
};

static void add_cost(struct costing *costing, const struct cost_kind *kind, uint32_t function,
                     uint64_t row, uint128 ticks)
{
    if (!ticks)
        return;
    struct rows calls = costing->profile->calls.of[costing->process];
    uint32_t path = row < calls.count ? ((const struct call_row *)calls.data)[row].path : NO_INDEX;
    struct cost_total *total =
        keyed_rows_get(&costing->totals, idmap_pair(function, path), sizeof *total);
    if (!total->cost.direct && !total->cost.indirect && !total->cost.idle)
        total->cost = (struct delay_cost){
            .process = costing->process, .function = function, .path = path, .delay = NO_INDEX};
    G_STRUCT_MEMBER(uint128, &total->cost, kind->cost) += ticks;
    if (costing->delay == NO_INDEX || kind->cost == offsetof(struct delay_cost, idle))
        return;
    total->latest = ticks + (total->latest_delay == costing->delay ? total->latest : 0);
    total->latest_delay = costing->delay;
    if (total->latest > total->largest) {
        total->largest = total->latest;
        total->cost.delay = costing->delay;
    }
}

/* Processes are compared by function, since they may reach it by different paths.  Among its
   paths, those with an excess of their own take the cost.  */
static void share_among_paths(struct costing *costing, const struct cost_kind *kind, uint128 ticks,
                              struct excesses own)
{
    struct sharing sharing = {.whole = ticks};
    for (const struct excess *excess = own.first; excess < own.end; excess++)
        sharing.all += (uint128)MAX(value_of(excess, kind->excess), 0);
    for (const struct excess *excess = own.first; excess < own.end; excess++)
        add_cost(costing, kind, excess->function, excess->row,
                 share_next(&sharing, (uint128)MAX(value_of(excess, kind->excess), 0)));
}

static void add_costs(struct costing *costing, const struct cost_kind *kind, uint128 ticks,
                      struct excesses rest)
{
    if (!ticks)
        return;
    struct sharing sharing = {.all = sum_of_functions(rest, kind->excess)};
    uint128 explained = (sharing.all + EXCESS_SCALE / 2) / EXCESS_SCALE;
    sharing.whole =
        explained && explained + 1 + ticks / ROUNDING_PARTS >= ticks ? ticks : explained;
    for (struct excesses own; rest.first < rest.end;) {
        uint128 share = share_next(&sharing, next_function(&rest, &own, kind->excess));
        share_among_paths(costing, kind, share, own);
    }
    add_cost(costing, kind, CAUSE_UNEXPLAINED, NO_INDEX, ticks - sharing.whole);
}

static void take_costs(struct costing *costing, GArray *costs)
{
    g_autoptr(GArray) totals = keyed_rows_take_array(&costing->totals, sizeof(struct cost_total));
    for (guint i = 0; i < totals->len; i++)
        g_array_append_val(costs, g_array_index(totals, struct cost_total, i).cost);
}

/* Lists the delays that are no idling, and returns the index that each of TOTALS has there.  */
static uint32_t *list_delays(const GArray *totals, GArray *delays)
{
    uint32_t *indexes = g_new(uint32_t, totals->len + 1);
    for (guint i = 0; i < totals->len; i++) {
        const struct delay *delay = &g_array_index(totals, struct delay_total, i).delay;
        indexes[i] = site_is_idle(delay->site) ? NO_INDEX : delays->len;
        if (!site_is_idle(delay->site))
            g_array_append_val(delays, *delay);
    }
    for (guint i = 0; i < delays->len; i++) {
        uint32_t *effect = &g_array_index(delays, struct delay, i).effect;
        *effect = *effect == NO_INDEX ? NO_INDEX : indexes[*effect];
    }
    return indexes;
}

void causes_share(const struct wait_search *search, const GArray *excesses)
{
    struct waiting *waiting = search->waiting;
    g_autofree uint32_t *indexes = list_delays(search->delays, waiting->delays);
    struct costing costing = {.profile = search->profile};
    for (guint i = 0, first = 0, end = 0; i < search->delays->len; i++, first = end) {
        const struct delay_total *total = &g_array_index(search->delays, struct delay_total, i);
        while (end < excesses->len && g_array_index(excesses, struct excess, end).delay == i)
            end++;
        struct excesses own = {0};
        if (first < end)
            own = (struct excesses){&g_array_index(excesses, struct excess, first),
                                    &g_array_index(excesses, struct excess, end)};
        if (indexes[i] != NO_INDEX)
            add_causes(waiting->causes, indexes[i], total->delay.ticks, own);
        if (costing.process != total->delay.process)
            take_costs(&costing, waiting->costs);
        costing.process = total->delay.process;
        costing.delay = indexes[i];
        for (const struct cost_kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
            add_costs(&costing, kind, G_STRUCT_MEMBER(uint128, total, kind->total), own);
    }
    take_costs(&costing, waiting->costs);
}
