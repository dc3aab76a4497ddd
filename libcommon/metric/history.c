#include "metric/history.h"

#include "trace/batch.h"

enum {
    MOST_OPERATIONS = 64
};

struct process_history {
    GArray *operations; /* struct past_operation: since the last outermost fork or team began */
    uint32_t depth;     /* the forks and teams that are open */
    bool overflows;
    bool has_life_event;
    struct past_operation life_event; /* the thread's latest begin or end */
};

static void free_process(void *data)
{
    g_array_unref(((struct process_history *)data)->operations);
    g_free(data);
}

static struct process_history *history_of(struct history *history, uint32_t process)
{
    if (!history->processes)
        history->processes = g_hash_table_new_full(NULL, NULL, NULL, free_process);
    struct process_history *own =
        g_hash_table_lookup(history->processes, GUINT_TO_POINTER(process));
    if (!own) {
        own = g_new0(struct process_history, 1);
        own->operations = g_array_new(FALSE, FALSE, sizeof(struct past_operation));
        g_hash_table_insert(history->processes, GUINT_TO_POINTER(process), own);
    }
    return own;
}

static void follow_nesting(struct process_history *own, const struct past_operation *past)
{
    enum operation_kind kind = past->operation.kind;
    if (kind == OPERATION_JOIN || kind == OPERATION_TEAM_END) {
        own->depth -= own->depth > 0;
    } else if (!own->depth++) {
        g_array_set_size(own->operations, 0);
        own->overflows = false;
    }
    own->overflows |= own->operations->len == MOST_OPERATIONS;
    if (!own->overflows)
        g_array_append_vals(own->operations, past, 1);
}

/* Only the number of copies matters.  So many are under way only if the tracer never ends them.  */
static void follow_copies(GArray *copies, const struct past_operation *past)
{
    if (past->operation.kind == OPERATION_TRANSFER_DONE)
        g_array_set_size(copies, copies->len - (copies->len > 0));
    else if (copies->len < MOST_OPERATIONS)
        g_array_append_vals(copies, past, 1);
}

static void follow_operation(struct history *history, const struct process *processes,
                             const struct past_operation *past)
{
    enum operation_kind kind = past->operation.kind;
    if (kind >= OPERATION_FORK && kind <= OPERATION_TEAM_END) {
        follow_nesting(history_of(history, past->process), past);
    } else if (kind == OPERATION_THREAD_BEGIN || kind == OPERATION_THREAD_END) {
        struct process_history *own = history_of(history, past->process);
        own->life_event = *past;
        own->has_life_event = true;
    } else if (processes[past->process].kind == PROCESS_DEVICE &&
               (kind == OPERATION_PUT || kind == OPERATION_GET ||
                kind == OPERATION_TRANSFER_DONE)) {
        follow_copies(history_of(history, past->process)->operations, past);
    }
}

void history_follow(struct history *history, const struct definitions *definitions,
                    const struct batch *batch)
{
    for (uint32_t run = 0; batch->operation_count && run < batch->run_count; run++) {
        uint32_t process = batch->runs[run].process;
        for (uint32_t i = batch->runs[run].first_event; i < batch_run_end(batch, run); i++)
            if (batch->events[i].kind == EVENT_OPERATION)
                follow_operation(
                    history, definitions->processes,
                    &(struct past_operation){process, batch->operations[batch->events[i].ref]});
    }
}

bool history_list(const struct history *history, uint32_t process, GArray *operations)
{
    const struct process_history *own =
        history->processes ? g_hash_table_lookup(history->processes, GUINT_TO_POINTER(process))
                           : NULL;
    if (!own)
        return true;
    g_array_append_vals(operations, &own->life_event, own->has_life_event);
    g_array_append_vals(operations, own->operations->data, own->operations->len);
    return !own->overflows;
}

void history_clear(struct history *history)
{
    g_clear_pointer(&history->processes, g_hash_table_unref);
}
