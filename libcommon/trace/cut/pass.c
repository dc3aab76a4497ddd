#include "trace/cut/pass.h"

#include "trace/cut/stack.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/order.h"

enum {
    DEEPEST_STACK = 1000000
};

/* One counter of one process, within a window.  */
struct series {
    uint64_t time, number; /* of its last sample */
};

struct stream_pass {
    struct stream_state shared;
    const struct pass *pass;
    const struct stream *stream;
    struct stored_reader *reader;

    struct idmap places; /* of the processes in the next */
    GPtrArray *stacks;
    struct call_stack *stack; /* of the last record */
    uint64_t time;            /* likewise */

    guint window;  /* the present or next one */
    uint64_t edge; /* the time at which that is left or entered */

    struct stored_item pause; /* the last one, with its own copy of the bytes */

    struct idmap series_places;
    GArray *series;
    uint64_t sample_count;
    guint next_last_sample;
};

/* Time outside any call counts too, so a process that has none open needs a sign of life.  */
static void show_life(struct stream_pass *run, uint64_t time)
{
    struct call_stack *stack = run->stack;
    if (!stack || stack->depth || run->stream->process_count > 1 ||
        run->pass->trace->definitions->processes[stack->process].kind == PROCESS_METRIC)
        return;
    struct stored_item no_op = {
        .record = {time, 0, 0, stack->process, NO_INDEX, NO_INDEX, STORED_NO_OP}};
    stack_draft(stack, (struct draft_rank){LEVEL_ALWAYS, false}, &no_op, false);
}

static void enter_window(struct stream_pass *run, const struct cut_window *window)
{
    run->shared.inside = true;
    run->edge = window->to;
    for (guint i = 0; i < run->stacks->len; i++) {
        stack_enter_window(run->stacks->pdata[i], window->from);
        if (run->stacks->len > 1)
            stack_draft_enters(run->stacks->pdata[i]);
    }
    show_life(run, window->from);
    struct stored_item pause = run->pause;
    if (pause.until == UINT64_MAX ? pause.record.time == run->time : pause.until > window->from) {
        pause.record.time = window->from;
        stack_draft(run->stack, (struct draft_rank){LEVEL_ALWAYS, false}, &pause, true);
    }
}

static void end_series(struct stream_pass *run)
{
    const struct pass *pass = run->pass;
    for (guint i = 0; !pass->draft && pass->last_samples && i < run->series->len; i++)
        g_array_append_val(pass->last_samples, g_array_index(run->series, struct series, i).number);
    g_array_set_size(run->series, 0);
    idmap_clear(&run->series_places);
}

static void forbid_taking_back(struct stream_pass *run)
{
    if (run->pass->draft)
        run->shared.kept_end = run->pass->draft->size;
}

static void leave_window(struct stream_pass *run, const struct cut_window *window)
{
    for (guint i = 0; i < run->stacks->len; i++) {
        forbid_taking_back(run);
        stack_leave_window(run->stacks->pdata[i], window->to);
    }
    show_life(run, window->to);
    end_series(run);
    run->shared.inside = false;
    run->window++;
    run->edge = run->window < cut_window_count(run->pass->cut)
                    ? cut_window_at(run->pass->cut, run->window)->from
                    : UINT64_MAX;
}

static void advance(struct stream_pass *run, uint64_t time)
{
    while (time >= run->edge && run->edge != UINT64_MAX) {
        const struct cut_window *window = cut_window_at(run->pass->cut, run->window);
        (run->shared.inside ? leave_window : enter_window)(run, window);
    }
    run->time = time;
}

/* Moves on to TIME and PROCESS.  Returns whether that is kept.  */
static bool arrive(struct stream_pass *run, uint32_t process, uint64_t time)
{
    if (!run->pass->kept[process])
        return false;
    advance(run, time);
    if (run->stack && run->stack->process == process)
        return true;
    /* The draft must stay in the order of time.  */
    if (run->stack && run->shared.inside)
        stack_draft_enters(run->stack);
    forbid_taking_back(run);
    uint32_t place = idmap_get(&run->places, process);
    if (place == NO_INDEX) {
        place = run->stacks->len;
        idmap_set(&run->places, process, place);
        g_ptr_array_add(run->stacks, stack_new(&run->shared, process));
    }
    run->stack = run->stacks->pdata[place];
    return true;
}

/* At a threshold T, a counter keeps its first sample in each stretch of the next power of two ticks
   from T up.  It also keeps its first and last, so that its total stays.  */
