#include "metric/walker.h"

#include "metric/calltree.h"
#include "metric/checkpoints.h"
#include "util/i18n.h"

enum phase {
    BEFORE_INTERVAL,
    IN_INTERVAL,
    AFTER_INTERVAL
};

/* How many events that the walker makes up are delivered at once.  */
enum {
    MADE_UP_EVENTS = 64
};

enum {
    GUESSES = 512
};

struct walker {
    const struct walk *walk;
    struct tick_range range;
    struct call_tree tree;
    enum phase phase;
    bool has_events;           /* in any phase */
    bool alive;                /* within the interval */
    uint64_t clock, line;      /* of the last event */
    uint32_t guesses[GUESSES]; /* rows, by the last two functions entered */
    void *states[];
};

struct walker *walker_new(const struct walk *walk, uint32_t process, const char *file,
                          struct diagnostics *diagnostics)
{
    struct walker *walker =
        g_malloc0(sizeof *walker + walk->collection_count * sizeof *walker->states);
    walker->walk = walk;
    walker->range = walk->result->range;
    walker->tree.track = (struct track){walk->definitions, process, file, diagnostics, NULL, 0};
    call_tree_reset(&walker->tree);
    for (size_t i = 0; i < walk->collection_count; i++) {
        const struct collection *collection = &walk->collections[i];
        walker->states[i] = g_malloc0(collection->collector->state_size);
        if (collection->collector->begin)
            collection->collector->begin(walker->states[i], &walker->tree.track,
                                         collection->settings);
    }
    return walker;
}

static void deliver(struct walker *walker, const struct slice *slice)
{
    for (size_t i = 0; slice->event_count && i < walker->walk->collection_count; i++)
        walker->walk->collections[i].collector->consume(walker->states[i], &walker->tree.track,
                                                        slice);
}

static const char *function_name(const struct walker *walker, uint32_t function)
{
    return walker->walk->definitions->functions[function].name;
}

static struct place place_of(const struct walker *walker, uint64_t line)
{
    return (struct place){walker->tree.track.file, line};
}

/* Closes calls at TIME until FUNCTION is on top, or with NO_INDEX all of them.  */
static void unwind(struct walker *walker, uint32_t function, uint64_t time)
{
    struct call_tree *tree = &walker->tree;
    struct track_row *rows = tree->track.rows;
    while (tree->top != NO_INDEX && rows[tree->top].function != function) {
        struct event leaves[MADE_UP_EVENTS];
        size_t count = 0;
        for (; count < MADE_UP_EVENTS && tree->top != NO_INDEX &&
               rows[tree->top].function != function;
             count++) {
            leaves[count] = (struct event){time, tree->top, EVENT_LEAVE, 0};
            rows[tree->top].inclusive += time;
            tree->top = rows[tree->top].parent;
        }
        if (walker->phase == IN_INTERVAL)
            deliver(walker, &(struct slice){.events = leaves, .event_count = count});
    }
}

/* Deals with a LEAVE that does not close the innermost call, so that walking can go on from it.  */
static void mend_leave(struct walker *walker, struct event *leave, uint64_t line)
{
    struct call_tree *tree = &walker->tree;
    if (leave->ref != NO_INDEX && call_tree_is_open(tree, leave->ref)) {
        diagnostics_add(tree->track.diagnostics, SEVERITY_WARNING, place_of(walker, line),
                        _("'%s' is left while '%s' within it is still open; closed both"),
                        function_name(walker, leave->ref),
                        function_name(walker, tree->track.rows[tree->top].function));
        unwind(walker, leave->ref, leave->time);
    } else {
        diagnostics_add(tree->track.diagnostics, SEVERITY_WARNING, place_of(walker, line),
                        _("this leave matches no open call; ignored it"));
        leave->kind = EVENT_OTHER;
    }
}

/* A message is not clipped: it belongs to the interval in which it is sent.  */
static void clip(struct operation *operation, struct tick_range range)
{
    if (operation->kind == OPERATION_SEND)
        return;
    if (operation->begin < range.from) {
        operation->begin = range.from;
        operation->flags |= OPERATION_CONTINUED;
    }
    operation->end = MIN(operation->end, range.to);
}

static void note_operation(const struct walker *walker, struct batch *batch, uint32_t index,
                           uint32_t row, struct slice *slice)
{
    batch->operations[index].row = row;
    if (walker->phase == IN_INTERVAL)
        clip(&batch->operations[index], walker->range);
    if (!slice->operation_count++)
        slice->first_operation = index;
}

