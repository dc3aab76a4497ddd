/* A loop lies in a call that is itself rare, or else that call would be the step of an outer loop.
   So only the first few calls of each path list what they call, and a list is searched when its
   call ends.  */
#include "phases/outline.h"

#include "phases/loops.h"
#include "util/idmap.h"

enum {
    LISTING_CALLS = 3,
    /* A longer list loses its most frequent symbols, which belong to inner loops.  */
    LONGEST_LIST = 1 << 17,
    /* A symbol with this many calls marks a loop, so that more frequent ones can go.  */
    ESTABLISHED_CALLS = 64,
    MOST_SYMBOLS = 4096,
    /* No main loop lies deeper, and a deep recursion would need a list for each level.  */
    MOST_FRAMES = 1024,
};

/* An open call that lists its calls.  */
struct frame {
    GArray *calls;          /* struct listed_call */
    GArray *symbols;        /* struct symbol */
    struct idmap symbol_of; /* by row and partner */
    struct idmap dropped;   /* the symbols that are no longer listed */
    guint limit;
    struct listed_call current;
    uint32_t partner; /* of the current call; 0 if it has none */
};

struct state {
    GArray *frames; /* struct frame; the first stands for the process itself */
    GArray *calls;  /* uint32_t, by row */
    GArray *loops;
    uint32_t depth;
    bool started, finalised;
    uint64_t begin, end;
};

static void push_frame(struct state *state, uint64_t time)
{
    struct frame frame = {.calls = g_array_new(FALSE, FALSE, sizeof(struct listed_call)),
                          .symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol)),
                          .limit = LONGEST_LIST,
                          .current.leave = time};
    g_array_append_val(state->frames, frame);
}

static struct frame *top_frame(const struct state *state)
{
    return &g_array_index(state->frames, struct frame, state->frames->len - 1);
}

static void pop_frame(struct state *state, uint64_t time)
{
    struct frame *frame = top_frame(state);
    struct sequence sequence = {(const void *)frame->calls->data, frame->calls->len,
                                (const void *)frame->symbols->data, frame->symbols->len};
    loops_add(state->loops, &sequence, (state->finalised ? state->end : time) - state->begin);
    g_array_unref(frame->calls);
    g_array_unref(frame->symbols);
    idmap_clear(&frame->symbol_of);
    idmap_clear(&frame->dropped);
    g_array_set_size(state->frames, state->frames->len - 1);
}

static uint32_t symbol_of(struct frame *frame, const struct track *track, uint32_t row)
{
    uint64_t key = idmap_pair(row, frame->partner);
    uint32_t index = idmap_get(&frame->symbol_of, key);
    if (index != NO_INDEX || frame->symbols->len == MOST_SYMBOLS)
        return index;
    const struct function *function = &track->definitions->functions[track->rows[row].function];
    struct symbol symbol = {row, loops_occasional_by_name(function->name),
                            track->rows[row].role == ROLE_WORK, track->rows[row].role == ROLE_MPI};
    idmap_set(&frame->symbol_of, key, frame->symbols->len);
    g_array_append_val(frame->symbols, symbol);
    return frame->symbols->len - 1;
}

