/* Each explicit task has a stack of its own.  It stands on the call in which the thread's implicit
   task runs it, such as a barrier.  A suspended task leaves its calls, and resumes them later.  */

#include "metric/walker-private.h"

struct suspended_task {
    uint64_t id;
    uint32_t level; /* of its team among nested ones, each of which numbers its tasks anew */
    uint32_t count;
    uint32_t functions[]; /* outermost first */
};

static guint hash_task(const void *key)
{
    const struct suspended_task *task = key;
    return (guint)idmap_hash(task->id) + task->level;
}

static gboolean same_task(const void *left, const void *right)
{
    const struct suspended_task *a = left, *b = right;
    return a->id == b->id && a->level == b->level;
}

static uint32_t level_of(const struct task_stacks *tasks)
{
    return tasks->outer ? tasks->outer->len : 0;
}

void tasks_note_team(struct task_stacks *tasks, const struct operation *operation)
{
    if (!tasks->outer)
        tasks->outer = g_array_new(FALSE, FALSE, sizeof(struct running_task));
    GArray *outer = tasks->outer;
    if (operation->kind == OPERATION_TEAM_END && outer->len) {
        tasks->running = g_array_index(outer, struct running_task, outer->len - 1);
        g_array_set_size(outer, outer->len - 1);
    } else if (operation->kind == OPERATION_TEAM_BEGIN &&
               (outer->len || tasks->running.is_explicit)) {
        g_array_append_val(outer, tasks->running);
        tasks->running.is_explicit = false;
    }
}

static void suspend(struct walker *walker, uint64_t time)
{
    struct task_stacks *tasks = &walker->tasks;
    uint32_t depth = walker_depth(walker), base = tasks->running.base;
    if (depth <= base)
        return;
    struct suspended_task *task = g_malloc(sizeof *task + (depth - base) * sizeof *task->functions);
    *task = (struct suspended_task){tasks->running.id, level_of(tasks), depth - base};
    const struct track_row *rows = walker->tree.track.rows;
    for (uint32_t i = task->count, row = walker->tree.top; i-- > 0; row = rows[row].parent)
        task->functions[i] = rows[row].function;
    if (!tasks->suspended)
        tasks->suspended = g_hash_table_new_full(hash_task, same_task, g_free, NULL);
    g_hash_table_add(tasks->suspended, task);
    walker_unwind(walker, base, time);
}

bool tasks_switch(struct walker *walker, const struct operation *operation, GError **error)
{
    struct task_stacks *tasks = &walker->tasks;
    struct running_task *running = &tasks->running;
    if (operation->kind == OPERATION_TASK_COMPLETE) {
        /* What is still open was left in another thread.  */
        if (running->is_explicit && running->id == operation->task) {
            walker_unwind(walker, running->base, walker->now);
            running->is_explicit = false;
        }
        return true;
    }
    if (running->is_explicit)
        suspend(walker, walker->now);
    *running = (struct running_task){operation->task, walker_depth(walker),
                                     !(operation->flags & OPERATION_IMPLICIT_TASK)};
    struct suspended_task key = {operation->task, level_of(tasks), 0};
    void *found = NULL;
    if (!running->is_explicit || !tasks->suspended ||
        !g_hash_table_steal_extended(tasks->suspended, &key, &found, NULL))
        return true;
    g_autofree struct suspended_task *task = found;
    return walker_resume(walker, task->functions, task->count, walker->now, error);
}

void tasks_clear(struct task_stacks *tasks)
{
    g_clear_pointer(&tasks->outer, g_array_unref);
    g_clear_pointer(&tasks->suspended, g_hash_table_unref);
}
