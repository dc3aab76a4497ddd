#include "trace/cut/stack.h"

#include "util/i18n.h"

enum {
    /* A call with more operations gives them the level that it has reached so far.  */
    MOST_TICKETS = 1024
};

struct call_stack *stack_new(struct stream_state *stream, uint32_t process)
{
    struct call_stack *stack = g_new(struct call_stack, 1);
    *stack = (struct call_stack){stream, process,
                                 .tickets = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    stack_reserve(stack, 1);
    stack->frames[0] = (struct call_frame){.flags = FRAME_IS_NO_CALL | FRAME_DRAFTED};
    return stack;
}

void stack_free(struct call_stack *stack)
{
    for (uint32_t i = 1; i <= stack->depth; i++)
        g_free(frame_details(&stack->frames[i]));
    g_free(stack->frames);
    g_clear_pointer(&stack->suspended, g_hash_table_unref);
    g_array_unref(stack->tickets);
    g_free(stack);
}

void stack_reserve(struct call_stack *stack, uint32_t count)
{
    if (stack->depth + count < stack->capacity)
        return;
    stack->capacity = 2 * stack->depth + count + 1;
    stack->frames = g_renew(struct call_frame, stack->frames, stack->capacity);
}

static bool is_ignored(const struct pass *pass, const struct call_frame *frame)
{
    return !(frame->flags & FRAME_IS_NO_CALL) && pass_ignores(pass, frame->name.index);
}

static bool interrupts_task(struct call_frame *frame)
{
    return frame_kind(frame) == STORED_TASK_SWITCH && frame_task(frame - 1);
}

/* The call that gets the time which FRAME does not take, or NULL.  In a profile, a task stands on
   the call that runs tasks, and not on the task that it interrupts.  */
static struct call_frame *caller_of(const struct call_stack *stack, struct call_frame *frame)
{
    do
        frame = interrupts_task(frame) ? frame_task(frame - 1) : frame - 1;
    while (frame > stack->frames && frame->flags & FRAME_IS_NO_CALL);
    return frame > stack->frames ? frame : NULL;
}

static void add_time(const struct pass *pass, const struct call_frame *call, uint64_t ticks)
{
    if (call && call->name.index != NO_INDEX && !(call->flags & FRAME_IN_STARTUP))
        pass->exclusive[call->name.index] += ticks;
}

struct stored_record stack_record_of(const struct call_stack *stack, const struct call_frame *frame,
                                     enum stored_kind kind, uint64_t time)
{
    return (struct stored_record){time, 0, 0, stack->process, frame->name.id, frame->name.index,
                                  kind};
}

/* Tells the sums of the result which call runs beneath TASK, from a STORED_RESUME on and until a
   STORED_SUSPEND.  Neither is written.  */
static void draft_caller(const struct call_stack *stack, struct call_frame *task,
                         enum stored_kind kind, uint64_t time)
{
    const struct pass *pass = stack->stream->pass;
    struct call_frame *caller = caller_of(stack, task);
    while (caller && is_ignored(pass, caller))
        caller = caller_of(stack, caller);
    struct stored_record record = stack_record_of(stack, task, kind, time);
    record.index = caller ? caller->name.index : NO_INDEX;
    draft_add(pass->draft, (struct draft_rank){LEVEL_ALWAYS, false}, &record, NULL);
}

static void draft_enter(struct call_stack *stack, struct call_frame *frame)
{
    const struct stream_state *stream = stack->stream;
    struct spool *draft = stream->pass->draft;
    const struct frame_details *details = frame_details(frame);
    struct stored_record enter = stack_record_of(stack, frame, frame_kind(frame), frame->enter);
    enter.size = details ? details->opening.size : 0;
    bool is_led = stream->pass->format->samples_lead && stream->samples_end == draft->size &&
                  stream->samples_time == frame->enter;
    frame->flags |= FRAME_DRAFTED;
    frame->offset = frame->origin = draft->size;
    if (is_led)
        frame->origin = stream->samples_begin;
    if (!is_ignored(stream->pass, frame))
        draft_add(draft, (struct draft_rank){0}, &enter, details ? details->bytes : NULL);
    if (interrupts_task(frame))
        draft_caller(stack, frame, STORED_RESUME, frame->enter);
}

void stack_draft_enters(struct call_stack *stack)
{
    if (!stack->stream->pass->draft)
        return;
    uint32_t drafted = stack->depth;
    while (!(stack->frames[drafted].flags & FRAME_DRAFTED))
        drafted--;
    while (drafted < stack->depth)
        draft_enter(stack, &stack->frames[++drafted]);
}

static void start_holding(struct call_frame *frame)
{
    if (frame->flags & FRAME_HOLDS)
        return;
    frame->flags |= FRAME_HOLDS;
    frame->held = (struct draft_rank){0};
    frame->ticket_count = 0;
}

void frame_hold(struct call_frame *frame, struct draft_rank rank)
{
    if (!rank.level)
        return;
    start_holding(frame);
    frame->held.level = MAX(frame->held.level, rank.level);
    frame->held.of_operation |= rank.of_operation;
}

static bool is_drafted(const struct pass *pass, struct draft_rank rank)
{
    return pass->draft && threshold_keeps(pass->floor, rank.level, rank.of_operation);
}

static void count(const struct pass *pass, struct draft_rank rank, unsigned records)
{
    pass->histogram
        ->counts[rank.of_operation ? RECORDS_OF_OPERATIONS : RECORDS_OF_CALLS][rank.level] +=
        records;
}

void stack_draft(struct call_stack *stack, struct draft_rank rank, const struct stored_item *item,
                 bool holds)
{
    const struct pass *pass = stack->stream->pass;
    if (!stack->stream->inside || !rank.level)
        return;
    count(pass, rank, 1);
    if (holds)
        frame_hold(&stack->frames[stack->depth], rank);
    if (!is_drafted(pass, rank))
        return;
    stack_draft_enters(stack);
    draft_add(pass->draft, rank, &item->record, item->bytes);
    stack->stream->kept_end = pass->draft->size;
}

/* FRAME is the innermost that has tickets.  */
static void settle_tickets(struct call_stack *stack, struct call_frame *frame, uint64_t time)
{
    if (!(frame->flags & FRAME_HOLDS))
        return;
    unsigned level = frame == stack->frames ? LEVEL_ALWAYS : level_of(time - frame->enter);
    guint first = stack->tickets->len - frame->ticket_count;
    for (guint i = first; i < stack->tickets->len; i++)
        operations_tell(&stack->stream->operations, g_array_index(stack->tickets, uint32_t, i),
                        (struct operation_news){.level = level});
    count(stack->stream->pass, (struct draft_rank){(uint16_t)level, true}, frame->ticket_count);
    g_array_set_size(stack->tickets, first);
    frame->ticket_count = 0;
}

void stack_hold_operation(struct call_stack *stack, uint32_t ticket, uint64_t time)
{
    struct call_frame *frame = &stack->frames[stack->depth];
    start_holding(frame);
    frame->held.of_operation = true;
    g_array_append_val(stack->tickets, ticket);
    if (++frame->ticket_count == MOST_TICKETS || !stack->depth)
        settle_tickets(stack, frame, time);
}

/* Adds up the times of a call that lasted TICKS.  */
static struct draft_rank rank_call(const struct pass *pass, struct call_frame *frame,
                                   uint64_t ticks)
{
    /* The time of a dropped MPI_Init would count as work.  */
    if (frame->flags & FRAME_IN_STARTUP && !(frame[-1].flags & FRAME_IN_STARTUP))
        frame_hold(frame, (struct draft_rank){LEVEL_ALWAYS, false});
    struct draft_rank rank = frame->flags & FRAME_HOLDS ? frame->held : (struct draft_rank){0};
    add_time(pass, frame, ticks - MIN(frame->inner, ticks));
    frame[-1].inner += ticks;
    frame_hold(frame - 1, rank);
    if (is_ignored(pass, frame))
        return (struct draft_rank){0};
    if (ticks >= pass->cut->min_duration)
        rank.level = (uint16_t)MAX(rank.level, level_of(ticks));
    return rank;
}

/* A team has one level on all its threads, whatever each of them holds.  */
static struct draft_rank rank_other(const struct call_stack *stack, struct call_frame *frame,
                                    uint64_t ticks)
{
    struct stream_state *stream = stack->stream;
    struct frame_details *details = frame->details;
    struct draft_rank held = frame->flags & FRAME_HOLDS ? frame->held : (struct draft_rank){0};
    struct draft_rank rank = {LEVEL_ALWAYS, false};
    if (details->opening.kind != STORED_TASK_SWITCH) {
        operations_tell(&stream->operations, details->ticket,
                        (struct operation_news){.level = MAX(level_of(ticks), held.level),
                                                .outside = details->was_inside ? 0 : -1});
        details->was_inside = true;
        rank.level = (uint16_t)operations_level(&stream->operations, details->ticket);
        rank.of_operation = rank.level != LEVEL_NEVER;
    }
    bool interrupts = interrupts_task(frame);
    if (interrupts)
        add_time(stream->pass, caller_of(stack, frame), ticks - MIN(frame->inner, ticks));
    frame[-1].inner += interrupts ? ticks : frame->inner;
    frame_hold(frame - 1, held);
    frame_hold(frame - 1, rank);
    return rank;
}

void stack_finish(struct call_stack *stack, struct call_frame *frame, uint64_t time,
                  const struct stored_item *leave)
{
    struct stream_state *stream = stack->stream;
    const struct pass *pass = stream->pass;
    for (struct call_frame *above = stack->frames + stack->depth; above >= frame; above--)
        settle_tickets(stack, above, time);
    struct draft_rank rank = frame->flags & FRAME_IS_NO_CALL
                                 ? rank_other(stack, frame, time - frame->enter)
                                 : rank_call(pass, frame, time - frame->enter);
    count(pass, rank, 2);
    if (is_drafted(pass, rank)) {
        stack_draft_enters(stack);
        draft_set_rank(pass->draft, frame->offset, rank);
        if (interrupts_task(frame))
            draft_caller(stack, frame, STORED_SUSPEND, time);
        if (leave)
            draft_add(pass->draft, rank, &leave->record, leave->bytes);
        stream->kept_end = pass->draft->size;
    } else if (frame->flags & FRAME_DRAFTED && frame == stack->frames + stack->depth &&
               frame->offset >= stream->kept_end) {
        spool_truncate(pass->draft, MAX(frame->origin, stream->kept_end));
        stream->samples_end = UINT64_MAX;
    }
}

void stack_finish_early(struct call_stack *stack, struct call_frame *frame, uint64_t time)
{
    const struct frame_details *details = frame_details(frame);
    struct stored_item leave = {
        .record = stack_record_of(
            stack, frame, frame->flags & FRAME_IS_NO_CALL ? STORED_OTHER : STORED_LEAVE, time)};
    /* A task ends with a switch to the one that it interrupted.  */
    const struct call_frame *outer =
        frame_kind(frame) == STORED_TASK_SWITCH ? frame_task(frame - 1) : NULL;
    if (outer) {
        leave.record.size = outer->details->opening.size;
        leave.bytes = outer->details->bytes;
    } else if (details) {
        leave.record.size = details->closing_size;
        leave.bytes = details->bytes + details->opening.size;
    }
    stack_finish(stack, frame, time, &leave);
}

void stack_remove_frame(struct call_stack *stack, struct call_frame *frame)
{
    g_free(frame_details(frame));
    memmove(frame, frame + 1, (size_t)(stack->frames + stack->depth - frame) * sizeof *frame);
    stack->depth--;
}

static struct call_frame *push(struct call_stack *stack, const struct stored_record *record)
{
    stack_reserve(stack, 1);
    struct call_frame *frame = &stack->frames[++stack->depth];
    *frame = (struct call_frame){.enter = record->time,
                                 .name = {record->id, record->index},
                                 .flags = frame[-1].flags & FRAME_IN_STARTUP};
    if (record->kind != STORED_ENTER)
        frame->flags |= FRAME_IS_NO_CALL;
    else if (pass_starts_up(stack->stream->pass, record->index))
        frame->flags |= FRAME_IN_STARTUP;
    return frame;
}

void stack_push_call(struct call_stack *stack, const struct stored_record *enter)
{
    push(stack, enter);
}

struct frame_details *stack_push_frame(struct call_stack *stack, const struct stored_item *item)
{
    struct frame_details *details =
        g_malloc(sizeof *details + item->record.size + item->closing_size);
    *details = (struct frame_details){item->record, item->closing_size, .task = item->match};
    memcpy(details->bytes, item->bytes, item->record.size);
    if (item->closing_size)
        memcpy(details->bytes + item->record.size, item->closing, item->closing_size);
    struct call_frame *frame = push(stack, &item->record);
    frame->flags |= FRAME_HAS_DETAILS;
    frame->details = details;
    return details;
}

void stack_push(struct call_stack *stack, const struct stored_item *item)
{
    struct frame_details *details = stack_push_frame(stack, item);
    if (item->record.kind == STORED_ENTER)
        return;
    /* A fork and its team are one operation.  */
    const struct call_frame *outer = &stack->frames[stack->depth - 1];
    struct operations *operations = &stack->stream->operations;
    details->ticket = item->record.kind == STORED_TEAM_BEGIN && frame_kind(outer) == STORED_FORK
                          ? outer->details->ticket
                          : operations_ticket(operations, item);
    operations_tell(operations, details->ticket, (struct operation_news){item, .outside = 1});
}

/* The frame that RECORD ends, or NULL.  */
static struct call_frame *find_frame(const struct call_stack *stack,
                                     const struct stored_record *record)
{
    enum stored_kind kind = record->kind == STORED_LEAVE  ? STORED_ENTER
                            : record->kind == STORED_JOIN ? STORED_FORK
                                                          : STORED_TEAM_BEGIN;
    for (struct call_frame *frame = stack->frames + stack->depth; frame > stack->frames; frame--)
        if (frame_kind(frame) == kind &&
            (record->id == NO_INDEX || frame->name.index == record->index))
            return frame;
    return NULL;
}

static void warn_of_nesting(const struct call_stack *stack)
{
    const struct pass *pass = stack->stream->pass;
    if (stack->stream->inside)
        diagnostics_add(pass->reading->diagnostics, SEVERITY_WARNING,
                        ((struct place){pass->trace->definitions->path, 0}),
                        _("has enters and leaves that do not match; mended them as otfprofile "
                          "does"));
}

static void end_innermost(struct call_stack *stack, uint64_t time)
{
    if (stack->stream->inside)
        stack_finish_early(stack, &stack->frames[stack->depth], time);
    stack_remove_frame(stack, &stack->frames[stack->depth]);
}

/* These two follow metric/walker-leaves.c, so that the profile stays the same.  */
static void mend_stray(struct call_stack *stack, uint64_t time)
{
    warn_of_nesting(stack);
    if (frame_kind(&stack->frames[stack->depth]) != STORED_ENTER)
        return;
    if (stack->renames || stack->stream->pass->renames_calls)
        end_innermost(stack, time);
    else
        stack->in_doubt = true;
}

void stack_settle_doubt(struct call_stack *stack, const struct stored_record *next, uint64_t now)
{
    const struct call_frame *top = &stack->frames[stack->depth];
    stack->in_doubt = false;
    if (frame_kind(top) != STORED_ENTER)
        return;
    /* The innermost call has ended if it is entered again, or if its caller is left.  */
    bool same = next->index == top->name.index;
    stack->renames = next->kind == STORED_ENTER ? same
                                                : !same && frame_kind(top - 1) == STORED_ENTER &&
                                                      next->index == top[-1].name.index;
    if (stack->renames)
        end_innermost(stack, now);
}

void stack_pop(struct call_stack *stack, const struct stored_item *item)
{
    const struct stored_record *record = &item->record;
    struct call_frame *frame = find_frame(stack, record);
    bool mends = record->kind == STORED_LEAVE && !stack->has_tasks;
    /* The kernels of one queue may overlap.  */
    const struct definitions *definitions = stack->stream->pass->trace->definitions;
    mends &= !frame || definitions->processes[stack->process].kind != PROCESS_DEVICE;
    if (!frame) {
        if (mends)
            mend_stray(stack, record->time);
        else if (!pass_ignores(stack->stream->pass, record->index))
            stack_draft(stack, (struct draft_rank){LEVEL_ALWAYS, false}, item, true);
        return;
    }
    while (mends && frame < stack->frames + stack->depth &&
           frame_kind(&stack->frames[stack->depth]) == STORED_ENTER) {
        warn_of_nesting(stack);
        end_innermost(stack, record->time);
    }
    if (stack->stream->inside)
        stack_finish(stack, frame, record->time, item);
    stack_remove_frame(stack, frame);
}

void stack_enter_window(struct call_stack *stack, uint64_t time)
{
    for (uint32_t i = 1; i <= stack->depth; i++) {
        stack->frames[i].enter = time;
        stack->frames[i].inner = 0;
    }
}

void stack_leave_window(struct call_stack *stack, uint64_t time)
{
    stack_leave_suspended(stack, time);
    uint32_t depth = stack->depth;
    for (; stack->depth; stack->depth--) {
        stack_finish_early(stack, &stack->frames[stack->depth], time);
        stack->frames[stack->depth].flags &= ~(unsigned)(FRAME_DRAFTED | FRAME_HOLDS);
    }
    stack->depth = depth;
}

void stack_end(struct call_stack *stack, uint64_t time)
{
    while (stack->depth && stack->stream->inside) {
        struct call_frame *top = &stack->frames[stack->depth];
        /* Another thread may go on with a task's calls.  */
        if (stack->has_tasks) {
            stack_finish(stack, top, time, NULL);
            stack_remove_frame(stack, top);
            continue;
        }
        if (frame_kind(top) == STORED_ENTER)
            warn_of_nesting(stack);
        end_innermost(stack, time);
    }
}
