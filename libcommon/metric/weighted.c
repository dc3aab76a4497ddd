#include "metric/weighted.h"

#include <math.h>

#include "metric/scan.h"

struct sums {
    double calls, inclusive, exclusive;
};

struct state {
    const struct cut *cut;
    GArray *rows; /* struct sums */
    double outside;
    bool has_time;
    uint64_t time;
    guint window; /* the first that ends after that time */
    uint32_t top; /* the innermost open row, or NO_INDEX */
};

static void begin(void *data, const struct track *track, const void *settings)
{
    (void)track;
    *(struct state *)data =
        (struct state){settings, g_array_new(FALSE, TRUE, sizeof(struct sums)), .top = NO_INDEX};
}

/* Moves on to TIME, and returns the weighted ticks up to there.  */
static double advance(struct state *state, uint64_t time)
{
    double ticks = 0;
    for (; state->window < cut_window_count(state->cut); state->window++) {
        const struct cut_window *window = cut_window_at(state->cut, state->window);
        uint64_t from = MAX(state->time, window->from), to = MIN(time, window->to);
        ticks += state->has_time && from < to ? window->weight * (double)(to - from) : 0;
        if (time < window->to)
            break;
    }
    state->has_time = true;
    state->time = time;
    return ticks;
}

/* A call that is entered where a gap ends began before it.  */
static double weight_of_call(const struct state *state)
{
    if (state->window == cut_window_count(state->cut))
        return 0;
    const struct cut_window *window = cut_window_at(state->cut, state->window);
    bool goes_on = state->window && state->time == window->from && window[-1].to < window->from;
    return goes_on ? 0 : window->weight;
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    struct sums *rows = (struct sums *)g_array_set_size(state->rows, track->row_count)->data;
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        *(state->top == NO_INDEX ? &state->outside : &rows[state->top].exclusive) +=
            advance(state, event->time);
        if (event->kind == EVENT_ENTER)
            rows[event->ref].calls += weight_of_call(state);
        if (event->kind <= EVENT_RESUME)
            state->top = event->kind == EVENT_LEAVE ? track->rows[event->ref].parent : event->ref;
    }
}

static uint64_t whole(double number)
{
    return number < 0x1p64 ? (uint64_t)round(number) : UINT64_MAX;
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    struct state *state = data;
    struct sums *sums = (struct sums *)g_array_set_size(state->rows, track->row_count)->data;
    struct weighted_row *rows = g_new(struct weighted_row, track->row_count + 1);
    rows[track->row_count] = (struct weighted_row){.exclusive = whole(state->outside)};
    for (uint32_t i = track->row_count; i-- > 0;) {
        sums[i].inclusive += sums[i].exclusive;
        if (track->rows[i].parent != NO_INDEX)
            sums[track->rows[i].parent].inclusive += sums[i].inclusive;
        rows[i] = (struct weighted_row){whole(sums[i].calls), whole(sums[i].inclusive),
                                        whole(sums[i].exclusive)};
    }
    results[0] = (struct rows){rows, track->row_count + 1};
    g_array_unref(state->rows);
}

void weighted_exclude_gaps(const struct cut *cut, struct process_table *lifetimes)
{
    for (uint32_t process = 0; process < lifetimes->process_count; process++) {
        struct lifetime *life = lifetimes->of[process].count ? lifetimes->of[process].data : NULL;
        for (guint i = 1; life && i < cut->windows->len; i++) {
            uint64_t from = MAX(cut_window_at(cut, i - 1)->to, life->work_begin);
            uint64_t to = MIN(cut_window_at(cut, i)->from, life->work_end);
            uint64_t gap = from < to ? MIN(to - from, life->role_ticks[ROLE_WORK]) : 0;
            life->role_ticks[ROLE_WORK] -= gap;
            life->role_ticks[ROLE_STARTUP] += gap;
        }
    }
}

const struct collector weighted_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {sizeof(struct weighted_row)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};
