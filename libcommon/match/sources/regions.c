/* Parallel regions.  A worker is idle until the fork, and after the last until its rank ends.  If
   no barrier closes a region, its join waits for the workers.  Records of forks and teams are used
   where there are any, and else the calls.  */
#include "match/matching.h"
#include "match/recorder.h"
#include "match/sort.h"

/* On the first side, the key is the team, and the stamp is when the thread's part ends.  */
enum kind {
    FORKS,
    STARTS, /* once matched, "bytes" is the fork's place in its queue */
    RANK_ENDS,
    RETIRES,
    /* On the second side, the key is a place in the first.  */
    ENDS,
    JOINS
};

struct region {
    uint32_t arrival, place; /* its FORKS or STARTS */
    uint32_t row;            /* of the call that stands for it; NO_INDEX if records do */
    uint64_t end;            /* of the thread's own part; 0 until then */
    bool is_forked, in_team, has_barrier;
};

struct state {
    struct vector regions; /* a stack */
    uint32_t places;
    bool is_worker;
    uint64_t idle_since;
};

static struct channel channel_on(uint16_t side)
{
    return (struct channel){0, NO_INDEX, SOURCE_REGIONS, 0, side};
}

static struct region *top_region(const struct state *state)
{
    return state->regions.count
               ? &VECTOR_AT(&state->regions, struct region, state->regions.count - 1)
               : NULL;
}

static bool begin(G_GNUC_UNUSED void *data, struct recorder *recorder)
{
    return recorder->match->traits.has_threads;
}

static bool watches(G_GNUC_UNUSED void *data, struct recorder *recorder, uint32_t row)
{
    enum construct construct = recorder_construct(recorder, row);
    return construct == CONSTRUCT_FORK || construct == CONSTRUCT_PARALLEL ||
           construct == CONSTRUCT_BARRIER;
}

static void open_region(struct state *state, struct recorder *recorder, bool forks, uint32_t row,
                        uint64_t time)
{
    struct arrival arrival = {time, time, .key = NO_INDEX, .call = NO_INDEX, .kind = FORKS};
    if (!forks) {
        arrival.kind = STARTS;
        arrival.flags = ARRIVAL_WAITS;
        arrival.pattern = WAIT_IDLE;
        arrival.call = recorder_add_call(recorder, NO_INDEX, state->idle_since, time);
        state->is_worker = true;
    }
    *VECTOR_ADD(&state->regions, struct region) = (struct region){
        recorder_add(recorder, channel_on(0), arrival), state->places++, row, .is_forked = forks};
}

/* ROW is where a join would wait.  */
static void close_region(struct state *state, struct recorder *recorder, uint32_t row,
                         uint64_t time)
{
    struct region region = *top_region(state);
    state->regions.count--;
    recorder_arrival(recorder, region.arrival)->stamp = time;
    struct arrival arrival = {
        time, time, .key = region.place, .call = NO_INDEX, ARRIVAL_AWAITED, .kind = ENDS};
    if (!region.is_forked)
        state->idle_since = time;
    if (region.has_barrier || (region.is_forked && !region.end))
        return;
    if (region.is_forked) {
        arrival.kind = JOINS;
        arrival.flags = ARRIVAL_WAITS;
        arrival.pattern = row == NO_INDEX ? WAIT_IDLE : WAIT_JOIN;
        arrival.call = recorder_add_call(recorder, row, region.end, time);
    }
    recorder_add(recorder, channel_on(1), arrival);
}

static void enter(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    struct region *top = top_region(state);
    const struct track *track = recorder->track;
    enum construct construct = recorder_construct(recorder, row);
    uint32_t parent = track->rows[row].parent;
    if (construct == CONSTRUCT_BARRIER) {
        if (top)
            top->has_barrier = true;
        return;
    }
    if (top && (top->row == NO_INDEX || (top->row == parent && construct == CONSTRUCT_PARALLEL &&
                                         recorder_construct(recorder, parent) == CONSTRUCT_FORK)))
        return;
    bool is_outermost =
        parent == NO_INDEX || recorder_construct(recorder, parent) == CONSTRUCT_THREAD_ROOT;
    bool starts = construct == CONSTRUCT_PARALLEL && is_outermost &&
                  track->definitions->processes[track->process].kind == PROCESS_THREAD;
    open_region(state, recorder, !starts, row, time);
}

static void leave(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    struct region *top = top_region(state);
    if (top && top->row == row)
        close_region(state, recorder, row, time);
    else if (top && recorder_construct(recorder, row) == CONSTRUCT_PARALLEL && !top->in_team)
        top->end = time;
}

static void take_operation(void *data, struct recorder *recorder, const struct operation *operation)
{
    struct state *state = data;
    struct region *top = top_region(state);
    bool awaits_team = top && top->is_forked && !top->in_team && !top->end;
    if (operation->kind == OPERATION_FORK) {
        open_region(state, recorder, true, NO_INDEX, operation->begin);
    } else if (operation->kind == OPERATION_TEAM_BEGIN) {
        const struct track *track = recorder->track;
        if (!awaits_team && track->definitions->processes[track->process].kind != PROCESS_THREAD)
            return;
        if (!awaits_team)
            open_region(state, recorder, false, NO_INDEX, operation->begin);
        top_region(state)->in_team = true;
        recorder_arrival(recorder, top_region(state)->arrival)->key = operation->communicator;
    } else if (operation->kind == OPERATION_TEAM_END && top && top->is_forked) {
        top->in_team = false;
        top->end = operation->begin;
    } else if (top && top->row == NO_INDEX &&
               top->is_forked == (operation->kind == OPERATION_JOIN)) {
        close_region(state, recorder, operation->row, operation->begin);
    }
}

