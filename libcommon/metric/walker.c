#include "metric/checkpoints.h"
#include "metric/walker-private.h"
#include "util/i18n.h"

/* How many events that the walker makes up are delivered at once.  */
enum {
    MADE_UP_EVENTS = 64
};

struct walker *walker_new(const struct walk *walk, uint32_t process, const char *file,
                          struct diagnostics *diagnostics)
{
    struct walker *walker =
        g_malloc0(sizeof *walker + walk->collection_count * sizeof *walker->states);
    walker->walk = walk;
    walker->range = walk->result->range;
    walker->tree.track =
        (struct track){walk->definitions, process, file, diagnostics, .span = walker->range};
    if (walk->forks && walk->definitions->processes[process].kind == PROCESS_THREAD) {
        struct rows forks = walk->forks->of[definitions_rank_of(walk->definitions, process)];
        walker->forks.next = forks.data;
        walker->forks.end = forks.count ? walker->forks.next + forks.count : walker->forks.next;
    }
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

void walker_unwind(struct walker *walker, uint32_t depth, uint64_t time)
{
    struct call_tree *tree = &walker->tree;
    struct track_row *rows = tree->track.rows;
    while (walker_depth(walker) > depth) {
        struct event leaves[MADE_UP_EVENTS];
        size_t count = 0;
        for (; count < MADE_UP_EVENTS && walker_depth(walker) > depth; count++) {
            leaves[count] = (struct event){time, tree->top, EVENT_LEAVE, 0};
            rows[tree->top].inclusive += time;
            tree->top = rows[tree->top].parent;
        }
        walker->now = time;
        if (walker->phase == IN_INTERVAL)
            deliver(walker, &(struct slice){.events = leaves, .event_count = count});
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

/* Whether OPERATION can change the tasks of a thread.  Without explicit tasks, no team does.  */
static bool concerns_tasks(const struct task_stacks *tasks, const struct operation *operation)
{
    if (operation->kind == OPERATION_TEAM_BEGIN || operation->kind == OPERATION_TEAM_END)
        return tasks->outer || tasks->running.is_explicit;
    return operation->kind == OPERATION_TASK_SWITCH || operation->kind == OPERATION_TASK_COMPLETE;
}

/* Deals with an OPERATION that concerns tasks.  Returns whether a switch has to be carried out.  */
static bool note_tasks(struct walker *walker, const struct operation *operation)
{
    if (operation->kind == OPERATION_TASK_SWITCH || operation->kind == OPERATION_TASK_COMPLETE)
        walker->task_switch = operation;
    else
        tasks_note_team(&walker->tasks, operation);
    return walker->task_switch;
}

static inline uint32_t find_row(const struct walker *walker, uint32_t parent, uint32_t function)
{
    return idmap_get(&walker->tree.children, idmap_pair(parent, function));
}

/* The hot loop.  Returns END, or the first event that needs a new row, is an irregular leave, or
   follows a switch of tasks.  */
G_GNUC_NO_INLINE static struct event *follow_calls(struct walker *walker, struct batch *batch,
                                                   struct event *event, const struct event *end,
                                                   struct slice *slice)
{
    struct track_row *rows = walker->tree.track.rows;
    const size_t row_count = walker->tree.track.row_count;
    size_t top = walker->tree.top;
    uint32_t history = 0, operations = 0;
    for (; event < end; event++) {
        uint32_t function = event->ref;
        if (event->kind == EVENT_ENTER) {
            /* Unlike the look-up, the guess need not wait for "top", so calls overlap in the CPU.
             */
            uint32_t *guess = &walker->guesses[(function + history) % GUESSES];
            size_t row = *guess;
            if (G_UNLIKELY(row >= row_count) || G_UNLIKELY(rows[row].parent != (uint32_t)top) ||
                G_UNLIKELY(rows[row].function != function)) {
                row = *guess = find_row(walker, (uint32_t)top, function);
                if (row == NO_INDEX)
                    break;
            }
            history = 37 * function;
            rows[row].calls++;
            rows[row].inclusive -= event->time;
            event->ref = (uint32_t)(top = row);
        } else if (G_LIKELY(event->kind == EVENT_LEAVE)) {
            if (G_UNLIKELY(top >= row_count) ||
                (function != NO_INDEX && G_UNLIKELY(function != rows[top].function)))
                break;
            rows[top].inclusive += event->time;
            event->ref = (uint32_t)top;
            top = rows[top].parent;
        } else if (event->kind == EVENT_RESUME) {
            uint32_t row = find_row(walker, (uint32_t)top, function);
            if (row == NO_INDEX)
                break;
            rows[row].inclusive -= event->time;
            top = event->ref = row;
        } else if (event->kind == EVENT_OPERATION && batch) {
            struct operation *operation = &batch->operations[event->ref];
            operation->row = (uint32_t)top;
            operations++;
            if (G_UNLIKELY(concerns_tasks(&walker->tasks, operation)) &&
                note_tasks(walker, operation))
                end = event + 1;
        } else if (event->kind == EVENT_CALL_SITE || event->kind == EVENT_GAP) {
            /* These are no records of their own.  */
            walker->tree.lifetime.events--;
        }
    }
    walker->tree.top = (uint32_t)top;
    slice->operation_count += operations;
    return event;
}

/* Finds where the operations of SLICE start in BATCH, and clips them to the interval.  */
static void settle_operations(const struct walker *walker, struct batch *batch, struct slice *slice)
{
    const struct event *first = slice->events;
    while (first->kind != EVENT_OPERATION)
        first++;
    slice->first_operation = first->ref;
    if (walker->phase != IN_INTERVAL || (!walker->range.from && walker->range.to == UINT64_MAX))
        return;
    for (size_t i = 0; i < slice->operation_count; i++)
        clip(&batch->operations[first->ref + i], walker->range);
}

/* Walks and delivers events up to END, or up to one that breaks the nesting, and returns where it
   stopped; NULL past a limit.  BATCH is NULL for made-up events.  */
static struct event *walk_slice(struct walker *walker, struct batch *batch, struct event *event,
                                const struct event *end, GError **error)
{
    struct slice slice = {.events = event};
    if (batch)
        slice =
            (struct slice){event, 0, batch->samples, batch->operations, 0, 0, batch->first_line};
    /* Past a limit too, the collectors get the calls so far, since they will get their leaves.  */
    bool within_limits = true;
    while (within_limits && (event = follow_calls(walker, batch, event, end, &slice)) < end &&
           !walker->task_switch && event->kind != EVENT_LEAVE &&
           !(batch && kernels_would_overlap(walker, event)))
        within_limits = call_tree_add(&walker->tree, event->ref, event->time, error) != NO_INDEX;
    slice.event_count = (size_t)(event - slice.events);
    if (batch && slice.operation_count)
        settle_operations(walker, batch, &slice);
    if (slice.event_count)
        walker->now = event[-1].time;
    if (walker->phase == IN_INTERVAL)
        deliver(walker, &slice);
    return within_limits ? event : NULL;
}

bool walker_resume(struct walker *walker, const uint32_t *functions, uint32_t count, uint64_t time,
                   GError **error)
{
    for (uint32_t done = 0; done < count;) {
        struct event resumed[MADE_UP_EVENTS];
        struct event *end = resumed;
        for (; end < resumed + MADE_UP_EVENTS && done < count; done++)
            *end++ = (struct event){time, functions[done], EVENT_RESUME, 0};
        if (!walk_slice(walker, NULL, resumed, end, error))
            return false;
    }
    return true;
}

static struct event *first_from(struct event *event, struct event *end, uint64_t time)
{
    if (event == end || end[-1].time < time)
        return end;
    while (event->time < time)
        event++;
    return event;
}

/* Makes the outermost calls from TIME on go to the rows for the call paths that fork them.  */
static void follow_forks(struct walker *walker, uint64_t time)
{
    struct fork_cursor *forks = &walker->forks;
    struct call_tree *tree = &walker->tree;
    for (; forks->next != forks->end && forks->next->time <= time; forks->next++) {
        uint32_t function = forks->next->function;
        uint64_t key = idmap_pair(NO_INDEX, function);
        uint32_t row = idmap_get(&tree->children, key);
        if (row != NO_INDEX) {
            idmap_set(&forks->rows, idmap_pair(idmap_get(&tree->anchors, function), function), row);
            idmap_remove(&tree->children, key);
            memset(walker->guesses, 0xff, sizeof walker->guesses);
        }
        idmap_set(&tree->anchors, function, forks->next->anchor);
        row = idmap_get(&forks->rows, idmap_pair(forks->next->anchor, function));
        if (row != NO_INDEX)
            idmap_set(&tree->children, key, row);
    }
}

/* Prepares for EVENT, and returns how far the walk can go before it has to look up again.  */
static struct event *prepare_step(struct walker *walker, struct event *event, struct event *end)
{
    if (walker->doubt.active && event->kind <= EVENT_RESUME)
        leaves_settle(walker, event);
    if (walker->phase == IN_INTERVAL && walker->forks.next != walker->forks.end) {
        follow_forks(walker, event->time);
        if (walker->forks.next != walker->forks.end)
            end = first_from(event, end, walker->forks.next->time);
    }
    if (!walker->doubt.active && !kernels_overlap(walker))
        return end;
    return event + 1 + (event + 1 < end && event[1].kind == EVENT_CALL_SITE);
}

static bool walk_events(struct walker *walker, struct batch *batch, struct event *event,
                        struct event *end, GError **error)
{
    bool going = true;
    while (going && event < end) {
        const struct event *stop = prepare_step(walker, event, end);
        event = walk_slice(walker, batch, event, stop, error);
        if (!event)
            return false;
        if (walker->task_switch)
            going = tasks_switch(walker, g_steal_pointer(&walker->task_switch), error);
        else if (event < stop && event->kind == EVENT_LEAVE)
            going = leaves_mend(walker, event, batch->first_line + event->line, error);
        else if (event < stop)
            kernels_make_way(walker, event);
        else if (kernels_overlap(walker))
            going = kernels_go_on(walker, error);
    }
    return going;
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
        /* Rows are numbered anew in the interval, so collectors must not learn earlier ones.  */
        uint32_t row_count = walker->tree.track.row_count;
        if (walker->phase == BEFORE_INTERVAL)
            walker->tree.track.row_count = 0;
        deliver(walker, &(struct slice){&moved, 1, NULL, batch->operations, event->ref, 1,
                                        batch->first_line});
        walker->tree.track.row_count = row_count;
    }
}

/* Starts the tree anew, from the calls that are open.  NEXT is the time of the next event.  */
static bool enter_interval(struct walker *walker, uint64_t next, GError **error)
{
    struct call_tree *tree = &walker->tree;
    uint32_t depth = walker_depth(walker);
    g_autofree uint32_t *open = g_new(uint32_t, depth + 1);
    for (uint32_t row = tree->top; row != NO_INDEX; row = tree->track.rows[row].parent)
        open[tree->track.rows[row].depth - 1] = tree->track.rows[row].function;
    call_tree_reset(tree);
    tree->track.span = walker->range;
    walker->now = MAX(walker->now, walker->range.from);
    walker->phase = IN_INTERVAL;
    tree->lifetime.first = tree->lifetime.last = walker->has_events ? walker->range.from : next;
    walker->alive = tree->lifetime.first < walker->range.to;
    follow_forks(walker, walker->range.from);
    /* An interval between two ticks holds no time, so no call is open in it.  */
    return !walker->alive || walker_resume(walker, open, depth, walker->range.from, error);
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
            kernels_end_all(walker, walker->range.to);
            walker_unwind(walker, 0, walker->range.to);
            walker->phase = AFTER_INTERVAL;
        }
    }
    deliver_overlaps(walker, batch, event, stop, walker->range.to);
    return true;
}

