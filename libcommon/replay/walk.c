/* Each process goes on until it needs a meeting that is not complete.  Its clocks, one for each
   scenario, are kept as shifts from the recorded time, so that no change gives no error.  */
#include "replay/walk.h"

#include <math.h>

enum {
    /* Scenarios are padded to whole blocks, so that the loops over them become vector code.  */
    BLOCK = 2,
    /* A process yields after so many nodes, or its meetings would pile up.  */
    TURN = 512,
};

/* Work that a scenario gives to a process which had none of it in this segment.  */
struct gift {
    unsigned scenario;
    const struct piece *next, *end;
    double ticks, given;
};

struct runner {
    struct node *nodes;
    const struct work *work, *work_end;
    uint32_t node;
    uint32_t next_waiter; /* at the same meeting */
    size_t segment;
    bool is_blocked;
    unsigned gift_count;
    struct gift *gifts;
    double *shifts, *rates; /* by scenario; a rate is the shift for each tick of the target */
};

/* An open meeting.  A time for each scenario follows it.  */
struct slot {
    uint32_t link; /* the first process that waits, or the next free slot */
    double times[];
};

struct walk {
    struct replay *replay;
    const struct sharing *sharings;
    struct meeting *meetings;
    struct runner *runners;
    size_t width, slot_size;
    uint64_t origin;
    /* The scenarios of each target, as a list.  */
    uint32_t first_of[REPLAY_MOST_TARGETS], *next_of;
    uint64_t balanced; /* a bit for each target */
    /* By pattern and scenario: what is added to the awaited time; -INFINITY if nobody waits.  */
    double *releases;
    struct vector slots;
    uint32_t free_slot;
    uint32_t *ready; /* a ring of processes */
    size_t first_ready, ready_count, process_count;
};

static double since_origin(const struct walk *walk, uint64_t time)
{
    return (double)(int64_t)(time - walk->origin);
}

static void make_ready(struct walk *walk, uint32_t process)
{
    size_t place = walk->first_ready + walk->ready_count++;
    walk->runners[process].is_blocked = false;
    walk->ready[place < walk->process_count ? place : place - walk->process_count] = process;
}

static struct slot *slot_at(const struct walk *walk, uint32_t index)
{
    return (void *)((char *)walk->slots.data + index * walk->slot_size);
}

static inline struct slot *open_meeting(struct walk *walk, struct meeting *meeting)
{
    if (meeting->slot != NO_INDEX)
        return slot_at(walk, meeting->slot);
    meeting->slot = walk->free_slot;
    if (meeting->slot == NO_INDEX) {
        meeting->slot = (uint32_t)walk->slots.count;
        vector_extend(&walk->slots, 1, walk->slot_size);
    } else {
        walk->free_slot = slot_at(walk, meeting->slot)->link;
    }
    struct slot *slot = slot_at(walk, meeting->slot);
    slot->link = NO_INDEX;
    for (size_t i = 0; i < walk->width; i++)
        slot->times[i] = -INFINITY;
    return slot;
}

/* INTO becomes the later of itself and FROM + OFFSET.  */
static inline void take_later(double *restrict into, const double *restrict from, double offset,
                              size_t width)
{
    for (size_t i = 0; i < width / BLOCK * BLOCK; i++) {
        double other = from[i] + offset;
        into[i] = into[i] > other ? into[i] : other;
    }
}

static inline void arrive(struct walk *walk, const struct runner *runner, const struct node *node,
                          uint64_t time)
{
    struct meeting *meeting = &walk->meetings[node->meeting];
    struct slot *slot = open_meeting(walk, meeting);
    take_later(slot->times, runner->shifts, since_origin(walk, time), walk->width);
    if (--meeting->arrivals)
        return;
    for (uint32_t waiter = slot->link; waiter != NO_INDEX;
         waiter = walk->runners[waiter].next_waiter)
        make_ready(walk, waiter);
}

/* The process goes on at the later of its own arrival and the awaited time.  */
static inline void take_awaited(double *restrict shifts, double waited,
                                const double *restrict times, double offset,
                                const double *restrict releases, size_t width)
{
    for (size_t i = 0; i < width / BLOCK * BLOCK; i++) {
        double own = shifts[i] - waited, awaited = times[i] + offset + releases[i];
        shifts[i] = own > awaited ? own : awaited;
    }
}

static void end_wait(struct walk *walk, struct runner *runner, const struct node *node)
{
    struct meeting *meeting = &walk->meetings[node->meeting];
    struct slot *slot = slot_at(walk, meeting->slot);
    take_awaited(runner->shifts, (double)(node->until - node->time), slot->times,
                 -since_origin(walk, node->until) - node->overshoot,
                 &walk->releases[(node->kind - (size_t)NODE_WAIT) * walk->width], walk->width);
    if (--meeting->waiters == 0) {
        slot->link = walk->free_slot;
        walk->free_slot = meeting->slot;
    }
}