static unsigned level_of_sample(struct stream_pass *run, const struct stored_record *sample)
{
    const GArray *last = run->pass->draft ? run->pass->last_samples : NULL;
    struct series now = {sample->time, run->sample_count++};
    uint64_t key = idmap_pair(sample->process, sample->id);
    uint32_t place = idmap_get(&run->series_places, key);
    bool is_last = last && run->next_last_sample < last->len &&
                   g_array_index(last, uint64_t, run->next_last_sample) == now.number;
    run->next_last_sample += is_last;
    if (place == NO_INDEX) {
        idmap_set(&run->series_places, key, run->series->len);
        g_array_append_val(run->series, now);
        return LEVEL_ALWAYS;
    }
    struct series *series = &g_array_index(run->series, struct series, place);
    uint64_t changed = series->time ^ now.time;
    *series = now;
    if (is_last)
        return LEVEL_ALWAYS;
    return level_of(changed ? UINT64_C(1) << (63 - __builtin_clzll(changed)) : 0);
}

/* Every sample is drafted, as the call that it belongs to may stay.  If that does not, the draft
   takes it back.  */
static void take_sample(struct stream_pass *run, const struct stored_record *sample,
                        const uint8_t *bytes)
{
    struct stream_state *shared = &run->shared;
    struct spool *draft = run->pass->draft;
    if (!shared->inside)
        return;
    unsigned level = level_of_sample(run, sample);
    run->pass->histogram->counts[RECORDS_OF_SAMPLES][level]++;
    if (!draft)
        return;
    stack_draft_enters(run->stack);
    if (shared->samples_end != draft->size || shared->samples_time != sample->time)
        shared->samples_begin = draft->size;
    draft_add(draft, (struct draft_rank){(uint16_t)level, false}, sample, bytes);
    shared->samples_time = sample->time;
    shared->samples_end = draft->size;
    if (level >= run->pass->floor.level)
        shared->kept_end = draft->size;
}

static void take_operation(struct stream_pass *run, const struct stored_item *item)
{
    struct operations *operations = &run->shared.operations;
    uint32_t ticket = operations_ticket(operations, item);
    if (!operations->spool) {
        stack_draft(run->stack, (struct draft_rank){(uint16_t)ticket, true}, item, true);
        return;
    }
    bool inside = run->shared.inside && item->until <= run->edge;
    if (!inside || item->cancels || item->channel.kind != CHANNEL_NONE)
        operations_tell(operations, ticket, (struct operation_news){item, .outside = !inside});
    if (inside)
        stack_hold_operation(run->stack, ticket, item->record.time);
}

static void take_item(struct stream_pass *run, const struct stored_item *item)
{
    const struct draft_rank always = {LEVEL_ALWAYS, false};
    switch (item->record.kind) {
    case STORED_ENTER:
    case STORED_FORK:
    case STORED_TEAM_BEGIN:
        stack_push(run->stack, item);
        break;
    case STORED_LEAVE:
    case STORED_JOIN:
    case STORED_TEAM_END:
        stack_pop(run->stack, item);
        break;
    case STORED_TASK_SWITCH:
        stack_switch_task(run->stack, item);
        break;
    case STORED_SAMPLE:
        take_sample(run, &item->record, item->bytes);
        break;
    case STORED_OPERATION:
        take_operation(run, item);
        break;
    case STORED_SNAPSHOT:
        if (item->repeats != STORED_ENTER || !pass_ignores(run->pass, item->record.index))
            stack_draft(run->stack, (struct draft_rank){LEVEL_LOWEST, false}, item, true);
        break;
    case STORED_PAUSE:
        g_free((uint8_t *)run->pause.bytes);
        run->pause = *item;
        run->pause.bytes = g_memdup2(item->bytes, item->record.size);
        stack_draft(run->stack, always, item, true);
        break;
    default:
        stack_draft(run->stack, always, item, item->record.kind != STORED_INCREMENT);
    }
}

/* The hot loop: enters, and the leaves of calls that leave no trace in the draft.  Returns END, or
   the first event that needs more, as all of start-up does.  */
static const struct event *follow_calls(struct stream_pass *run, const struct event *event,
                                        const struct event *end)
{
    const struct pass *pass = run->pass;
    const struct stored_name *names = (const struct stored_name *)run->reader->names->data;
    const uint64_t edge = run->edge, min_duration = pass->cut->min_duration;
    const unsigned floor = pass->draft ? pass->floor.level : LEVEL_COUNT;
    const bool inside = run->shared.inside, *ignored = pass->ignored;
    uint64_t *counts = pass->histogram->counts[RECORDS_OF_CALLS], *exclusive = pass->exclusive;
    struct call_frame *top = run->stack->frames + run->stack->depth;
    if (top->flags & FRAME_IN_STARTUP)
        return event;
    for (; event < end && G_LIKELY(event->time < edge); event++) {
        if (event->kind == EVENT_ENTER) {
            if (G_UNLIKELY(pass_starts_up(pass, names[event->ref].index)))
                break;
            top++;
            top->enter = event->time;
            top->inner = 0;
            top->name = names[event->ref];
            top->flags = 0;
            continue;
        }
        uint32_t function = top->name.index;
        if (G_UNLIKELY(event->kind != EVENT_LEAVE || top->flags || function == NO_INDEX ||
                       (event->ref != NO_INDEX && names[event->ref].index != function)))
            break;
        if (inside) {
            uint64_t ticks = event->time - top->enter;
            bool goes = ticks < min_duration || (ignored && ignored[function]);
            unsigned level = goes ? LEVEL_NEVER : level_of(ticks);
            if (G_UNLIKELY(level >= floor))
                break;
            counts[level] += 2;
            exclusive[function] += ticks - top->inner;
            top[-1].inner += ticks;
        }
        top--;
    }
    run->stack->depth = (uint32_t)(top - run->stack->frames);
    return event;
}

