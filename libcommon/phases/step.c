/* The outline of a process whose step has been named.  */
#include "phases/outline.h"

struct state {
    const GArray *step;
    GArray *cuts;
    GByteArray *is_step; /* by row */
    uint32_t open, function_id;
    uint64_t last_leave;
};

static void begin(void *data, const struct track *track, const void *settings)
{
    (void)track;
    *(struct state *)data =
        (struct state){.step = settings,
                       .cuts = g_array_new(FALSE, FALSE, sizeof(struct outline_cut)),
                       .is_step = g_byte_array_new()};
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    const struct function *functions = track->definitions->functions;
    while (state->is_step->len < track->row_count) {
        guint8 is_step =
            outline_is_step(state->step, &functions[track->rows[state->is_step->len].function]);
        g_byte_array_append(state->is_step, &is_step, 1);
    }
    for (size_t i = 0; i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        if (event->kind > EVENT_RESUME || !state->is_step->data[event->ref])
            continue;
        if (event->kind == EVENT_LEAVE) {
            state->open--;
            state->last_leave = event->time;
        } else if (state->open++ == 0) {
            struct outline_cut cut = {event->time, {state->cuts->len}};
            g_array_append_val(state->cuts, cut);
            state->function_id = functions[track->rows[event->ref].function].id;
        }
    }
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    (void)track;
    struct state *state = data;
    uint32_t count = state->cuts->len;
    if (count) {
        struct outline_cut end = {state->last_leave, {[LANDMARK_END] = count - 1}};
        struct outline_loop loop = {
            .iterations = count,
            .function_id = state->function_id,
            .has_function = true,
            .landmarks = {{PATH_OF_STEP, count}, [LANDMARK_END] = {PATH_OF_STEP, count}}};
        g_array_append_val(state->cuts, end);
        results[OUTLINE_LOOPS] = (struct rows){g_memdup2(&loop, sizeof loop), 1};
    }
    results[OUTLINE_CUTS] = rows_take(state->cuts);
    g_byte_array_unref(state->is_step);
}

const struct collector step_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {sizeof(struct outline_loop), sizeof(struct outline_cut)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};