static void plan_balance(const struct walk *walk, uint32_t process, unsigned target, double own)
{
    struct runner *runner = &walk->runners[process];
    const struct sharing *sharing = &walk->sharings[target];
    const struct share *share = &VECTOR_AT(&sharing->shares, struct share, runner->segment);
    if (own <= 0 && !(share->piece_count && sharing->takes[process]))
        return;
    double mean = share->ticks / sharing->takers, rate = own > 0 ? mean / own - 1 : 0;
    for (uint32_t i = walk->first_of[target]; i != NO_INDEX; i = walk->next_of[i]) {
        enum scenario_kind kind = walk->replay->scenarios[i].kind;
        bool may_grow = kind == SCENARIO_BALANCE || sharing->is_serial;
        if (kind == SCENARIO_SCALE)
            continue;
        if (own > 0) {
            runner->rates[i] = may_grow || own > mean ? rate : 0;
        } else if (may_grow) {
            const struct piece *first =
                &VECTOR_AT(&sharing->pieces, struct piece, share->first_piece);
            runner->gifts[runner->gift_count++] =
                (struct gift){i, first, first + share->piece_count, mean, 0};
        }
    }
}

static void begin_segment(const struct walk *walk, uint32_t process)
{
    struct runner *runner = &walk->runners[process];
    double ticks[REPLAY_MOST_TARGETS];
    struct segment_scan scan = {runner->nodes, runner->node, runner->work, runner->work_end};
    uint64_t found = segment_work(&scan, ticks);
    runner->gift_count = 0;
    for (uint64_t left = walk->balanced; left; left &= left - 1) {
        unsigned target = (unsigned)__builtin_ctzll(left);
        plan_balance(walk, process, target, found >> target & 1 ? ticks[target] : 0);
    }
}

/* Does the pieces that begin before TIME.  */
static void do_gifts(struct runner *runner, uint64_t time)
{
    for (struct gift *gift = runner->gifts; gift < runner->gifts + runner->gift_count; gift++) {
        if (gift->next == gift->end || gift->next->time >= time)
            continue;
        for (const struct piece *high = gift->end; gift->next < high;) {
            const struct piece *middle = gift->next + (high - gift->next) / 2;
            if (middle->time < time)
                gift->next = middle + 1;
            else
                high = middle;
        }
        double due = gift->next[-1].done * gift->ticks;
        runner->shifts[gift->scenario] += due - gift->given;
        gift->given = due;
    }
}

static void do_work(const struct walk *walk, struct runner *runner)
{
    const struct work *work = runner->work;
    for (; work != runner->work_end && work->node == runner->node; work++) {
        double ticks = work->ticks;
        for (uint32_t i = walk->first_of[work->target]; i != NO_INDEX; i = walk->next_of[i])
            runner->shifts[i] += runner->rates[i] * ticks;
    }
    runner->work = work;
}

static bool must_wait(struct walk *walk, uint32_t process, const struct node *node)
{
    struct meeting *meeting = &walk->meetings[node->meeting];
    if (!meeting->arrivals)
        return false;
    struct slot *slot = open_meeting(walk, meeting);
    walk->runners[process].next_waiter = slot->link;
    walk->runners[process].is_blocked = true;
    slot->link = process;
    return true;
}

static void take_turn(struct walk *walk, uint32_t process)
{
    struct runner *runner = &walk->runners[process];
    for (unsigned step = 0; step < TURN; step++, runner->node++) {
        struct node *node = &runner->nodes[runner->node];
        do_work(walk, runner);
        if (node->arrives) {
            if (runner->gift_count)
                do_gifts(runner, node->time);
            arrive(walk, runner, node, node->time);
            node->arrives = false;
        }
        if (runner->gift_count)
            do_gifts(runner, node->kind == NODE_CUT ? UINT64_MAX : node->until);
        if (node->kind >= NODE_WAIT) {
            if (must_wait(walk, process, node))
                return;
            end_wait(walk, runner, node);
        } else if (node->kind == NODE_ARRIVAL) {
            arrive(walk, runner, node, node->until);
        } else if (node->kind == NODE_END) {
            return;
        } else if (walk->balanced && node->kind != NODE_PAUSE) {
            runner->segment += node->kind == NODE_CUT;
            begin_segment(walk, process);
        }
    }
    make_ready(walk, process);
}

/* Wrong clocks or matches can make processes wait for each other.  The earliest of those waits
   then keeps its recorded length.  False if all are done.  */
static bool break_cycle(struct walk *walk)
{
    struct runner *first = NULL;
    for (struct runner *each = walk->runners; each < walk->runners + walk->process_count; each++)
        if (each->is_blocked &&
            (!first || each->nodes[each->node].until < first->nodes[first->node].until))
            first = each;
    if (!first)
        return false;
    uint32_t process = (uint32_t)(first - walk->runners);
    uint32_t *link = &open_meeting(walk, &walk->meetings[first->nodes[first->node].meeting])->link;
    while (*link != process)
        link = &walk->runners[*link].next_waiter;
    *link = first->next_waiter;
    first->node++;
    make_ready(walk, process);
    walk->replay->cycles++;
    return true;
}

