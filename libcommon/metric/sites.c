#include "metric/sites.h"

#include "metric/keyed.h"

/* An open call that has a site.  */
struct open_call {
    uint32_t row, source_line;
    uint64_t time, inner_ticks;
    bool outermost;
    bool sampled; /* it is no call, but a time in which samples found one at the line */
};

struct state {
    struct keyed_rows sites;
    struct idmap open_sites; /* a set, by function and line */
    struct open_call *calls; /* a stack */
    size_t depth, capacity;
    /* At the end of the last slice.  */
    struct event last;
    uint32_t top; /* one more than the innermost row */
};

static void open_call(struct state *state, const struct track *track, const struct event *enter,
                      uint32_t source_line)
{
    if (state->depth == state->capacity) {
        state->capacity = 2 * state->capacity + 16;
        state->calls = g_renew(struct open_call, state->calls, state->capacity);
    }
    uint64_t site = idmap_pair(track->rows[enter->ref].function, source_line);
    state->calls[state->depth++] = (struct open_call){enter->ref,
                                                      source_line,
                                                      enter->time,
                                                      0,
                                                      idmap_get(&state->open_sites, site) != 1,
                                                      enter->kind != EVENT_ENTER};
    idmap_set(&state->open_sites, site, 1);
}

static void close_call(struct state *state, const struct track *track, uint64_t time)
{
    const struct open_call *call = &state->calls[--state->depth];
    struct site_row *site =
        keyed_rows_get(&state->sites, idmap_pair(call->row, call->source_line), sizeof *site);
    uint64_t ticks = time - call->time;
    site->row = call->row;
    site->source_line = call->source_line;
    site->calls += !call->sampled;
    site->inclusive += ticks;
    site->exclusive += ticks - call->inner_ticks;
    if (call->outermost) {
        site->outermost += ticks;
        idmap_set(&state->open_sites,
                  idmap_pair(track->rows[call->row].function, call->source_line), 0);
    }
}

/* EVENT enters or leaves a call, within one that has a site.  */
static void follow_call(struct state *state, const struct track *track, const struct event *event)
{
    bool leaves = event->kind == EVENT_LEAVE;
    if (leaves && state->calls[state->depth - 1].row == event->ref)
        close_call(state, track, event->time);
    if (state->depth && state->calls[state->depth - 1].row == track->rows[event->ref].parent)
        state->calls[state->depth - 1].inner_ticks += leaves ? event->time : -event->time;
}

/* The innermost row before EVENT, or NO_INDEX.  */
static uint32_t top_before(const struct state *state, const struct track *track,
                           const struct slice *slice, const struct event *event)
{
    while (event > slice->events)
        if ((--event)->kind <= EVENT_RESUME)
            return event->kind == EVENT_LEAVE ? track->rows[event->ref].parent : event->ref;
    return state->top - 1;
}

/* EVENT says that a sample found the innermost call at another line.  */
static void move_call(struct state *state, const struct track *track, const struct event *event,
                      uint32_t top)
{
    if (state->depth && state->calls[state->depth - 1].row == top)
        close_call(state, track, event->time);
    if (top != NO_INDEX)
        open_call(state, track, &(struct event){event->time, top, EVENT_RESUME, 0}, event->ref);
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    if (!track->definitions->source_line_count)
        return;
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (!state->depth)
            while (event < end - 1 && event->kind != EVENT_CALL_SITE)
                event++;
        if (event->kind == EVENT_CALL_SITE) {
            const struct event *previous = event > slice->events ? &event[-1] : &state->last;
            if (previous->kind == EVENT_ENTER)
                open_call(state, track, previous, event->ref);
            else
                move_call(state, track, event, top_before(state, track, slice, event));
        } else if (state->depth && event->kind <= EVENT_RESUME) {
            follow_call(state, track, event);
        }
    }
    state->top = top_before(state, track, slice, end) + 1;
    state->last = end[-1];
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    (void)track;
    struct state *state = data;
    results[0] = keyed_rows_take(&state->sites);
    idmap_clear(&state->open_sites);
    g_free(state->calls);
}

const struct collector site_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {sizeof(struct site_row)},
    .consume = consume,
    .finish = finish,
};