/* The hot loop.  Returns END, or the first event that needs a new row or is an irregular leave.  */
static struct event *follow_calls(struct walker *walker, struct batch *batch, struct event *event,
                                  const struct event *end, struct slice *slice)
{
    const struct idmap children = walker->tree.children;
    struct track_row *rows = walker->tree.track.rows;
    const uint32_t row_count = walker->tree.track.row_count;
    uint32_t top = walker->tree.top, previous = 0;
    for (; event < end; event++) {
        if (event->kind == EVENT_LEAVE) {
            if (G_UNLIKELY(top == NO_INDEX ||
                           (event->ref != NO_INDEX && event->ref != rows[top].function)))
                break;
            rows[top].inclusive += event->time;
            event->ref = top;
            top = rows[top].parent;
        } else if (G_LIKELY(event->kind <= EVENT_RESUME)) {
            /* Unlike the look-up, the guess need not wait for "top", so calls overlap in the CPU.
             */
            uint32_t *guess = &walker->guesses[(event->ref + 37 * previous) % GUESSES];
            uint32_t row = *guess;
            if (G_UNLIKELY(row >= row_count || rows[row].parent != top ||
                           rows[row].function != event->ref)) {
                *guess = row = idmap_get(&children, idmap_pair(top, event->ref));
                if (row == NO_INDEX)
                    break;
            }
            previous = event->ref;
            rows[row].calls += event->kind == EVENT_ENTER;
            rows[row].inclusive -= event->time;
            event->ref = top = row;
        } else if (event->kind == EVENT_OPERATION && batch) {
            note_operation(walker, batch, event->ref, top, slice);
        } else if (event->kind == EVENT_CALL_SITE) {
            /* It is part of the enter's record.  */
            walker->tree.lifetime.events--;
        }
    }
    walker->tree.top = top;
    return event;
}

/* BATCH is NULL for made-up enters.  */
static bool walk_events(struct walker *walker, struct batch *batch, struct event *event,
                        const struct event *end, GError **error)
{
    while (event < end) {
        struct slice slice = {.events = event};
        if (batch)
            slice = (struct slice){event, 0, batch->samples,   batch->operations,
                                   0,     0, batch->first_line};
        while ((event = follow_calls(walker, batch, event, end, &slice)) < end &&
               event->kind != EVENT_LEAVE)
            if (call_tree_add(&walker->tree, event->ref, event->time, error) == NO_INDEX)
                return false;
        slice.event_count = (size_t)(event - slice.events);
        if (walker->phase == IN_INTERVAL)
            deliver(walker, &slice);
        if (event < end && batch)
            mend_leave(walker, event, batch->first_line + event->line);
    }
    return true;
}

static void deliver_earlier(struct walker *walker, const struct operation *operation)
{
    for (size_t i = 0; i < walker->walk->collection_count; i++)
        if (walker->walk->collections[i].collector->precede)
            walker->walk->collections[i].collector->precede(walker->states[i], operation);
}

/* Delivers, at TIME, those operations outside the interval that reach into it.  */
static void deliver_overlaps(struct walker *walker, struct batch *batch, const struct event *event,
                             const struct event *end, uint64_t time)
{
    for (; event < end; event++) {
        struct operation *operation =
            event->kind == EVENT_OPERATION ? &batch->operations[event->ref] : NULL;
        if (!operation || operation->begin >= walker->range.to)
            continue;
        if (operation->kind == OPERATION_SEND || operation->end <= walker->range.from) {
            if (walker->phase == BEFORE_INTERVAL)
                deliver_earlier(walker, operation);
            continue;
        }
        clip(operation, walker->range);
        operation->row = NO_INDEX;
        struct event moved = {time, event->ref, EVENT_OPERATION, event->line};
        deliver(walker, &(struct slice){&moved, 1, NULL, batch->operations, event->ref, 1,
                                        batch->first_line});
    }
}

/* Starts the tree anew, from the calls that are open.  NEXT is the time of the next event.  */
static bool enter_interval(struct walker *walker, uint64_t next, GError **error)
{
    struct call_tree *tree = &walker->tree;
    uint32_t depth = tree->top == NO_INDEX ? 0 : tree->track.rows[tree->top].depth;
    g_autofree struct event *resumed = g_new(struct event, depth + 1);
    for (uint32_t row = tree->top; row != NO_INDEX; row = tree->track.rows[row].parent)
        resumed[tree->track.rows[row].depth - 1] =
            (struct event){walker->range.from, tree->track.rows[row].function, EVENT_RESUME, 0};
    call_tree_reset(tree);
    walker->phase = IN_INTERVAL;
    tree->lifetime.first = tree->lifetime.last = walker->has_events ? walker->range.from : next;
    walker->alive = tree->lifetime.first < walker->range.to;
    return walk_events(walker, NULL, resumed, resumed + depth, error);
}