static void list_scenarios(struct walk *walk)
{
    for (size_t target = 0; target < REPLAY_MOST_TARGETS; target++)
        walk->first_of[target] = NO_INDEX;
    for (unsigned i = 0; i < walk->replay->scenario_count; i++) {
        const struct scenario *scenario = &walk->replay->scenarios[i];
        for (uint32_t left = scenario->patterns; left; left &= left - 1)
            walk->releases[(size_t)__builtin_ctz(left) * walk->width + i] = -INFINITY;
        if (scenario->kind == SCENARIO_FREE)
            continue;
        walk->balanced |= (uint64_t)(scenario->kind != SCENARIO_SCALE) << scenario->target;
        walk->next_of[i] = walk->first_of[scenario->target];
        walk->first_of[scenario->target] = i;
    }
}

static void start_runner(struct walk *walk, const struct graph *graph, uint32_t process)
{
    const struct replay *replay = walk->replay;
    const struct vector *work = &graph->work[process];
    struct runner *runner = &walk->runners[process];
    *runner = (struct runner){
        .nodes = graph->nodes[process].data,
        .work = work->data,
        .work_end = work->count ? (const struct work *)work->data + work->count : work->data,
        .gifts = g_new(struct gift, replay->scenario_count),
        .shifts = g_new0(double, 2 * walk->width)};
    runner->rates = runner->shifts + walk->width;
    for (unsigned i = 0; i < replay->scenario_count; i++)
        if (replay->scenarios[i].kind == SCENARIO_SCALE)
            runner->rates[i] = replay->scenarios[i].factor - 1;
    make_ready(walk, process);
}

/* When PROCESS is done, from the start of its rank; 0 if that does not decide the run time.  A rank
   lasts as long as its busy threads, even if no record joins them.  */
static uint64_t end_of(const struct replay *replay, uint32_t process)
{
    const struct profile *profile = replay->profile;
    const struct core *core = &replay->cores.of[process];
    uint32_t rank = definitions_rank_of(profile->definitions, process);
    if (rank == process || !core->is_core || core->is_worker)
        return core->span;
    const struct lifetime *own = profile_lifetime(profile, process);
    const struct lifetime *first = profile_lifetime(profile, rank);
    if (core->useful - core->untraced <= (own->last - own->first) / 2)
        return 0;
    return MIN(own->last - MIN(own->last, first->work_begin), replay->cores.of[rank].span);
}

/* The run time is the longest that a rank takes.  */
static void sum_up(const struct walk *walk)
{
    struct replay *replay = walk->replay;
    g_autofree double *longest = g_new0(double, walk->width);
    for (uint32_t process = 0; process < walk->process_count; process++) {
        uint64_t ticks = end_of(replay, process);
        replay->run_ticks = MAX(replay->run_ticks, ticks);
        if (ticks)
            take_later(longest, walk->runners[process].shifts, (double)ticks, walk->width);
    }
    for (unsigned i = 0; i < replay->scenario_count; i++)
        replay->scenarios[i].saving = (double)replay->run_ticks - longest[i];
}

void walk_graph(struct graph *graph, const struct sharing *sharings, struct replay *replay)
{
    size_t width = (size_t)(replay->scenario_count + BLOCK - 1) / BLOCK * BLOCK;
    g_autofree struct runner *runners = g_new0(struct runner, graph->process_count);
    g_autofree uint32_t *next_of = g_new(uint32_t, width);
    g_autofree uint32_t *ready = g_new(uint32_t, graph->process_count);
    g_autofree double *releases = g_new0(double, (WAIT_IDLE + 1) * width);
    struct walk walk = {.replay = replay,
                        .sharings = sharings,
                        .meetings = graph->meetings.data,
                        .runners = runners,
                        .width = width,
                        .slot_size = sizeof(struct slot) + width * sizeof(double),
                        .origin = replay->profile->begin,
                        .next_of = next_of,
                        .releases = releases,
                        .slots.store = replay->waiting->store,
                        .free_slot = NO_INDEX,
                        .ready = ready,
                        .process_count = graph->process_count};
    list_scenarios(&walk);
    for (uint32_t process = 0; process < graph->process_count; process++)
        start_runner(&walk, graph, process);
    while (walk.ready_count || break_cycle(&walk)) {
        uint32_t process = ready[walk.first_ready];
        walk.first_ready = walk.first_ready + 1 < walk.process_count ? walk.first_ready + 1 : 0;
        walk.ready_count--;
        take_turn(&walk, process);
    }
    sum_up(&walk);
    for (uint32_t process = 0; process < graph->process_count; process++) {
        g_free(runners[process].gifts);
        g_free(runners[process].shifts);
    }
    vector_clear(&walk.slots);
}
