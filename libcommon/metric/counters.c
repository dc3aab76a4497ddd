/* A sample may stand before or after the enter or leave that it belongs to.  So the enters and
   leaves of one time stamp wait until time moves on, and are then settled with its samples.  */

#include "metric/counters.h"

#include "metric/keyed.h"
#include "metric/series.h"

/* With a clock that stands still, waiting any longer would let memory grow with the events.  */
enum {
    MOST_WAITING = 1 << 16
};
enum {
    SKIPPED_AT_ONCE = 16
};

struct watched {
    struct series series;
    uint32_t innermost; /* its latest mark, or NO_INDEX */
    bool sampled;       /* at this time stamp... */
    size_t position;    /* ...after so many waiting events */
};

/* A counter's state at the enter of a call that is still open.  */
struct mark {
    uint32_t row, watched;
    uint32_t outer; /* the previous mark of that counter, or NO_INDEX */
    uint64_t time, inner_ticks;
    double growth, inner_growth;
};

struct waiting {
    uint32_t row, kind;
};

struct state {
    struct keyed_rows watched, counted;
    uint32_t *sampled; /* the accumulating ones among the watched, at this time stamp */
    size_t sampled_count;
    struct mark *marks; /* a stack */
    size_t mark_count, mark_capacity;
    struct waiting *waiting;
    size_t waiting_count, waiting_capacity, settled;
    uint64_t now;
};

static struct watched *watched_at(const struct state *state, uint32_t index)
{
    return &g_array_index(state->watched.rows, struct watched, index);
}

static void mark_enter(struct state *state, uint32_t row)
{
    if (state->mark_count + state->sampled_count > state->mark_capacity) {
        state->mark_capacity = 2 * (state->mark_count + state->sampled_count);
        state->marks = g_renew(struct mark, state->marks, state->mark_capacity);
    }
    for (size_t i = 0; i < state->sampled_count; i++) {
        struct watched *watched = watched_at(state, state->sampled[i]);
        state->marks[state->mark_count] = (struct mark){
            row, state->sampled[i], watched->innermost, state->now, 0, watched->series.row.growth,
            0};
        watched->innermost = (uint32_t)state->mark_count++;
    }
}

static void close_mark(struct state *state, const struct mark *mark)
{
    struct watched *watched = watched_at(state, mark->watched);
    /* A call that was not measured passes on what was measured within it.  */
    uint64_t ticks = mark->inner_ticks;
    double growth = mark->inner_growth;
    if (watched->sampled) {
        uint32_t counter = watched->series.row.counter;
        struct counted_row *row =
            keyed_rows_get(&state->counted, idmap_pair(mark->row, counter), sizeof *row);
        ticks = state->now - mark->time;
        growth = watched->series.row.growth - mark->growth;
        row->row = mark->row;
        row->counter = counter;
        row->inclusive_ticks += ticks;
        row->exclusive_ticks += ticks - mark->inner_ticks;
        row->inclusive += growth;
        row->exclusive += growth - mark->inner_growth;
    }
    watched->innermost = mark->outer;
    if (mark->outer != NO_INDEX) {
        state->marks[mark->outer].inner_ticks += ticks;
        state->marks[mark->outer].inner_growth += growth;
    }
}

static uint32_t innermost_marked_row(const struct state *state)
{
    return state->mark_count ? state->marks[state->mark_count - 1].row : NO_INDEX;
}

static void settle_up_to(struct state *state, size_t end)
{
    for (; state->settled < end; state->settled++) {
        const struct waiting *event = &state->waiting[state->settled];
        if (event->kind != EVENT_LEAVE)
            mark_enter(state, event->row);
        while (event->kind == EVENT_LEAVE && innermost_marked_row(state) == event->row)
            close_mark(state, &state->marks[--state->mark_count]);
    }
}

static void settle_all(struct state *state)
{
    settle_up_to(state, state->waiting_count);
    state->waiting_count = state->settled = 0;
    for (size_t i = 0; i < state->sampled_count; i++)
        watched_at(state, state->sampled[i])->position = 0;
}

static void end_time_stamp(struct state *state)
{
    settle_all(state);
    for (size_t i = 0; i < state->sampled_count; i++)
        watched_at(state, state->sampled[i])->sampled = false;
    state->sampled_count = 0;
}

static void make_room(struct state *state, size_t events)
{
    if (state->waiting_count > MOST_WAITING)
        settle_all(state);
    if (state->waiting_count + events > state->waiting_capacity) {
        state->waiting_capacity = 2 * (state->waiting_count + events);
        state->waiting = g_renew(struct waiting, state->waiting, state->waiting_capacity);
    }
}

