/* Goes backwards through all waits once.  What a wait costs, with all that follows from it, is
   handed back to the earlier waits of its cause, as far as those make the cause late.  The rest
   stays with its delay, and is later shared among the cause's call paths.

   A cost may be handed to very many waits, so it is added as a rate, per tick of waiting, that one
   wait's "step" turns on and another's turns off.  */
#include <math.h>

#include "match/waits.h"
#include "metric/keyed.h"

enum {
    /* Up to so many waits are compared site by site.  */
    FEW_WAITS = 16,
    /* A new span is merged with any equal one among so many of the latest.  */
    RECENT_SPANS = 4,
    /* So many waits ahead are fetched into the cache.  */
    LOOKAHEAD = 6
};

/* Ticks of waiting and of idling.  */
struct cost {
    double indirect, idle;
};

/* Where the pass stands on one process.  */
struct position {
    size_t left; /* of its waits; the last of those is next */
    struct cost rate;
    bool is_due;         /* its next wait ends at the time in hand */
    uint32_t dependents; /* how many of the due waits are for this process */
};

/* The next wait of a process.  */
struct contender {
    uint64_t end; /* 0 if it has none */
    uint32_t process;
};

struct delay_state {
    struct cost kept;
    double worst;
    double lead; /* of its "effect", in a weighted majority vote */
};

struct propagation {
    struct wait_search *search;
    const struct vector *waits; /* by process: those of the round */
    uint32_t processes;
    struct position *cursors;
    uint32_t *due;
    /* A tournament for the latest end: entry N has the winner of 2N and 2N + 1, and the processes
       come last.  The first of two wins a tie, so no order depends on the rounds.  */
    struct contender *tree;
    struct idmap indexes;       /* of the delays, by late process and site */
    struct delay_total *totals; /* the search's delays */
    struct delay_state *states;
    uint128 handed; /* of the waits' own ticks */
};

/* The part of a process's waits, from FIRST up to END, that lies after a time.  */
struct range {
    struct wait *first, *end;
    uint64_t since, ticks;
};

static uint64_t ticks_since(const struct wait *wait, uint64_t time)
{
    return wait->end - MAX(wait->begin, time);
}

