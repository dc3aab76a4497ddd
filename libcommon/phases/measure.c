#include "phases/measure.h"

#include <string.h>

#include "phases/landmarks.h"
#include "phases/variation.h"
#include "util/idmap.h"

/* A function with less of an iteration than this explains nothing about it.  */
#define CELL_SHARE 0.01

/* A row's time since the last cut or bin.  Slot 0 is for the time outside any call.  */
struct slot {
    uint64_t ticks;
    uint32_t caller;  /* a slot */
    uint8_t activity; /* ACTIVITIES for time that does not count */
    bool is_watched, is_milestone;
};

/* The rest of what is known of a slot.  */
struct slot_detail {
    uint32_t function;
    uint32_t work; /* in "works", or NO_INDEX if it causes nothing, as waiting does */
};

struct state {
    const struct phase_search *search;
    struct landmark_watch *watch;
    GArray *slots, *details, *works;
    GArray *part_ticks;                    /* uint64_t, by slot and then part */
    struct idmap work_of;                  /* by function */
    GArray *touched_slots, *touched_works; /* uint32_t */
    uint32_t touched_count, touched_work_count;
    GArray *cells; /* of the current loop */

    bool ignored, idles_outside_calls, started, finalised;
    uint32_t top, segment, part, bin;
    uint64_t last, next_edge;
    uint32_t forks, forking_slot; /* how many are open, and where the outermost began */
    bool in_runtime;              /* that slot's time is that of a fork or join, and no work */
    bool follows_fork;            /* "last" is of such a record; the last call's time is below */
    uint64_t last_call;
    struct segment_row *segments;
    struct bins_row *bins;
    struct trend_row *trends;
};

static void add_slot(struct state *state, struct slot slot, uint32_t function, bool causes)
{
    struct slot_detail detail = {function,
                                 causes ? idmap_get(&state->work_of, function) : NO_INDEX};
    if (causes && detail.work == NO_INDEX) {
        struct work work = {.function = function};
        detail.work = state->works->len;
        idmap_set(&state->work_of, function, detail.work);
        g_array_append_val(state->works, work);
    }
    g_array_append_val(state->slots, slot);
    g_array_append_val(state->details, detail);
    g_array_set_size(state->touched_slots, state->slots->len + 1);
    g_array_set_size(state->touched_works, state->works->len);
    g_array_set_size(state->part_ticks, state->slots->len * search_part_count(state->search));
}

static uint8_t activity_of(enum role role)
{
    static const uint8_t activities[ROLE_COUNT] = {
        [ROLE_WORK] = ACTIVITY_WORK,     [ROLE_MPI] = ACTIVITY_MPI,
        [ROLE_POLLING] = ACTIVITY_MPI,   [ROLE_THREAD_WAIT] = ACTIVITY_OTHER,
        [ROLE_TRACER] = ACTIVITY_OTHER,  [ROLE_STARTUP] = ACTIVITIES,
        [ROLE_RUNTIME] = ACTIVITY_OTHER, [ROLE_DEVICE_WAIT] = ACTIVITY_DEVICE,
        [ROLE_IDLE] = ACTIVITIES};
    return activities[role];
}

static void add_row(struct state *state, const struct track *track, uint32_t index)
{
    const struct track_row *row = &track->rows[index];
    const struct function *function = &track->definitions->functions[row->function];
    bool is_rank = track->definitions->processes[track->process].kind == PROCESS_RANK;
    bool is_watched = is_rank && landmark_watch_add_row(state->watch, track, index);
    struct slot slot = {.caller = row->parent + 1,
                        .activity = activity_of(row->role),
                        .is_watched = is_watched || function->milestone,
                        .is_milestone = function->milestone};
    if (function->construct == CONSTRUCT_THREAD_ROOT && state->idles_outside_calls) {
        slot.activity = ACTIVITIES;
    }
    add_slot(state, slot, function->construct == CONSTRUCT_THREAD_ROOT ? NO_INDEX : row->function,
             row->role == ROLE_WORK || row->role == ROLE_TRACER || row->role == ROLE_DEVICE_WAIT ||
                 g_str_has_prefix(function->name, "MPI_File_"));
}

static void set_next_edge(struct state *state)
{
    const struct phase_search *search = state->search;
    uint64_t cut =
        state->segment < search->cut_count ? search->cuts[state->segment].time : UINT64_MAX;
    uint64_t bin = state->bin + 1 < PHASE_TIME_BINS
                       ? add_saturating(search->bins_begin, (state->bin + 1) * search->bin_ticks)
                       : UINT64_MAX;
    state->next_edge = MIN(cut, bin);
}