static struct watched *watch(struct state *state, const struct track *track, uint32_t counter)
{
    struct watched *watched = keyed_rows_get(&state->watched, counter, sizeof *watched);
    if (!watched->series.definition) {
        watched->series.definition = &track->definitions->counters[counter];
        watched->series.row.counter = counter;
        watched->innermost = NO_INDEX;
        state->sampled = g_renew(uint32_t, state->sampled, state->watched.rows->len);
    }
    return watched;
}

static void add_sample(struct state *state, const struct track *track, const struct sample *sample)
{
    struct watched *watched = watch(state, track, sample->counter);
    if (watched->sampled) {
        /* The earlier sample of this time stamp serves what came before it, and leaves after it. */
        size_t end = watched->position;
        while (end < state->waiting_count && state->waiting[end].kind == EVENT_LEAVE)
            end++;
        settle_up_to(state, end);
    } else if (watched->series.definition->accumulates) {
        state->sampled[state->sampled_count++] = (uint32_t)(watched - watched_at(state, 0));
        watched->sampled = true;
    }
    watched->position = state->waiting_count;
    series_add(&watched->series, sample, state->now);
}

/* Whether none of the next SKIPPED_AT_ONCE events is a sample or refers to MARKED_ROW.  It may deny
   that wrongly.  An event is compared as one vector, of which only some lanes count.  */
static bool are_idle(const struct event *events, uint32_t marked_row)
{
    typedef int16_t lanes __attribute__((vector_size(sizeof *events)));
    typedef uint32_t words __attribute__((vector_size(sizeof *events)));
    /* Copying the pattern from a struct event on the stack would stall the CPU.  */
    G_STATIC_ASSERT(offsetof(struct event, ref) == 8 && offsetof(struct event, kind) == 12);
    const lanes pattern =
        (lanes)(words){0, 0, marked_row} | (lanes){0, 0, 0, 0, 0, 0, EVENT_SAMPLE};
    lanes equal = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < SKIPPED_AT_ONCE; i++) {
        lanes event;
        memcpy(&event, &events[i], sizeof event);
        equal |= event == pattern;
    }
    struct event found;
    memcpy(&found, &equal, sizeof found);
    return !found.kind && found.ref != UINT32_MAX;
}

/* Skips the time stamps that have no sample and close no marked call, which are usually most.
   Returns the first event of the next that may, or of the last.  */
static const struct event *skip_idle(const struct event *event, const struct event *end,
                                     uint32_t marked_row)
{
    const struct event *first = event;
    while (end - event > SKIPPED_AT_ONCE && are_idle(event, marked_row))
        event += SKIPPED_AT_ONCE;
    while (event < end - 1 && event->kind != EVENT_SAMPLE && event->ref != marked_row)
        event++;
    while (event > first && event[-1].time == event->time)
        event--;
    return event;
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    if (!track->definitions->counter_count)
        return;
    const struct event *end = slice->events + slice->event_count;
    make_room(state, slice->event_count);
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->time != state->now) {
            end_time_stamp(state);
            /* Many tracers sample at every call.  */
            if (event->kind != EVENT_SAMPLE && end - event > 1 && event[1].kind != EVENT_SAMPLE)
                event = skip_idle(event, end, innermost_marked_row(state));
            state->now = event->time;
        }
        if (event->kind <= EVENT_RESUME)
            state->waiting[state->waiting_count++] = (struct waiting){event->ref, event->kind};
        else if (event->kind == EVENT_SAMPLE)
            add_sample(state, track, &slice->samples[event->ref]);
    }
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    (void)track;
    struct state *state = data;
    end_time_stamp(state);
    g_autoptr(GArray) watched = keyed_rows_take_array(&state->watched, sizeof(struct watched));
    struct counter_row *counters = g_new(struct counter_row, watched->len);
    for (guint i = 0; i < watched->len; i++)
        counters[i] = series_finish(&g_array_index(watched, struct watched, i).series);
    results[TABLE_COUNTERS] = (struct rows){counters, watched->len};
    results[TABLE_COUNTED] = keyed_rows_take(&state->counted);
    g_free(state->sampled);
    g_free(state->marks);
    g_free(state->waiting);
}

const struct collector counter_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {[TABLE_COUNTERS] = sizeof(struct counter_row),
                  [TABLE_COUNTED] = sizeof(struct counted_row)},
    .consume = consume,
    .finish = finish,
};
