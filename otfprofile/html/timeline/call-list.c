#include "otfprofile/html/timeline/call-list.h"

enum {
    MOST_SITES = (1 << (32 - EDGE_SITE_SHIFT)) - 1
};

static int depth_change(const struct edge *edge)
{
    return !!(edge->flags & EDGE_ENTER) - !!(edge->flags & EDGE_LEAVE);
}

/* Appends EDGE after LAST, and returns the new last edge.  A call that is too short has no callee
   left, so its enter is the last edge.  */
static inline struct edge *append(struct edge *last, struct edge edge, uint64_t shortest)
{
    if (edge.flags & EDGE_LEAVE && last->flags & EDGE_ENTER && edge.time - last->time < shortest) {
        last[-1].flags |= EDGE_OMITS;
        return last - 1;
    }
    last[1] = edge;
    return last + 1;
}

static void thin(struct call_list *list, uint64_t shortest)
{
    if (shortest <= list->shortest)
        return;
    list->shortest = shortest;
    if (!list->count)
        return;
    struct edge *last = list->edges;
    for (size_t i = 1; i < list->count; i++)
        last = append(last, list->edges[i], shortest);
    list->count = (size_t)(last - list->edges) + 1;
}

static inline void visit_calls(const struct call_list *list, call_visitor *visit, void *data)
{
    g_autofree const struct edge **open = NULL;
    uint32_t depth = 0, capacity = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct edge *edge = &list->edges[i];
        if (edge->flags & EDGE_ENTER) {
            if (depth == capacity)
                open = g_renew(const struct edge *, open, capacity = 2 * capacity + 64);
            open[depth++] = edge;
        } else if (edge->flags & EDGE_LEAVE && depth) {
            depth--;
            visit(data, open[depth], (struct call){0, depth, open[depth]->time, edge->time});
        }
    }
}

void call_list_visit(const struct call_list *list, call_visitor *visit, void *data)
{
    visit_calls(list, visit, data);
}

static void count_call(void *counts, G_GNUC_UNUSED const struct edge *enter, struct call call)
{
    ((uint64_t *)counts)[call.end > call.begin ? g_bit_storage(call.end - call.begin) : 0]++;
}

void call_list_count(const struct call_list *list, uint64_t counts[DURATION_CLASSES])
{
    visit_calls(list, count_call, counts);
}

uint64_t call_list_threshold(const uint64_t counts[DURATION_CLASSES], uint64_t limit)
{
    uint64_t kept = 0;
    for (unsigned class = DURATION_CLASSES; class -- > 0;) {
        kept += counts[class];
        if (kept > limit)
            return class < 64 ? UINT64_C(1) << class : UINT64_MAX;
    }
    return 0;
}

static void make_room(struct call_lister *lister)
{
    struct call_list *list = &lister->list;
    if (list->count >= lister->limit) {
        uint64_t counts[DURATION_CLASSES] = {0};
        call_list_count(list, counts);
        thin(list, call_list_threshold(counts, lister->later_limit / 3));
        /* Open calls cannot be left out yet, however many they are.  */
        lister->limit = MAX(lister->later_limit, list->count + list->count / 2);
    }
    lister->capacity = MIN(MAX(4 * lister->capacity, 1024), lister->limit);
    list->edges = g_renew(struct edge, list->edges, lister->capacity);
}

/* The hot loop.  Returns END, or the first event for which there is no room.  Until the list is
   finished, an edge holds a row instead of a function.  */
static const struct event *list_calls(struct call_lister *lister, const struct event *event,
                                      const struct event *end, uint64_t shortest)
{
    struct call_list *list = &lister->list;
    struct edge *last = list->edges + list->count - 1, *full = list->edges + lister->capacity - 1;
    for (; event < end && last < full; event++) {
        if (event->kind == EVENT_ENTER) {
            /* Most calls are short and call nothing.  */
            if (event + 1 < end && event[1].kind == EVENT_LEAVE && last + 1 < full &&
                event[1].time - event->time < shortest) {
                last->flags |= EDGE_OMITS;
                event++;
            } else {
                *++last = (struct edge){event->time, event->ref, EDGE_ENTER};
            }
        } else if (event->kind == EVENT_LEAVE) {
            last = append(last, (struct edge){event->time, 0, EDGE_LEAVE}, shortest);
        } else if (event->kind == EVENT_RESUME) {
            *++last = (struct edge){event->time, event->ref, EDGE_ENTER | EDGE_RESUMED};
        } else if (event->kind == EVENT_CALL_SITE && event->ref < MOST_SITES &&
                   last->flags == EDGE_ENTER) {
            last->flags |= (event->ref + 1) << EDGE_SITE_SHIFT;
        }
    }
    list->count = (size_t)(last - list->edges) + 1;
    return event;
}

static void add_events(struct call_lister *lister, const struct event *event,
                       const struct event *end, uint64_t shortest)
{
    while ((event = list_calls(lister, event, end, MAX(shortest, lister->list.shortest))) < end)
        make_room(lister);
}

/* No call that is open at TIME can be left out after this.  */
static void separate(struct call_lister *lister, uint64_t time)
{
    struct call_list *list = &lister->list;
    if (list->count == lister->capacity)
        make_room(lister);
    time = list->count ? MAX(time, list->edges[list->count - 1].time) : time;
    list->edges[list->count++] = (struct edge){.time = time};
}