static void begin(void *data, const struct track *track, const void *settings)
{
    const struct phase_search *search = settings;
    struct state *state = data;
    enum process_kind kind = track->definitions->processes[track->process].kind;
    *state = (struct state){.search = search, .ignored = kind > PROCESS_THREAD};
    if (state->ignored)
        return;
    state->watch = landmark_watch_new(search);
    state->slots = g_array_new(FALSE, FALSE, sizeof(struct slot));
    state->details = g_array_new(FALSE, FALSE, sizeof(struct slot_detail));
    state->works = g_array_new(FALSE, FALSE, sizeof(struct work));
    state->part_ticks = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    state->touched_slots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    state->touched_works = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    state->cells = g_array_new(FALSE, FALSE, sizeof(struct work_cell));
    state->segments = g_new0(struct segment_row, search->cut_count + 1);
    state->bins = g_new0(struct bins_row, 1);
    state->trends = g_new0(struct trend_row, search->loop_count);
    state->idles_outside_calls = kind == PROCESS_THREAD && search->has_teams;
    add_slot(state,
             (struct slot){.activity = state->idles_outside_calls ? ACTIVITIES : ACTIVITY_WORK},
             NO_INDEX, true);
    set_next_edge(state);
}

/* Moves the ticks of the slots to the current segment, part and bin.  */
static void flush(struct state *state)
{
    size_t parts = search_part_count(state->search);
    const uint32_t *touched = (const uint32_t *)(void *)state->touched_slots->data;
    struct slot *slots = (struct slot *)(void *)state->slots->data;
    uint64_t *bin = state->bins->ticks[state->bin], useful = 0;
    uint64_t *part = &g_array_index(state->part_ticks, uint64_t, state->part);
    for (const uint32_t *end = touched + state->touched_count; touched < end; touched++) {
        struct slot *slot = &slots[*touched];
        uint64_t ticks = slot->ticks;
        slot->ticks = 0;
        if (slot->activity == ACTIVITIES || state->finalised)
            continue;
        if (state->in_runtime && *touched == state->forking_slot &&
            slot->activity == ACTIVITY_WORK) {
            bin[ACTIVITY_OTHER] += ticks;
            continue;
        }
        bin[slot->activity] += ticks;
        part[*touched * parts] += ticks;
        useful += activity_is_useful(slot->activity) ? ticks : 0;
        uint32_t work = g_array_index(state->details, struct slot_detail, *touched).work;
        if (work == NO_INDEX || state->part % 2 == 0)
            continue;
        if (!g_array_index(state->works, struct work, work).ticks)
            g_array_index(state->touched_works, uint32_t, state->touched_work_count++) = work;
        g_array_index(state->works, struct work, work).ticks += ticks;
    }
    state->segments[state->segment].useful += useful;
    state->touched_count = 0;
}

static void end_segment(struct state *state)
{
    const struct phase_search *search = state->search;
    uint32_t cut = state->segment++;
    if (state->part % 2 == 0) {
        state->part++;
        return;
    }
    const struct outline_loop *loop = &search->loops[state->part / 2];
    double least = CELL_SHARE * (double)(search->cuts[cut].time - search->cuts[cut - 1].time);
    guint kept = state->cells->len;
    g_array_set_size(state->cells, kept + state->touched_work_count);
    for (uint32_t i = 0; i < state->touched_work_count; i++) {
        uint32_t index = g_array_index(state->touched_works, uint32_t, i);
        struct work *work = &g_array_index(state->works, struct work, index);
        if ((double)work->ticks >= least)
            g_array_index(state->cells, struct work_cell, kept++) =
                (struct work_cell){index, cut - loop->first_cut - 1, (float)work->ticks};
        work->ticks = 0;
    }
    g_array_set_size(state->cells, kept);
    state->touched_work_count = 0;
    if (cut < loop->first_cut + loop->iterations)
        return;
    state->trends[state->part++ / 2] =
        variation_of_loop(state->cells, (const void *)state->works->data, state->works->len,
                          &state->segments[loop->first_cut + 1], loop->iterations);
    g_array_set_size(state->cells, 0);
}

static inline void run_until(struct state *state, uint64_t time)
{
    struct slot *slot = &g_array_index(state->slots, struct slot, state->top);
    if (state->last >= time)
        return;
    if (!slot->ticks)
        g_array_index(state->touched_slots, uint32_t, state->touched_count++) = state->top;
    slot->ticks += time - state->last;
    state->last = time;
}

/* Gives the innermost call the time up to TIME, which is past the next edge.  */
static void pass_edges(struct state *state, uint64_t time)
{
    const struct phase_search *search = state->search;
    while (state->next_edge < time) {
        run_until(state, state->next_edge);
        flush(state);
        if (state->segment < search->cut_count &&
            search->cuts[state->segment].time == state->next_edge)
            end_segment(state);
        else
            state->bin++;
        set_next_edge(state);
    }
}

/* Only the time from MPI_Init to MPI_Finalize counts.  */
static void pass_milestone(struct state *state, const struct track *track,
                           const struct event *event)
{
    enum milestone milestone =
        track->definitions->functions[track->rows[event->ref].function].milestone;
    flush(state);
    state->finalised |= milestone == MILESTONE_FINALIZE;
    if (milestone != MILESTONE_INIT || state->segment > 0)
        return;
    memset(state->part_ticks->data, 0, state->part_ticks->len * sizeof(uint64_t));
    memset(state->bins, 0, sizeof *state->bins);
    state->segments[0].useful = 0;
}