static void finish(void *data, struct recorder *recorder)
{
    struct state *state = data;
    const struct track *track = recorder->track;
    struct arrival last = {track->span.to, track->span.to, .call = NO_INDEX, .kind = RANK_ENDS};
    while (state->regions.count)
        close_region(state, recorder, NO_INDEX, MAX(track->span.to, top_region(state)->end));
    if (state->is_worker) {
        last.kind = RETIRES;
        last.flags = ARRIVAL_WAITS;
        last.pattern = WAIT_IDLE;
        last.call = recorder_add_retirement(recorder, state->idle_since);
    }
    if (state->is_worker ||
        (state->places && track->definitions->processes[track->process].kind == PROCESS_RANK))
        recorder_add(recorder, channel_on(0), last);
    vector_clear(&state->regions);
}

struct turn {
    uint64_t time;
    struct party party;
    uint32_t place;
};

static inline bool turn_precedes(const void *a, const void *b)
{
    return ((const struct turn *)a)->time < ((const struct turn *)b)->time;
}

/* No more forks than this are searched for a worker's, which keeps the time linear.  */
enum {
    MOST_SEARCHED = 64
};

/* The latest of the first COUNT FORKS that is open at the START, if possible of its team.  */
static const struct turn *open_fork(const struct turn *forks, size_t count, struct party start)
{
    const struct turn *found = NULL;
    for (size_t i = count; i-- > count - MIN(count, MOST_SEARCHED);) {
        const struct arrival *fork = forks[i].party.arrival;
        if (fork->stamp < start.arrival->time || forks[i].party.process == start.process)
            continue;
        if (fork->key == start.arrival->key)
            return &forks[i];
        found = found ? found : &forks[i];
    }
    return found;
}

static void answer_worker(const struct queue *queue, const struct vector *list, struct moment end)
{
    const struct turn *forks = list->data;
    size_t seen = 0;
    for (struct arrival *arrival = queue->arrivals; arrival < queue->arrivals + queue->count;
         arrival++) {
        if (arrival->kind == RETIRES)
            arrival_answer(arrival, end.process, end.time);
        if (arrival->kind != STARTS)
            continue;
        while (seen < list->count && forks[seen].time <= arrival->time)
            seen++;
        const struct turn *fork = open_fork(forks, seen, (struct party){arrival, queue->process});
        /* Where only calls show a fork, a worker may be in the region first.  */
        if ((!fork || fork->party.arrival->stamp == arrival->time) && seen < list->count &&
            forks[seen].time < arrival->stamp && forks[seen].party.process != queue->process)
            fork = &forks[seen];
        if (fork) {
            arrival_answer(arrival, fork->party.process, MIN(fork->time, arrival->time));
            arrival->bytes = fork->place;
        }
    }
}

/* Gives the joins and ends in QUEUE the key of their fork.  OWN is the same process's first side.
 */
static void name_forks(const struct queue *queue, const struct queue *own)
{
    for (struct arrival *arrival = queue->arrivals; arrival < queue->arrivals + queue->count;
         arrival++) {
        const struct arrival *start = &own->arrivals[arrival->key];
        if (arrival->kind == JOINS)
            arrival->key = idmap_pair(queue->process, (uint32_t)arrival->key);
        else
            arrival->key = start->flags & ARRIVAL_MATCHED ? idmap_pair(start->cause, start->bytes)
                                                          : UINT64_MAX;
    }
}

static void match(struct matching *matching, const struct queue *queues, size_t count)
{
    struct vector forks = {.store = matching->match->store};
    struct moment end = {0, NO_INDEX};
    size_t first_side = 0;
    for (; first_side < count && queues[first_side].channel.side == 0; first_side++) {
        const struct queue *queue = &queues[first_side];
        for (uint32_t i = 0; i < queue->count; i++) {
            struct arrival *arrival = &queue->arrivals[i];
            if (arrival->kind == FORKS)
                *VECTOR_ADD(&forks, struct turn) =
                    (struct turn){arrival->time, {arrival, queue->process}, i};
            else if (arrival->kind == RANK_ENDS)
                end = (struct moment){arrival->time, queue->process};
        }
    }
    vector_sort(&forks, sizeof(struct turn), turn_precedes);
    for (size_t i = 0; i < first_side; i++)
        answer_worker(&queues[i], &forks, end);
    vector_clear(&forks);

    for (size_t i = first_side, own = 0; i < count; i++) {
        while (queues[own].process != queues[i].process)
            own++;
        name_forks(&queues[i], &queues[own]);
    }
    match_by_key(matching, queues + first_side, count - first_side);
}

const struct source region_source = {
    .state_size = sizeof(struct state),
    .operations = 1U << OPERATION_FORK | 1U << OPERATION_JOIN | 1U << OPERATION_TEAM_BEGIN |
                  1U << OPERATION_TEAM_END,
    .begin = begin,
    .watches = watches,
    .enter = enter,
    .leave = leave,
    .operation = take_operation,
    .finish = finish,
    .match = match,
};