static int compare_counts(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* The most calls that a symbol may have, so that half of the list is freed if that is possible.  */
static uint32_t most_calls_kept(const struct frame *frame, const uint32_t *counts)
{
    guint count = frame->symbols->len;
    g_autofree uint32_t *sorted = g_memdup2(counts, count * sizeof *counts);
    qsort(sorted, count, sizeof *sorted, compare_counts);
    uint32_t kept = 0, most = 0;
    for (guint i = 0; i < count; i++) {
        kept += sorted[i];
        if (kept > frame->limit / 2 && most >= ESTABLISHED_CALLS && sorted[i] > most + most / 2)
            break;
        most = sorted[i];
    }
    return most;
}

static void thin_out(struct frame *frame)
{
    struct listed_call *calls = &g_array_index(frame->calls, struct listed_call, 0);
    g_autofree uint32_t *counts = g_new0(uint32_t, frame->symbols->len);
    for (guint i = 0; i < frame->calls->len; i++)
        counts[calls[i].symbol]++;
    uint32_t most = most_calls_kept(frame, counts);
    guint kept = 0;
    for (guint i = 0; i < frame->calls->len; i++)
        if (counts[calls[i].symbol] <= most)
            calls[kept++] = calls[i];
    for (guint symbol = 0; symbol < frame->symbols->len; symbol++)
        if (counts[symbol] > most)
            idmap_set(&frame->dropped, symbol, 0);
    g_array_set_size(frame->calls, kept);
    frame->limit = MAX(frame->limit, 2 * kept);
}

static void leave_call(struct state *state, const struct track *track, const struct event *event)
{
    struct frame *frame = top_frame(state);
    const struct track_row *row = &track->rows[event->ref];
    frame->current.leave = event->time;
    if (track->definitions->functions[row->function].milestone == MILESTONE_INIT &&
        !state->finalised) {
        state->begin = event->time;
        g_array_set_size(state->loops, 0);
        for (guint i = 0; i < state->frames->len; i++)
            g_array_set_size(g_array_index(state->frames, struct frame, i).calls, 0);
    }
    if (row->role == ROLE_STARTUP || row->role == ROLE_TRACER || state->finalised)
        return;
    frame->current.symbol = symbol_of(frame, track, event->ref);
    if (frame->current.symbol == NO_INDEX ||
        idmap_get(&frame->dropped, frame->current.symbol) != NO_INDEX)
        return;
    g_array_append_val(frame->calls, frame->current);
    if (frame->calls->len >= frame->limit)
        thin_out(frame);
}

static void enter_call(struct state *state, const struct track *track, const struct event *event,
                       uint32_t ordinal)
{
    struct frame *frame = top_frame(state);
    const struct track_row *row = &track->rows[event->ref];
    frame->current = (struct listed_call){
        .after = frame->current.leave, .enter = event->time, .ordinal = ordinal};
    frame->partner = 0;
    if (track->definitions->functions[row->function].milestone == MILESTONE_FINALIZE &&
        !state->finalised) {
        state->finalised = true;
        state->end = event->time;
    }
    if (ordinal < LISTING_CALLS && row->role == ROLE_WORK && state->frames->len < MOST_FRAMES)
        push_frame(state, event->time);
}

/* Where only MPI was traced, partners tell the calls of a halo exchange apart.  */
static void note_partner(struct frame *frame, const struct operation *operation)
{
    if (frame->partner || operation->kind > OPERATION_COLLECTIVE)
        return;
    if (operation->kind == OPERATION_SEND)
        frame->partner = (operation->communicator << 20 ^ operation->peer) + 1;
    else if (operation->kind == OPERATION_COLLECTIVE)
        frame->partner = operation->communicator + 1;
}

static void begin(void *data, const struct track *track, const void *settings)
{
    (void)track, (void)settings;
    *(struct state *)data =
        (struct state){.frames = g_array_new(FALSE, FALSE, sizeof(struct frame)),
                       .calls = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
                       .loops = loops_new()};
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    if (!state->started) {
        state->started = true;
        state->begin = slice->events[0].time;
        push_frame(state, state->begin);
    }
    g_array_set_size(state->calls, track->row_count);
    uint32_t *calls = (uint32_t *)(void *)state->calls->data;
    for (const struct event *event = slice->events; event < slice->events + slice->event_count;
         event++) {
        if (event->kind == EVENT_LEAVE) {
            if (state->depth < state->frames->len)
                pop_frame(state, event->time);
            if (state->depth-- == state->frames->len)
                leave_call(state, track, event);
        } else if (event->kind <= EVENT_RESUME) {
            uint32_t ordinal = calls[event->ref]++;
            if (++state->depth == state->frames->len)
                enter_call(state, track, event, ordinal);
        } else if (event->kind == EVENT_OPERATION && state->depth == state->frames->len) {
            note_partner(top_frame(state), &slice->operations[event->ref]);
        }
    }
    if (!state->finalised)
        state->end = slice->events[slice->event_count - 1].time;
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    struct state *state = data;
    while (state->frames->len)
        pop_frame(state, state->end);
    loops_choose(state->loops, track, (const void *)state->calls->data, state->begin, state->end,
                 results);
    g_array_unref(state->frames);
    g_array_unref(state->calls);
    g_array_unref(state->loops);
}

const struct collector outline_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {sizeof(struct outline_loop), sizeof(struct outline_cut)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};
