/* How long a device runs kernels and transfers.  */

#include "metric/devices.h"

/* Bounds the memory.  */
enum {
    MOST_PERIODS = 1 << 14
};

struct state {
    struct device_time sums;
    uint64_t kernels, transfers, copies; /* under way; a copy is a put or get, and no call */
    uint64_t copying;                    /* the time of those alone */
    bool ends_copies;                    /* else nobody knows how long they take */
    uint64_t now;

    GArray *periods;
    unsigned halvings; /* of their number */
    uint64_t merged;   /* how many stretches of being busy the last of them has */
};

static bool is_device(const struct track *track)
{
    return track->definitions->processes[track->process].kind == PROCESS_DEVICE;
}

static void take_operation(void *data, const struct operation *operation)
{
    struct state *state = data;
    if (operation->kind == OPERATION_PUT || operation->kind == OPERATION_GET)
        state->copies++;
    else if (operation->kind == OPERATION_TRANSFER_DONE && state->copies)
        state->copies--;
}

static void halve_periods(struct state *state)
{
    struct busy_period *periods = (struct busy_period *)state->periods->data;
    for (size_t i = 0; i < MOST_PERIODS / 2; i++) {
        const struct busy_period *pair = &periods[2 * i];
        periods[i] = (struct busy_period){pair->device, pair->begin, pair[1].end,
                                          pair->ticks + pair[1].ticks};
    }
    g_array_set_size(state->periods, MOST_PERIODS / 2);
    state->halvings++;
}

static void add_period(struct state *state, struct busy_period period)
{
    struct busy_period *periods = (struct busy_period *)state->periods->data;
    guint count = state->periods->len;
    if (count &&
        (periods[count - 1].end == period.begin || state->merged >> state->halvings == 0)) {
        struct busy_period *last = &periods[count - 1];
        state->merged += last->end < period.begin;
        last->end = period.end;
        last->ticks += period.ticks;
        return;
    }
    if (state->periods->len == MOST_PERIODS)
        halve_periods(state);
    g_array_append_val(state->periods, period);
    state->merged = 1;
}

static void begin(void *data, const struct track *track, G_GNUC_UNUSED const void *settings)
{
    if (is_device(track))
        ((struct state *)data)->periods = g_array_new(FALSE, FALSE, sizeof(struct busy_period));
}

static void pass_time(struct state *state, const struct track *track, uint64_t time)
{
    uint64_t ticks = track_clip(track, state->now, time);
    if (state->kernels)
        state->sums.kernels += ticks;
    else if (state->transfers)
        state->sums.transfers += ticks;
    else if (state->copies)
        state->copying += ticks;
    if (ticks && (state->kernels || state->transfers || (state->copies && state->ends_copies))) {
        uint64_t since = MAX(state->now, track->span.from);
        add_period(state, (struct busy_period){track->process, since, since + ticks, ticks});
    }
    state->now = time;
}

static void take_call(struct state *state, const struct track *track, const struct event *event)
{
    enum device_activity activity =
        device_activity_of(&track->definitions->functions[track->rows[event->ref].function]);
    uint64_t *open = activity == DEVICE_KERNEL ? &state->kernels : &state->transfers;
    if (activity != DEVICE_IDLE && event->kind != EVENT_LEAVE)
        ++*open;
    else if (activity != DEVICE_IDLE && *open)
        --*open;
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    if (!is_device(track))
        return;
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind == EVENT_OPERATION)
            state->ends_copies |= slice->operations[event->ref].kind == OPERATION_TRANSFER_DONE;
        pass_time(state, track, event->time);
        if (event->kind <= EVENT_RESUME)
            take_call(state, track, event);
        else if (event->kind == EVENT_OPERATION)
            take_operation(state, &slice->operations[event->ref]);
    }
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    struct state *state = data;
    if (!is_device(track))
        return;
    pass_time(state, track, track->span.to);
    state->sums.transfers += state->ends_copies ? state->copying : 0;
    /* An empty period tells the host of a device that is never busy.  */
    if (!state->periods->len)
        add_period(state, (struct busy_period){.device = track->process});
    results[TABLE_BUSY_PERIODS] = rows_take(state->periods);
    results[TABLE_DEVICE_TIMES] = (struct rows){g_memdup2(&state->sums, sizeof state->sums), 1};
}

const struct collector device_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {[TABLE_BUSY_PERIODS] = sizeof(struct busy_period),
                  [TABLE_DEVICE_TIMES] = sizeof(struct device_time)},
    .informs_hosts = true,
    .begin = begin,
    .precede = take_operation,
    .consume = consume,
    .finish = finish,
};