static struct event *first_from(struct event *event, struct event *end, uint64_t time)
{
    if (event == end || end[-1].time < time)
        return end;
    while (event->time < time)
        event++;
    return event;
}

/* Gives operations without an end the process's last time stamp.  They come after all else.  */
static void end_unfinished(struct walker *walker, struct batch *batch, struct event *event,
                           const struct event *end)
{
    if (end[-1].kind != EVENT_OPERATION ||
        !(batch->operations[end[-1].ref].flags & OPERATION_UNFINISHED))
        return;
    for (uint64_t clock = walker->clock; event < end; event++) {
        event->time = clock = MAX(clock, event->time);
        if (event->kind == EVENT_OPERATION &&
            batch->operations[event->ref].flags & OPERATION_UNFINISHED)
            batch->operations[event->ref].end = clock;
    }
}

bool walker_feed(struct walker *walker, struct batch *batch, uint32_t first, uint32_t end,
                 GError **error)
{
    struct event *event = batch->events + first, *stop = batch->events + end;
    struct lifetime *life = &walker->tree.lifetime;
    end_unfinished(walker, batch, event, stop);
    walker->clock = stop[-1].time;
    walker->line = batch->first_line + stop[-1].line;

    if (walker->phase == BEFORE_INTERVAL) {
        struct event *inside = first_from(event, stop, walker->range.from);
        if (!walk_events(walker, batch, event, inside, error))
            return false;
        deliver_overlaps(walker, batch, event, inside, walker->range.from);
        walker->has_events |= inside > event;
        event = inside;
        if (event < stop && !enter_interval(walker, event->time, error))
            return false;
    }
    if (walker->phase == IN_INTERVAL) {
        struct event *after = first_from(event, stop, walker->range.to);
        life->events += (uint64_t)(after - event);
        life->last = after < stop ? walker->range.to : walker->clock;
        if (!walk_events(walker, batch, event, after, error))
            return false;
        event = after;
        if (event < stop) {
            unwind(walker, NO_INDEX, walker->range.to);
            walker->phase = AFTER_INTERVAL;
        }
    }
    deliver_overlaps(walker, batch, event, stop, walker->range.to);
    return true;
}

void walker_list_open_calls(const struct walker *walker, GArray *calls)
{
    const struct call_tree *tree = &walker->tree;
    const struct track_row *rows = tree->track.rows;
    guint first = calls->len;
    g_array_set_size(calls, first + 1 + (tree->top == NO_INDEX ? 0 : rows[tree->top].depth));
    struct open_call *own = &g_array_index(calls, struct open_call, first);
    own[0] = (struct open_call){tree->track.process, NO_INDEX};
    for (uint32_t row = tree->top; row != NO_INDEX; row = rows[row].parent)
        own[rows[row].depth] = (struct open_call){tree->track.process, rows[row].function};
}

static void close_open_calls(struct walker *walker)
{
    const struct call_tree *tree = &walker->tree;
    if (tree->top == NO_INDEX)
        return;
    const struct track_row *top = &tree->track.rows[tree->top];
    diagnostics_add(tree->track.diagnostics, SEVERITY_WARNING, place_of(walker, walker->line),
                    _("calls are still open at the end (%u, the innermost '%s'); closed them at "
                      "the process's last time stamp"),
                    top->depth, function_name(walker, top->function));
    unwind(walker, NO_INDEX, walker->clock);
}

void walker_finish(struct walker *walker)
{
    const struct walk *walk = walker->walk;
    uint32_t process = walker->tree.track.process;
    if (walker->alive)
        close_open_calls(walker);
    else
        call_tree_reset(&walker->tree);
    for (size_t i = 0; i < walk->collection_count; i++) {
        struct collection *collection = &walk->collections[i];
        struct rows results[COLLECTOR_TABLES] = {0};
        collection->collector->finish(walker->states[i], &walker->tree.track, results);
        for (size_t table = 0; table < COLLECTOR_TABLES && collection->collector->row_sizes[table];
             table++)
            collection->tables[table].of[process] = results[table];
        g_free(walker->states[i]);
    }
    if (walker->alive) {
        struct rows calls = call_tree_finish(&walker->tree);
        if (walk->keeps_calls)
            walk->result->calls.of[process] = calls;
        else
            g_free(calls.data);
        walk->result->lifetimes.of[process] =
            (struct rows){g_memdup2(&walker->tree.lifetime, sizeof(struct lifetime)), 1};
    }
    call_tree_reset(&walker->tree);
    g_free(walker);
}