void call_lister_consume(struct call_lister *lister, const struct slice *slice)
{
    const struct event *event = slice->events, *end = event + slice->event_count;
    const struct {
        uint64_t until, shortest;
    } stretches[] = {{lister->scanned.from + 1, 0},
                     {lister->window.from, lister->outer_shortest},
                     {lister->window.to, 0},
                     {lister->scanned.to, lister->outer_shortest}};
    if (!lister->list.count)
        separate(lister, event->time);
    for (; lister->scanned.to && lister->stretch < G_N_ELEMENTS(stretches); lister->stretch++) {
        const struct event *stop = event;
        while (stop < end && stop->time < stretches[lister->stretch].until)
            stop++;
        add_events(lister, event, stop, stretches[lister->stretch].shortest);
        if (stop == end)
            return;
        event = stop;
        /* The scan cuts the calls that are open at its ends, so they may seem short.  */
        separate(lister, MIN(stretches[lister->stretch].until, lister->scanned.to - 1));
    }
    add_events(lister, event, end, 0);
}

struct call_list call_lister_finish(struct call_lister *lister, const struct track *track)
{
    struct call_list list = lister->list;
    list.edges = g_renew(struct edge, list.edges, list.count);
    for (size_t i = 0; i < list.count; i++) {
        struct edge *edge = &list.edges[i];
        if (edge->flags & EDGE_ENTER) {
            const struct track_row *row = &track->rows[edge->function];
            edge->function = row->function;
            edge->flags |= row->role == ROLE_STARTUP ? EDGE_STARTUP : 0;
        }
    }
    return list;
}

/* The first edge at or after TIME, other than the one that starts LIST.  */
static size_t find_edge(const struct call_list *list, uint64_t time)
{
    size_t low = 1, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->edges[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int64_t depth_before(const struct call_list *list, size_t index)
{
    int64_t depth = 0;
    for (size_t i = 0; i < index; i++)
        depth += depth_change(&list->edges[i]);
    return depth;
}

struct call_list call_list_extract(const struct call_list *list, struct tick_range range,
                                   uint64_t shortest)
{
    struct call_list part = {.shortest = MAX(list->shortest, shortest)};
    if (!list->count)
        return part;
    size_t first = find_edge(list, range.from), end = find_edge(list, range.to);
    part.edges = g_new(struct edge, list->count + 2);
    struct edge *last = part.edges;
    *last = list->edges[0];
    /* Before and after the range, every call that is wholly there counts as too short.  */
    for (size_t i = 1; i < first; i++)
        if (list->edges[i].flags & (EDGE_ENTER | EDGE_LEAVE))
            last = append(last, list->edges[i], UINT64_MAX);
    if (first > 1 && list->edges[first - 1].time > last->time)
        *++last = (struct edge){list->edges[first - 1].time, 0,
                                list->edges[first - 1].flags & EDGE_OMITS};
    for (size_t i = first; i < end; i++)
        last = append(last, list->edges[i], shortest);
    int64_t depth = 0;
    for (size_t i = end; i < list->count; i++) {
        depth += depth_change(&list->edges[i]);
        if (depth < 0)
            last = append(last, list->edges[i], shortest);
        else if (i == end)
            *++last = (struct edge){list->edges[i].time, 0, EDGE_OMITS};
        depth = MAX(depth, 0);
    }
    part.count = (size_t)(last - part.edges) + 1;
    return part;
}

static bool is_resumed_at(const struct edge *edge, uint64_t time)
{
    return edge->flags & EDGE_RESUMED && edge->time == time;
}

void call_list_splice(struct call_list *list, const struct call_list *detail,
                      struct tick_range range)
{
    if (!list->count || !detail->count || detail->shortest >= list->shortest)
        return;
    size_t first = find_edge(list, range.from), end = find_edge(list, range.to);
    while (first < end && is_resumed_at(&list->edges[first], range.from))
        first++;
    int64_t depth = 0, first_depth = depth_before(list, first), end_depth = depth_before(list, end);

    /* Skip the calls that the interval opens with, and all of those that LIST lacks.  */
    const struct edge *from = detail->edges + 1, *to = detail->edges + detail->count;
    for (; from < to && is_resumed_at(from, range.from); from++)
        depth++;
    for (; from < to && depth > first_depth; from++)
        depth += depth_change(from);
    if (depth != first_depth)
        return;
    /* Likewise for the calls that it closes.  */
    for (depth = 0; to > from && (to[-1].time >= range.to || depth > end_depth); to--)
        depth -= depth_change(to - 1);
    if (depth != end_depth)
        return;

    uint64_t begin = from - 1 == detail->edges ? range.from : from[-1].time;
    uint64_t close = to < detail->edges + detail->count ? to->time : range.to;
    struct edge opening = {MAX(begin, list->edges[0].time), 0, from[-1].flags & EDGE_OMITS};
    struct edge closing = {MAX(close, opening.time), 0,
                           close < range.to ? EDGE_OMITS : list->edges[end - 1].flags & EDGE_OMITS};
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    g_array_append_vals(edges, list->edges, (guint)first);
    g_array_append_val(edges, opening);
    g_array_append_vals(edges, from, (guint)(to - from));
    g_array_append_val(edges, closing);
    g_array_append_vals(edges, list->edges + end, (guint)(list->count - end));
    g_free(list->edges);
    list->count = edges->len;
    list->edges = (struct edge *)g_array_free(edges, FALSE);
}