static struct stored_record record_of(const struct stored_reader *reader, const struct event *event)
{
    struct stored_record record = {
        .time = event->time,
        .process = reader->process,
        .id = NO_INDEX,
        .index = NO_INDEX,
        .kind = event->kind == EVENT_ENTER ? STORED_ENTER : STORED_LEAVE,
    };
    uint32_t place = event->ref;
    if (event->kind == EVENT_SAMPLE) {
        record.kind = STORED_SAMPLE;
        record.value = reader->batch.samples[event->ref].as_unsigned;
        place = reader->batch.samples[event->ref].counter;
    }
    if (place != NO_INDEX) {
        record.id = g_array_index(reader->names, struct stored_name, place).id;
        record.index = g_array_index(reader->names, struct stored_name, place).index;
    }
    return record;
}

static void settle_doubt(struct stream_pass *run, const struct stored_record *next)
{
    if (run->stack && run->stack->in_doubt && run->stack->process == next->process &&
        (next->kind == STORED_ENTER || next->kind == STORED_LEAVE))
        stack_settle_doubt(run->stack, next, run->time);
}

static void take_batch(struct stream_pass *run)
{
    const struct batch *batch = &run->reader->batch;
    const struct event *event = batch->events, *end = event + batch->event_count;
    while (event < end) {
        struct stored_record record = record_of(run->reader, event);
        settle_doubt(run, &record);
        if (!arrive(run, record.process, record.time))
            return;
        stack_reserve(run->stack, batch->event_count);
        const struct event *stop = follow_calls(run, event, end);
        if (stop > event)
            run->time = stop[-1].time;
        else if (record.kind == STORED_SAMPLE)
            take_sample(run, &record, NULL);
        else if (record.kind == STORED_ENTER)
            stack_push_call(run->stack, &record);
        else
            stack_pop(run->stack, &(struct stored_item){.record = record});
        event = MAX(stop, event + 1);
    }
}

static bool read_stream(struct stream_pass *run, GError **error)
{
    const struct pass *pass = run->pass;
    struct stored_reader *reader = run->reader;
    /* Only the survey must know what becomes of an operation after the last window.  */
    while (!reader->ended && (!pass->draft || run->window < cut_window_count(pass->cut))) {
        if (!pass->format->read(reader, error))
            return false;
        *pass->records += reader->batch.event_count + reader->has_item;
        take_batch(run);
        if (reader->has_item)
            settle_doubt(run, &reader->item.record);
        if (reader->has_item && arrive(run, reader->item.record.process, reader->item.record.time))
            take_item(run, &reader->item);
        if (run->stack && run->stack->depth > DEEPEST_STACK)
            return fail(error, _("%s: calls are nested deeper than the limit of %d"),
                        run->stream->path, DEEPEST_STACK);
        if (pass->reading->bytes_read >= BUFSIZ || reader->ended) {
            progress_advance(pass->progress, pass->reading->bytes_read);
            pass->reading->bytes_read = 0;
        }
    }
    return true;
}

bool pass_run(const struct pass *pass, uint32_t stream, struct operations operations,
              GError **error)
{
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)stack_free);
    g_autoptr(GArray) series = g_array_new(FALSE, FALSE, sizeof(struct series));
    struct stream_pass run = {
        .shared = {pass, operations, .samples_end = UINT64_MAX},
        .pass = pass,
        .stream = &pass->trace->streams[stream],
        .reader = pass->format->open(pass->trace, stream, pass->cut, pass->reading),
        .stacks = stacks,
        .edge = cut_window_at(pass->cut, 0)->from,
        .series = series,
    };
    forbid_taking_back(&run);
    bool done = read_stream(&run, error);
    for (guint i = 0; i < stacks->len; i++) {
        forbid_taking_back(&run);
        stack_end(stacks->pdata[i], run.time);
    }
    end_series(&run);
    if (!pass->draft && pass->last_samples)
        g_array_sort(pass->last_samples, order_uint64);
    pass->format->close(run.reader);
    g_free((uint8_t *)run.pause.bytes);
    idmap_clear(&run.places);
    int number = operations_clear(&run.shared.operations);
    return done && (!number || fail_errno(error, run.stream->path, number));
}