/* The hot loop.  Returns END, or the first call past the next edge or of a watched row.  */
static inline const struct event *follow_calls(struct state *state, const struct event *event,
                                               const struct event *end)
{
    struct slot *slots = (struct slot *)(void *)state->slots->data;
    uint32_t *touched = (uint32_t *)(void *)state->touched_slots->data;
    uint32_t top = state->top, count = state->touched_count;
    uint64_t last = state->last;
    const uint64_t edge = state->next_edge;
    for (; event < end; event++) {
        if (event->kind > EVENT_RESUME)
            continue;
        const struct slot *slot = &slots[event->ref + 1];
        if (G_UNLIKELY(event->time > edge || slot->is_watched))
            break;
        if (G_UNLIKELY(!slots[top].ticks) && event->time > last)
            touched[count++] = top;
        slots[top].ticks += event->time - last;
        last = event->time;
        top = event->kind == EVENT_LEAVE ? slot->caller : event->ref + 1;
    }
    state->top = top;
    state->touched_count = count;
    state->last = last;
    return event;
}

static void follow_events(struct state *state, const struct track *track, const struct event *event,
                          const struct event *end)
{
    while (event < end && event->kind > EVENT_RESUME)
        event++;
    const struct event *after_fork = state->follows_fork ? event : NULL;
    state->follows_fork &= event == end;
    for (; (event = follow_calls(state, event, end)) < end; event++) {
        const struct slot *slot = &g_array_index(state->slots, struct slot, event->ref + 1);
        if (slot->is_watched && !slot->is_milestone)
            landmark_watch_see(state->watch, event,
                               event == after_fork ? state->last_call : state->last);
        if (state->next_edge < event->time)
            pass_edges(state, event->time);
        run_until(state, event->time);
        state->top = event->kind == EVENT_LEAVE ? slot->caller : event->ref + 1;
        if (slot->is_milestone)
            pass_milestone(state, track, event);
    }
}

/* From a fork to its team's begin, and from the team's end to the join, the runtime has the thread.
 */
static void pass_team_record(struct state *state, enum operation_kind kind, uint64_t time)
{
    state->forks += kind == OPERATION_FORK;
    if (state->forks == 1) {
        if (!state->follows_fork)
            state->last_call = state->last;
        state->follows_fork = true;
        pass_edges(state, time);
        run_until(state, time);
        flush(state);
        state->in_runtime = kind == OPERATION_FORK || kind == OPERATION_TEAM_END;
        if (kind == OPERATION_FORK)
            state->forking_slot = state->top;
    }
    state->forks -= kind == OPERATION_JOIN && state->forks;
}

static bool is_team_record(enum operation_kind kind)
{
    return kind == OPERATION_FORK || kind == OPERATION_JOIN || kind == OPERATION_TEAM_BEGIN ||
           kind == OPERATION_TEAM_END;
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    if (state->ignored)
        return;
    if (!state->started)
        state->last = slice->events[0].time;
    state->started = true;
    while (state->slots->len <= track->row_count)
        add_row(state, track, state->slots->len - 1);
    const struct event *from = slice->events, *end = from + slice->event_count;
    bool may_fork = state->search->has_teams && slice->operation_count;
    for (const struct event *event = from; may_fork && event < end; event++) {
        if (event->kind != EVENT_OPERATION || !is_team_record(slice->operations[event->ref].kind))
            continue;
        follow_events(state, track, from, event);
        pass_team_record(state, slice->operations[event->ref].kind, event->time);
        from = event + 1;
    }
    follow_events(state, track, from, end);
}

static struct rows take_parts(const struct state *state)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct part_row));
    uint32_t parts = search_part_count(state->search);
    for (guint i = 0; i < state->part_ticks->len; i++) {
        struct part_row row = {
            g_array_index(state->details, struct slot_detail, i / parts).function,
            (i % parts) & 0xffffff, g_array_index(state->slots, struct slot, i / parts).activity,
            g_array_index(state->part_ticks, uint64_t, i)};
        if (row.ticks)
            g_array_append_val(rows, row);
    }
    return rows_take(rows);
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    (void)track;
    struct state *state = data;
    if (state->ignored)
        return;
    flush(state);
    while (state->segment < state->search->cut_count)
        end_segment(state);
    results[MEASURE_SEGMENTS] = (struct rows){state->segments, state->search->cut_count + 1};
    results[MEASURE_PARTS] = take_parts(state);
    results[MEASURE_BINS] = (struct rows){state->bins, 1};
    results[MEASURE_TRENDS] = (struct rows){state->trends, state->search->loop_count};
    results[MEASURE_CUTS] = landmark_watch_finish(state->watch);
    GArray *arrays[] = {state->slots,         state->details,       state->works, state->part_ticks,
                        state->touched_slots, state->touched_works, state->cells};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    idmap_clear(&state->work_of);
}

const struct collector measure_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {sizeof(struct segment_row), sizeof(struct part_row), sizeof(struct bins_row),
                  sizeof(struct trend_row), sizeof(uint64_t)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};
