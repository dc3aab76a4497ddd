/* What a rank's first thread does while one of its devices is idle: its time in each function, less
   the part in which that device is busy.  */

#include "metric/devices.h"
#include "metric/keyed.h"

struct boundary {
    uint64_t time;
    const struct busy_period *period;
    bool begins;
};

struct busy_row {
    uint32_t device, row;
    double ticks;
};

struct state {
    GArray *boundaries; /* ascending; NULL if the process is no host */
    guint next;
    GPtrArray *open; /* the periods around "now" */
    GArray *devices; /* ascending */
    uint64_t now, counted_from;
    bool has_begun;
    uint32_t top;           /* one more than the innermost row */
    GArray *ticks;          /* likewise by one more than the row */
    struct keyed_rows busy; /* by device and that */
};

static int compare_boundaries(const void *left, const void *right)
{
    const struct boundary *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->begins, b->begins);
}

static int compare_indexes(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void begin(void *data, const struct track *track, const void *settings)
{
    struct state *state = data;
    const struct process_table *periods =
        &((const struct collection *)settings)->tables[TABLE_BUSY_PERIODS];
    if (track->definitions->processes[track->process].kind != PROCESS_RANK ||
        !periods->of[track->process].count)
        return;
    state->boundaries = g_array_new(FALSE, FALSE, sizeof(struct boundary));
    state->devices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    state->ticks = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    state->open = g_ptr_array_new();
    FOR_EACH_ROW (struct busy_period, period, periods, track->process) {
        if (period == periods->of[track->process].data || period->device != period[-1].device)
            g_array_append_val(state->devices, period->device);
        if (period->ticks)
            g_array_append_vals(
                state->boundaries,
                (struct boundary[]){{period->begin, period, true}, {period->end, period, false}},
                2);
    }
    if (state->devices->len > 1)
        g_array_sort(state->boundaries, compare_boundaries);
    g_array_sort(state->devices, compare_indexes);
}

static inline void charge(struct state *state, const struct track *track, uint64_t until)
{
    uint64_t ticks = track_clip(track, state->now, until);
    state->now = MAX(state->now, until);
    g_array_index(state->ticks, uint64_t, state->top) += ticks;
    for (guint i = 0; ticks && i < state->open->len; i++) {
        const struct busy_period *period = state->open->pdata[i];
        struct busy_row *row =
            keyed_rows_get(&state->busy, idmap_pair(period->device, state->top), sizeof *row);
        *row =
            (struct busy_row){period->device, state->top,
                              row->ticks + (double)ticks * ((double)period->ticks /
                                                            (double)(period->end - period->begin))};
    }
}

static void pass_time(struct state *state, const struct track *track, uint64_t until)
{
    for (; state->next < state->boundaries->len; state->next++) {
        const struct boundary *boundary =
            &g_array_index(state->boundaries, struct boundary, state->next);
        if (boundary->time > until)
            break;
        charge(state, track, boundary->time);
        if (boundary->begins)
            g_ptr_array_add(state->open, (void *)boundary->period);
        else
            g_ptr_array_remove_fast(state->open, (void *)boundary->period);
    }
    charge(state, track, until);
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    if (!state->boundaries)
        return;
    if (state->counted_from != track->span.from) {
        /* The span starts anew when MPI_Init turns up.  */
        state->counted_from = track->span.from;
        g_array_set_size(state->ticks, 0);
        g_free(keyed_rows_take(&state->busy).data);
    }
    g_array_set_size(state->ticks, track->row_count + 1);
    if (!state->has_begun)
        state->now = slice->events[0].time;
    state->has_begun = true;
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind > EVENT_RESUME)
            continue;
        if (event->time > state->now)
            pass_time(state, track, event->time);
        state->top = (event->kind == EVENT_LEAVE ? track->rows[event->ref].parent : event->ref) + 1;
    }
}

struct function_time {
    uint32_t function;
    double ticks;
};

/* ROW is one more than the track's.  */
static void add_time(struct keyed_rows *times, const struct track *track, uint32_t row,
                     double ticks)
{
    const struct track_row *call = row ? &track->rows[row - 1] : NULL;
    if (call && call->role == ROLE_STARTUP)
        return;
    bool traced =
        call && track->definitions->functions[call->function].construct != CONSTRUCT_THREAD_ROOT;
    uint32_t function = traced ? call->function : NO_INDEX;
    struct function_time *time = keyed_rows_get(times, function, sizeof *time);
    *time = (struct function_time){function, time->ticks + ticks};
}

static int compare_times(const void *a, const void *b)
{
    return COMPARE(((const struct function_time *)b)->ticks,
                   ((const struct function_time *)a)->ticks);
}

/* BUSY ascends by device, and *NEXT is the first row that is not of an earlier one.  */
static void add_device(GArray *results, const struct state *state, const struct track *track,
                       uint32_t device, const GArray *busy, guint *next)
{
    struct keyed_rows times = {0};
    for (uint32_t row = 0; row < state->ticks->len; row++)
        add_time(&times, track, row, (double)g_array_index(state->ticks, uint64_t, row));
    const struct busy_row *rows = (const struct busy_row *)busy->data;
    for (; *next < busy->len && rows[*next].device == device; ++*next)
        add_time(&times, track, rows[*next].row, -rows[*next].ticks);
    g_autoptr(GArray) sorted = keyed_rows_take_array(&times, sizeof(struct function_time));
    g_array_sort(sorted, compare_times);
    for (guint i = 0; i < MIN(sorted->len, HOST_FUNCTIONS); i++) {
        const struct function_time *time = &g_array_index(sorted, struct function_time, i);
        if (time->ticks >= 1 && time->ticks < 0x1p64)
            g_array_append_vals(
                results, &(struct host_row){device, time->function, (uint64_t)time->ticks}, 1);
    }
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    struct state *state = data;
    if (!state->boundaries)
        return;
    if (state->has_begun)
        pass_time(state, track, track->span.to);
    g_autoptr(GArray) busy = keyed_rows_take_array(&state->busy, sizeof(struct busy_row));
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct host_row));
    for (guint i = 0, next = 0; i < state->devices->len; i++)
        add_device(rows, state, track, g_array_index(state->devices, uint32_t, i), busy, &next);
    results[0] = rows_take(rows);
    g_array_unref(state->boundaries);
    g_array_unref(state->devices);
    g_array_unref(state->ticks);
    g_ptr_array_unref(state->open);
}

const struct collector host_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {sizeof(struct host_row)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};
