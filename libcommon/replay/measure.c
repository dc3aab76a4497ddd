/* A scan of the calls that measures each target between the nodes of the graph.  */
#include "match/transfer.h"
#include "replay/graph.h"

/* The targets in which a process is after it enters a row, and after it leaves it.  */
struct row_masks {
    uint64_t of[2];
    uint64_t before;
};

struct settings {
    struct graph *graph;
    const struct clocks *clocks;
    struct vector *masks; /* struct row_masks, by process: for outside calls, then by row */
};

struct state {
    const struct clocks *clocks;
    uint32_t process;
    bool is_rank;
    const struct vector *masks;
    const struct node *nodes, *node; /* the next one; NULL after the last */
    struct vector *work;
    uint64_t node_time; /* by the process's own clock, as is the next */
    uint64_t since;     /* what came before is measured, or is a wait */
    uint64_t last;      /* event */
    uint64_t mask, touched;
    uint64_t ticks[REPLAY_MOST_TARGETS];
};

static uint64_t recorded(const struct state *state, uint64_t time)
{
    return clocks_are_corrected(state->clocks) && time && time < UINT64_MAX
               ? clocks_recorded(state->clocks, state->process, time)
               : time;
}

static void begin(void *data, const struct track *track, const void *given)
{
    const struct settings *settings = given;
    struct state *state = data;
    state->clocks = settings->clocks;
    state->process = track->process;
    state->masks = &settings->masks[track->process];
    state->node = state->nodes = settings->graph->nodes[track->process].data;
    state->work = &settings->graph->work[track->process];
    /* Most stretches of work have a target or two.  */
    vector_reserve(state->work, settings->graph->nodes[track->process].count + 1,
                   sizeof(struct work));
    /* A rank works from its first node to its last, and a thread from event to event.  */
    state->is_rank = track->definitions->processes[track->process].kind == PROCESS_RANK;
    if (state->is_rank)
        state->mask = VECTOR_AT(state->masks, struct row_masks, 0).of[0];
}

static inline void charge(struct state *state, uint64_t time)
{
    if (time <= state->since)
        return;
    for (uint64_t left = state->mask & ~TARGET_GAP; left; left &= left - 1)
        state->ticks[__builtin_ctzll(left)] += time - state->since;
    state->touched |= state->mask & ~TARGET_GAP;
    state->since = time;
}

G_ALWAYS_INLINE static inline void pass_node(struct state *state)
{
    const struct node *node = state->node;
    charge(state, state->node_time);
    for (; state->touched; state->touched &= state->touched - 1) {
        unsigned target = (unsigned)__builtin_ctzll(state->touched);
        *VECTOR_ADD(state->work, struct work) =
            (struct work){(uint32_t)(node - state->nodes), target, (float)state->ticks[target]};
        state->ticks[target] = 0;
    }
    if (node->kind >= NODE_BEGIN)
        state->since = MAX(state->since, recorded(state, node->until));
    state->node = node->kind == NODE_END ? NULL : node + 1;
    state->node_time = state->node ? recorded(state, state->node->time) : UINT64_MAX;
}

G_ALWAYS_INLINE static inline void change_mask(struct state *state, uint64_t time, uint64_t mask)
{
    while (state->node_time <= time && state->node)
        pass_node(state);
    charge(state, time);
    state->mask = mask;
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    const struct row_masks *masks = state->masks->data;
    /* The files may have changed since the first scan.  */
    if (track->row_count >= state->masks->count)
        return;
    const struct event *end = slice->events + slice->event_count;
    state->last = end[-1].time;
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind > EVENT_RESUME)
            continue;
        uint64_t mask = masks[(size_t)event->ref + 1].of[event->kind == EVENT_LEAVE];
        if (state->mask & TARGET_GAP && event->kind != EVENT_LEAVE)
            state->mask |= masks[event->ref + 1].before;
        else if (mask == state->mask && !(mask & TARGET_GAP))
            continue;
        change_mask(state, event->time, mask);
    }
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    (void)track, (void)results;
    struct state *state = data;
    if (!state->is_rank)
        change_mask(state, state->last, 0);
    while (state->node && (state->mask || state->touched))
        pass_node(state);
}

static const struct collector work_collector = {
    .state_size = sizeof(struct state),
    .begin = begin,
    .consume = consume,
    .finish = finish,
};

/* Of the call ROW of PROCESS, or with NO_INDEX of its time outside calls.  */
static uint64_t mask_of(const struct replay *replay, uint32_t process, uint32_t row)
{
    const struct profile *profile = replay->profile;
    const struct core *core = &replay->cores.of[process];
    if (row == NO_INDEX)
        return core->untraced && !core->is_worker ? replay->targets.masks[profile->path_count] : 0;
    const struct call_row *call = (const struct call_row *)profile->calls.of[process].data + row;
    bool is_root =
        profile->definitions->functions[call->function].construct == CONSTRUCT_THREAD_ROOT;
    return is_root && core->is_worker ? 0 : replay->targets.masks[call->path];
}

static void list_masks(const struct replay *replay, uint32_t process, struct vector *masks)
{
    const struct call_row *rows = replay->profile->calls.of[process].data;
    *VECTOR_ADD(masks, struct row_masks) =
        (struct row_masks){.of = {mask_of(replay, process, NO_INDEX)}};
    for (uint32_t row = 0; row < replay->profile->calls.of[process].count; row++)
        *VECTOR_ADD(masks, struct row_masks) = (struct row_masks){
            {mask_of(replay, process, row), mask_of(replay, process, rows[row].parent)},
            replay->targets.before[rows[row].path]};
}

bool graph_measure(struct graph *graph, const struct replay *replay, struct trace *trace,
                   const struct scan_options *options, GError **error)
{
    uint32_t count = graph->process_count;
    struct settings settings = {graph, &replay->waiting->clocks,
                                vectors_new(replay->waiting->store, count)};
    for (uint32_t process = 0; process < count && ranks_is_root(options->ranks); process++)
        list_masks(replay, process, &settings.masks[process]);
    const unsigned *readers = replay->profile->readers;
    transfer_vectors(options->ranks, settings.masks, count, sizeof(struct row_masks), readers);
    transfer_vectors(options->ranks, graph->nodes, count, sizeof(struct node), readers);

    struct collection collection = {.collector = &work_collector, .settings = &settings};
    struct scan_options again = *options;
    struct scan_result result;
    again.calls_only = true;
    bool read = scan_events(trace, &again, &collection, 1, &result, error);
    scan_result_clear(&result);
    collection_clear(&collection);
    vectors_free(settings.masks, count);
    if (read) {
        transfer_vectors(options->ranks, graph->nodes, count, sizeof(struct node), NULL);
        transfer_vectors(options->ranks, graph->work, count, sizeof(struct work), NULL);
    }
    return read;
}
