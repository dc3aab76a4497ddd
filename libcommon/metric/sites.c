#include "metric/sites.h"

#include "metric/keyed.h"

/* An open call that has a site.  */
struct open_call {
    uint32_t row, source_line;
    uint64_t time, inner_ticks;
    bool outermost;
};

struct state {
    struct keyed_rows sites;
    struct idmap open_sites; /* a set, by function and line */
    struct open_call *calls; /* a stack */
    size_t depth, capacity;
};

static void open_call(struct state *state, const struct track *track, const struct event *enter,
                      uint32_t source_line)
{
    if (state->depth == state->capacity) {
        state->capacity = 2 * state->capacity + 16;
        state->calls = g_renew(struct open_call, state->calls, state->capacity);
    }
    uint64_t site = idmap_pair(track->rows[enter->ref].function, source_line);
    state->calls[state->depth++] = (struct open_call){enter->ref, source_line, enter->time, 0,
                                                      idmap_get(&state->open_sites, site) != 1};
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
    site->calls++;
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
            if (event > slice->events && event[-1].kind == EVENT_ENTER)
                open_call(state, track, &event[-1], event->ref);
        } else if (state->depth && event->kind <= EVENT_RESUME) {
            follow_call(state, track, event);
        }
    }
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