bool walker_list_open_calls(const struct walker *walker, GArray *calls)
{
    const struct task_stacks *tasks = &walker->tasks;
    if (walker->doubt.active || kernels_overlap(walker) || tasks->running.is_explicit ||
        (tasks->outer && tasks->outer->len) ||
        (tasks->suspended && g_hash_table_size(tasks->suspended)))
        return false;
    const struct call_tree *tree = &walker->tree;
    const struct track_row *rows = tree->track.rows;
    guint first = calls->len;
    g_array_set_size(calls, first + 1 + (tree->top == NO_INDEX ? 0 : rows[tree->top].depth));
    struct open_call *own = &g_array_index(calls, struct open_call, first);
    own[0] = (struct open_call){tree->track.process, NO_INDEX};
    for (uint32_t row = tree->top; row != NO_INDEX; row = rows[row].parent)
        own[rows[row].depth] = (struct open_call){tree->track.process, rows[row].function};
    return true;
}

static void close_open_calls(struct walker *walker)
{
    const struct track *track = &walker->tree.track;
    if (walker->doubt.active)
        leaves_settle(walker, NULL);
    kernels_end_all(walker, walker->clock);
    if (walker->tree.top == NO_INDEX)
        return;
    diagnostics_add(track->diagnostics, SEVERITY_WARNING,
                    ((struct place){track->file, walker->line}),
                    _("calls are still open at the end (%u, the innermost '%s'); closed them at "
                      "the process's last time stamp"),
                    walker_depth(walker), walker_top_function(walker)->name);
    walker_unwind(walker, 0, walker->clock);
}

void walker_finish(struct walker *walker)
{
    const struct walk *walk = walker->walk;
    uint32_t process = walker->tree.track.process;
    if (walker->alive)
        close_open_calls(walker);
    else
        call_tree_reset(&walker->tree);
    struct tick_range *span = &walker->tree.track.span;
    span->to = MIN(span->to, walker->tree.lifetime.last);
    for (size_t i = 0; i < walk->collection_count; i++) {
        struct collection *collection = &walk->collections[i];
        struct rows results[COLLECTOR_TABLES] = {0};
        collection->collector->finish(walker->states[i], &walker->tree.track, results);
        for (size_t table = 0; table < COLLECTOR_TABLES && collection->collector->row_sizes[table];
             table++)
            if (results[table].data)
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
    tasks_clear(&walker->tasks);
    idmap_clear(&walker->forks.rows);
    g_clear_pointer(&walker->overlapped, g_array_unref);
    g_free(walker);
}