/* The first of COUNT waits in LIST that ends after TIME, as the last one does.  */
static struct wait *first_since(struct wait *list, size_t count, uint64_t time)
{
    size_t high = count - 1, step = 1;
    for (; step <= high && list[high - step].end > time; step *= 2)
        high -= step;
    for (size_t low = high - MIN(high, step); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return list + high;
}

static inline struct range range_since(const struct vector *waits, size_t count, uint64_t time)
{
    struct wait *list = waits->data;
    if (!count || list[count - 1].end <= time)
        return (struct range){0};
    struct wait *last = list + count - 1, *first = last;
    if (count > 1 && last[-1].end > time)
        first = first_since(list, count - 1, time);
    return (struct range){first, last + 1, time,
                          last->earlier_ticks + (last->end - last->begin) - first->earlier_ticks -
                              (MAX(first->begin, time) - first->begin)};
}

/* Gives each tick of the waits from FIRST up to END the SHARE of COST.  */
static void add_rate(const struct vector *waits, struct wait *first, struct wait *end,
                     struct cost cost, double share)
{
    end[-1].indirect_step += cost.indirect * share;
    end[-1].idle_step += cost.idle * share;
    if (first != waits->data) {
        first[-1].indirect_step -= cost.indirect * share;
        first[-1].idle_step -= cost.idle * share;
    }
}

static uint32_t delay_of(const struct propagation *propagation, const struct wait *wait)
{
    return idmap_get(&propagation->indexes, idmap_pair(wait->cause, wait->site));
}

static struct delay_total *total_at(const struct propagation *propagation, uint32_t delay)
{
    return &propagation->totals[delay];
}

static inline void vote(const struct propagation *propagation, const struct wait *earlier,
                        uint32_t effect, double ticks)
{
    uint32_t index = delay_of(propagation, earlier);
    struct delay *delay = &total_at(propagation, index)->delay;
    double *lead = &propagation->states[index].lead;
    *lead += delay->effect == effect ? ticks : -ticks;
    if (*lead < 0) {
        *lead = -*lead;
        delay->effect = effect;
    }
}

static uint64_t ticks_at_site(struct range range, uint32_t site)
{
    uint64_t ticks = 0;
    for (const struct wait *wait = range.first; wait < range.end; wait++)
        ticks += wait->site == site ? ticks_since(wait, range.since) : 0;
    return ticks;
}

static void hand_to_one(const struct propagation *propagation, const struct vector *waits,
                        struct wait *wait, struct cost cost, uint32_t delay)
{
    add_rate(waits, wait, wait + 1, cost, 1 / (double)(wait->end - wait->begin));
    vote(propagation, wait, delay, cost.indirect);
}

/* Waiting that the other process had at the same site made neither of them late.  */
static void hand_to_few(const struct propagation *propagation, const struct vector *waits,
                        struct range late, struct range early, struct cost cost, uint32_t delay)
{
    double excesses[FEW_WAITS], all = 0;
    size_t count = (size_t)(late.end - late.first);
    bool by_site = early.ticks && early.end - early.first <= FEW_WAITS;
    for (size_t i = 0; i < count; i++) {
        excesses[i] = (double)ticks_since(&late.first[i], late.since);
        if (by_site) {
            uint64_t own = ticks_at_site(late, late.first[i].site);
            uint64_t other = ticks_at_site(early, late.first[i].site);
            excesses[i] *= (double)(own - MIN(own, other)) / (double)own;
        }
        all += excesses[i];
    }
    for (size_t i = 0; i < count; i++) {
        struct wait *wait = &late.first[i];
        add_rate(waits, wait, wait + 1, cost,
                 excesses[i] / all / (double)(wait->end - wait->begin));
        vote(propagation, wait, delay, cost.indirect * excesses[i] / all);
    }
}

static void hand_to_many(const struct propagation *propagation, const struct vector *waits,
                         struct range late, struct cost cost, uint32_t delay)
{
    struct wait *first = late.first;
    double share = 1 / (double)late.ticks;
    add_rate(waits, first, first + 1, cost,
             share * (double)ticks_since(first, late.since) / (double)(first->end - first->begin));
    add_rate(waits, first + 1, late.end, cost, share);
    for (const struct wait *wait = late.end - FEW_WAITS; wait < late.end; wait++)
        vote(propagation, wait, delay, cost.indirect * share * (double)(wait->end - wait->begin));
}

static void add_span(struct vector *spans, const struct wait *wait)
{
    struct span *list = spans->data;
    for (size_t i = spans->count; i > spans->count - MIN(spans->count, RECENT_SPANS); i--) {
        struct span *span = &list[i - 1];
        if (span->to != wait->end)
            break;
        if (span->from == wait->met && span->delay == wait->delay) {
            span->count++;
            span->weights.direct += wait->weights.direct;
            span->weights.indirect += wait->weights.indirect;
            span->weights.idle += wait->weights.idle;
            return;
        }
    }
    *VECTOR_ADD(spans, struct span) =
        (struct span){wait->met, wait->end, wait->delay, 1, wait->weights};
}

/* Charges the next wait of PROCESS.  Nothing more can be handed to it.  */
static void charge(struct propagation *propagation, uint32_t process)
{
    const struct wait_search *search = propagation->search;
    struct position *cursor = &propagation->cursors[process];
    struct wait *wait = &VECTOR_AT(&propagation->waits[process], struct wait, --cursor->left);
    cursor->rate.indirect += wait->indirect_step;
    cursor->rate.idle += wait->idle_step;
    /* By the tick of this wait, its own included.  */
    double direct = !site_is_idle(wait->site);
    struct cost rate = {MAX(cursor->rate.indirect, 0),
                        MAX(cursor->rate.idle, 0) + (wait->site == SITE_IDLE_THREAD)};

    const struct vector *earlier = &propagation->waits[wait->cause];
    struct range late = range_since(earlier, propagation->cursors[wait->cause].left, wait->met);
    struct range early = range_since(&propagation->waits[process], cursor->left, wait->met);
    uint64_t ticks = wait->end - wait->begin;
    uint64_t handed = MIN(ticks, late.ticks - MIN(late.ticks, early.ticks)), kept = ticks - handed;
    uint32_t delay = delay_of(propagation, wait);
    struct cost cost = {(direct + rate.indirect) * (double)handed, rate.idle * (double)handed};
    if (handed && late.end - late.first == 1)
        hand_to_one(propagation, earlier, late.first, cost, delay);
    else if (handed && late.end - late.first <= FEW_WAITS)
        hand_to_few(propagation, earlier, late, early, cost, delay);
    else if (handed)
        hand_to_many(propagation, earlier, late, cost, delay);

    struct delay_total *total = total_at(propagation, delay);
    struct delay_state *state = &propagation->states[delay];
    state->kept.indirect += rate.indirect * (double)kept;
    state->kept.idle += rate.idle * (double)kept;
    if (!site_is_idle(wait->site)) {
        total->direct += kept;
        propagation->handed += handed;
        if ((1 + rate.indirect) * (double)ticks >= state->worst) {
            state->worst = (1 + rate.indirect) * (double)ticks;
            total->delay.worst = (struct wait_state){process, wait->cause, site_pattern(wait->site),
                                                     wait->begin, wait->end};
        }
    }
    /* If the process itself waited more than its cause, it did so for part of that one's excess. */
    double weight = kept != 0;
    if (early.ticks > late.ticks)
        weight = (double)ticks / ((double)ticks + (double)(early.ticks - late.ticks));
    wait->weights = (struct weights){(float)(weight * direct), (float)(weight * rate.indirect),
                                     (float)(weight * rate.idle)};
    wait->delay = delay;
    add_span(&search->spans[wait->cause], wait);
}

static const struct wait *next_wait(const struct propagation *propagation, uint32_t process)
{
    return &VECTOR_AT(&propagation->waits[process], struct wait,
                      propagation->cursors[process].left - 1);
}

/* Enters the last of the first COUNT waits of PROCESS.  */
static inline void contend(const struct propagation *propagation, uint32_t process, size_t count)
{
    const struct wait *list = propagation->waits[process].data;
    struct contender *tree = propagation->tree, best = {count ? list[count - 1].end : 0, process};
    size_t at = (size_t)propagation->processes + process;
    if (count > LOOKAHEAD)
        __builtin_prefetch(&list[count - LOOKAHEAD]);
    for (; at > 1; at /= 2) {
        tree[at] = best;
        struct contender other = tree[at ^ 1];
        if (other.end > best.end || (other.end == best.end && at % 2))
            best = other;
    }
    tree[at] = best;
}

/* Charges the due wait of PROCESS, and then those that only it held back.  Returns how many they
 * are.  */
static size_t charge_chain(struct propagation *propagation, uint32_t process)
{
    struct position *cursors = propagation->cursors;
    size_t count = 0;
    do {
        count++;
        uint32_t cause = next_wait(propagation, process)->cause;
        charge(propagation, process);
        cursors[process].is_due = false;
        cursors[cause].dependents--;
        process = cause;
    } while (cursors[process].is_due && !cursors[process].dependents);
    return count;
}

/* Of the waits that end at the same time, one may be for a process that has another of them.  That
   must come first, unless wrong clocks make them circular.  */
static void charge_all(struct propagation *propagation, uint64_t limit)
{
    uint32_t *due = propagation->due;
    struct position *cursors = propagation->cursors;
    const struct contender *winner = &propagation->tree[1];
    while (winner->end > limit) {
        size_t count = 0;
        for (uint64_t time = winner->end; winner->end == time; count++) {
            uint32_t process = due[count] = winner->process;
            cursors[process].is_due = true;
            cursors[next_wait(propagation, process)->cause].dependents++;
            contend(propagation, process, cursors[process].left - 1);
        }
        size_t left = count;
        for (size_t i = 0; left; i++) {
            uint32_t process = due[i < count ? i : i - count];
            if (cursors[process].is_due && (i >= count || !cursors[process].dependents))
                left -= charge_chain(propagation, process);
        }
    }
}

static void add_delays(struct keyed_rows *delays, const struct process_table *awaited)
{
    for (uint32_t process = 0; process < awaited->process_count; process++) {
        FOR_EACH_ROW (struct awaited_row, row, awaited, process) {
            struct delay_total *total =
                keyed_rows_get(delays, idmap_pair(row->process, row->site), sizeof *total);
            total->delay = (struct delay){total->delay.ticks + row->ticks, row->process, row->site,
                                          .effect = NO_INDEX};
        }
    }
}

static void list_delays(struct propagation *propagation)
{
    struct wait_search *search = propagation->search;
    struct keyed_rows delays = {0};
    add_delays(&delays, &search->waiting->awaited);
    add_delays(&delays, &search->idling);
    search->delays = keyed_rows_take_array(&delays, sizeof(struct delay_total));
    propagation->totals = (void *)search->delays->data;
    for (guint i = 0; i < search->delays->len; i++) {
        const struct delay *delay = &total_at(propagation, i)->delay;
        idmap_set(&propagation->indexes, idmap_pair(delay->process, delay->site), i);
    }
}

/* Rounds the running sums, so that the indirect costs add up to what was handed back.  */
static void round_costs(const struct propagation *propagation)
{
    guint count = propagation->search->delays->len;
    double all = 0;
    for (guint i = 0; i < count; i++)
        all += propagation->states[i].kept.indirect;
    struct cost sum = {0};
    uint128 indirect = 0, idle = 0;
    for (guint i = 0; i < count; i++) {
        struct delay_total *total = total_at(propagation, i);
        sum.indirect += propagation->states[i].kept.indirect;
        sum.idle += propagation->states[i].kept.idle;
        uint128 reached = sum.indirect >= all
                              ? propagation->handed
                              : MIN((uint128)round(sum.indirect), propagation->handed);
        total->indirect = reached - indirect;
        total->idle = (uint128)round(sum.idle) - idle;
        indirect = reached;
        idle += total->idle;
    }
}

struct propagation *propagation_new(struct wait_search *search)
{
    uint32_t processes = search->match->definitions->process_count;
    struct propagation *propagation = g_new(struct propagation, 1);
    *propagation =
        (struct propagation){.search = search,
                             .processes = processes,
                             .cursors = g_new0(struct position, processes),
                             .due = g_new(uint32_t, processes),
                             .tree = g_new0(struct contender, 2 * (size_t)processes + 2)};
    list_delays(propagation);
    propagation->states = g_new0(struct delay_state, search->delays->len);
    return propagation;
}

void propagation_continue(struct propagation *propagation, const struct vector *waits,
                          uint64_t limit)
{
    propagation->waits = waits;
    for (uint32_t process = 0; process < propagation->processes; process++) {
        propagation->cursors[process].left = waits[process].count;
        contend(propagation, process, waits[process].count);
    }
    charge_all(propagation, limit);
}

void propagation_finish(struct propagation *propagation)
{
    round_costs(propagation);
    idmap_clear(&propagation->indexes);
    g_free(propagation->states);
    g_free(propagation->tree);
    g_free(propagation->due);
    g_free(propagation->cursors);
    g_free(propagation);
}
