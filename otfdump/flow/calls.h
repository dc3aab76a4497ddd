/* Follows each process's calls through its records.  */
#pragma once

#include "otfdump/quiet/stable.h"
#include "util/idmap.h"

struct frame {
    uint32_t id, function; /* the latter is a definition, or NO_INDEX */
    uint32_t depth, path;  /* of what happens inside; an ignored call adds to neither */
    uint32_t file;
    uint8_t own, around; /* the verdict on the function; and with it, those on all its callers */
    uint64_t line;
};

struct stack {
    struct frame *frames; /* the first stands for "outside any call" */
    uint32_t top, capacity;
    struct idmap deep; /* how often each id is open in the deep part, which is not searched */
};

/* A function, called REPEATS times in a row from the end of the path PARENT.  */
struct path {
    uint32_t parent, id, function, repeats;
    bool polls;
};

struct calls {
    const struct record_trace *trace;
    const uint8_t *verdicts;
    struct diagnostics *faults; /* gets the calls that do not balance; may be NULL */
    GArray *paths;              /* struct path, after the empty one; NULL if not wanted */

    GPtrArray *stacks;
    struct idmap stack_indexes, path_indexes;
    struct stack *current;
    uint32_t current_process;
};

void calls_init(struct calls *calls, const struct record_trace *trace, const uint8_t *verdicts,
                bool with_paths);
void calls_clear(struct calls *calls);

/* For the rare cases of calls_follow.  */
void calls_switch(struct calls *calls, uint32_t process);
bool calls_deepen(struct calls *calls, const struct record *record, GError **error);
bool calls_extend_path(struct calls *calls, struct record *record, GError **error);
const struct frame *calls_unwind(struct calls *calls, const struct record *record);

enum {
    CALLS_SHALLOW = 256
};

/* Sets the depth and path of RECORD, an event with TRAIT.  An enter or leave has the depth of its
   caller, and the path of its own call.
   Returns the call that it begins, ends or is in, which lasts until the next record; or NULL past a
   limit.  */
static inline const struct frame *calls_follow(struct calls *calls, struct record *record,
                                               enum record_trait trait, GError **error)
{
    if (G_UNLIKELY(!calls->current || calls->current_process != record->process_id))
        calls_switch(calls, record->process_id);
    struct stack *stack = calls->current;
    const struct value *name = record->values;
    const struct frame *frame = &stack->frames[stack->top];
    if (trait == TRAIT_LEAVE) {
        if (G_LIKELY(stack->top && stack->top < CALLS_SHALLOW &&
                     (name->type == VALUE_NONE || name->number == frame->id)))
            stack->top--;
        else
            frame = calls_unwind(calls, record);
    }
    record->depth = stack->frames[stack->top].depth;
    record->path = frame->path;
    if (trait != TRAIT_ENTER)
        return frame;

    if (G_UNLIKELY(stack->top + 1 >= MIN(stack->capacity, CALLS_SHALLOW)) &&
        !calls_deepen(calls, record, error))
        return NULL;
    uint32_t function = name->type == VALUE_NAME ? name->definition : NO_INDEX;
    uint8_t own = function == NO_INDEX ? 0 : calls->verdicts[function];
    struct frame *entered = &stack->frames[++stack->top];
    *entered = (struct frame){(uint32_t)name->number,
                              function,
                              record->depth + !(own & VERDICT_IGNORED),
                              record->path,
                              record->file,
                              own,
                              entered[-1].around | own,
                              record->line};
    return !calls->paths || calls_extend_path(calls, record, error) ? entered : NULL;
}

/* Reports each call that is still open.  */
void calls_report_open(const struct calls *calls);
