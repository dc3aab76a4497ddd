/* Tasks on the stack of a thread.  A task stands on the one that it interrupts, as long as they
   nest.  When the thread goes back to a task further down, those above it are set aside with their
   calls.  So the stack has only what must be entered at the start of a window.  */
#include "trace/cut/stack.h"

static const struct draft_rank always = {LEVEL_ALWAYS, false};

struct suspended_task {
    uint64_t task;
    uint32_t count;
    struct call_frame frames[]; /* the task's own, and then its calls */
};

static void free_task(void *data)
{
    struct suspended_task *task = data;
    for (uint32_t i = 0; i < task->count; i++)
        g_free(frame_details(&task->frames[i]));
    g_free(task);
}

static struct call_frame *running_task(const struct call_stack *stack)
{
    return frame_task(stack->frames + stack->depth);
}

/* Takes TASK, which runs, and its calls off the stack.  */
static void set_aside(struct call_stack *stack, struct call_frame *task)
{
    uint32_t count = (uint32_t)(stack->frames + stack->depth - task) + 1;
    if (count == 1) {
        stack_remove_frame(stack, task);
        return;
    }
    struct suspended_task *aside = g_malloc(sizeof *aside + count * sizeof *task);
    *aside = (struct suspended_task){task->details->task, count};
    memcpy(aside->frames, task, count * sizeof *task);
    stack->depth -= count;
    if (!stack->suspended)
        stack->suspended = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_task);
    g_hash_table_replace(stack->suspended, &aside->task, aside);
}

/* A suspended call stays however short it is, as its leave may come in another thread.  */
static void suspend(struct call_stack *stack, struct call_frame *task, uint64_t time)
{
    uint32_t depth = stack->depth;
    for (; stack->stream->inside && stack->frames + stack->depth >= task; stack->depth--) {
        struct call_frame *frame = &stack->frames[stack->depth];
        struct stored_item stop = {.record = stack_record_of(stack, frame, STORED_SUSPEND, time)};
        frame_hold(frame, always);
        stack_finish(stack, frame, time, frame == task ? NULL : &stop);
    }
    stack->depth = depth;
    set_aside(stack, task);
}

/* A call that was suspended before the window is entered only now.  */
static void resume_call(struct call_stack *stack, struct call_frame frame, uint64_t time)
{
    const struct pass *pass = stack->stream->pass;
    frame.enter = time;
    frame.inner = 0;
    frame.flags &= ~(unsigned)FRAME_HOLDS;
    if (frame.flags & FRAME_DRAFTED) {
        stack_draft_enters(stack);
        frame_hold(&frame, always);
        struct stored_record record = stack_record_of(stack, &frame, STORED_RESUME, time);
        if (!pass_ignores(pass, frame.name.index))
            draft_add(pass->draft, always, &record, NULL);
        stack->stream->kept_end = pass->draft->size;
    }
    stack_reserve(stack, 1);
    stack->frames[++stack->depth] = frame;
}

/* Puts the task to which ITEM switches on the stack, with the calls that it has open.  */
static void start(struct call_stack *stack, struct stored_item item)
{
    stack_push_frame(stack, &item);
    void *found = NULL;
    if (!stack->suspended ||
        !g_hash_table_steal_extended(stack->suspended, &item.match, NULL, &found))
        return;
    struct suspended_task *task = found;
    for (uint32_t i = 1; i < task->count; i++)
        resume_call(stack, task->frames[i], item.record.time);
    task->count = 1;
    free_task(task);
}

void stack_switch_task(struct call_stack *stack, const struct stored_item *item)
{
    stack->has_tasks = true;
    struct call_frame *top = &stack->frames[stack->depth];
    if (frame_kind(top) == STORED_TASK_SWITCH)
        suspend(stack, top, item->record.time);
    struct call_frame *target = item->closing_size ? running_task(stack) : NULL;
    while (target && target->details->task != item->match)
        target = frame_task(target - 1);
    if (item->closing_size && !target) {
        start(stack, *item);
        return;
    }
    while (running_task(stack) != target)
        suspend(stack, running_task(stack), item->record.time);
    stack_draft(stack, always, item, true);
}

static void leave_calls(struct call_stack *stack, const struct suspended_task *task, uint64_t time)
{
    const struct frame_details *details = task->frames[0].details;
    struct stored_item item = {.record = details->opening,
                               .bytes = details->bytes,
                               .closing = details->bytes + details->opening.size,
                               .closing_size = details->closing_size,
                               .match = task->task};
    item.record.time = time;
    uint32_t below = stack->depth;
    start(stack, item);
    uint32_t depth = stack->depth;
    for (; stack->depth > below; stack->depth--) {
        stack_finish_early(stack, &stack->frames[stack->depth], time);
        stack->frames[stack->depth].flags &= ~(unsigned)FRAME_DRAFTED;
    }
    stack->depth = depth;
    set_aside(stack, &stack->frames[below + 1]);
}

void stack_leave_suspended(struct call_stack *stack, uint64_t time)
{
    g_autoptr(GList) tasks = stack->suspended ? g_hash_table_get_values(stack->suspended) : NULL;
    for (const GList *link = tasks; link; link = link->next) {
        const struct suspended_task *task = link->data;
        if (task->frames[1].flags & FRAME_DRAFTED)
            leave_calls(stack, task, time);
    }
}
