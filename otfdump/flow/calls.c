#include "otfdump/flow/calls.h"

#include <inttypes.h>

#include "metric/scan.h"
#include "util/error.h"
#include "util/i18n.h"

static void free_stack(void *data)
{
    struct stack *stack = data;
    idmap_clear(&stack->deep);
    g_free(stack->frames);
    g_free(stack);
}

void calls_init(struct calls *calls, const struct record_trace *trace, const uint8_t *verdicts,
                bool with_paths)
{
    *calls = (struct calls){
        .trace = trace, .verdicts = verdicts, .stacks = g_ptr_array_new_with_free_func(free_stack)};
    if (with_paths) {
        calls->paths = g_array_new(FALSE, TRUE, sizeof(struct path));
        g_array_set_size(calls->paths, 1);
    }
}

void calls_clear(struct calls *calls)
{
    if (calls->paths)
        g_array_unref(calls->paths);
    g_ptr_array_unref(calls->stacks);
    idmap_clear(&calls->stack_indexes);
    idmap_clear(&calls->path_indexes);
}

void calls_switch(struct calls *calls, uint32_t process)
{
    uint32_t index = idmap_get(&calls->stack_indexes, process);
    if (index == NO_INDEX) {
        struct stack *stack = g_new(struct stack, 1);
        *stack = (struct stack){.frames = g_new0(struct frame, 1), .capacity = 1};
        index = calls->stacks->len;
        idmap_set(&calls->stack_indexes, process, index);
        g_ptr_array_add(calls->stacks, stack);
    }
    calls->current = calls->stacks->pdata[index];
    calls->current_process = process;
}

static uint32_t deep_count(const struct stack *stack, uint32_t id)
{
    uint32_t count = idmap_get(&stack->deep, id);
    return count == NO_INDEX ? 0 : count;
}

bool calls_deepen(struct calls *calls, const struct record *record, GError **error)
{
    struct stack *stack = calls->current;
    uint32_t id = (uint32_t)record->values[0].number;
    if (stack->top == SCAN_DEEPEST_STACK)
        return fail(error, _("%s:%" PRIu64 ": calls are nested deeper than the limit of %d"),
                    calls->trace->files[record->file].path, record->line, SCAN_DEEPEST_STACK);
    if (stack->top + 1 == stack->capacity) {
        stack->capacity *= 2;
        stack->frames = g_renew(struct frame, stack->frames, stack->capacity);
    }
    if (stack->top + 1 >= CALLS_SHALLOW)
        idmap_set(&stack->deep, id, deep_count(stack, id) + 1);
    return true;
}

bool calls_extend_path(struct calls *calls, struct record *record, GError **error)
{
    struct frame *frame = &calls->current->frames[calls->current->top];
    if (frame->own & VERDICT_IGNORED)
        return true;
    uint32_t caller = frame->path;
    uint64_t key =
        idmap_pair(caller, frame->function == NO_INDEX ? frame->id ^ 1U << 31 : frame->function);
    record->path = frame->path = idmap_get(&calls->path_indexes, key);
    if (frame->path != NO_INDEX)
        return true;
    if (calls->paths->len > SCAN_MOST_PATHS)
        return fail(error, _("%s:%" PRIu64 ": there are more call paths than the limit of %d"),
                    calls->trace->files[record->file].path, record->line, SCAN_MOST_PATHS);

    const struct path *outer = &g_array_index(calls->paths, struct path, caller);
    bool recurs = caller && outer->id == frame->id && outer->function == frame->function;
    struct path path = {recurs ? outer->parent : caller, frame->id, frame->function,
                        recurs ? outer->repeats + 1 : 1, frame->around & VERDICT_POLLS};
    record->path = frame->path = calls->paths->len;
    idmap_set(&calls->path_indexes, key, frame->path);
    g_array_append_val(calls->paths, path);
    return true;
}

static char *function_name(const struct calls *calls, const struct frame *frame)
{
    return frame->function == NO_INDEX ? g_strdup_printf("<%u>", frame->id)
                                       : g_strdup(calls->trace->defined[frame->function].name);
}

static struct place place_of(const struct calls *calls, uint32_t file, uint64_t line)
{
    return (struct place){calls->trace->files[file].path, line};
}

/* The height of the call that the leave RECORD ends, or 0.  */
static uint32_t find_call(const struct stack *stack, const struct record *record)
{
    uint32_t id = (uint32_t)record->values[0].number, height = stack->top;
    if (record->values[0].type == VALUE_NONE)
        return height;
    if (!deep_count(stack, id))
        height = MIN(height, CALLS_SHALLOW - 1);
    while (height && stack->frames[height].id != id)
        height--;
    return height;
}

const struct frame *calls_unwind(struct calls *calls, const struct record *record)
{
    static const struct frame outside = {.function = NO_INDEX};
    struct stack *stack = calls->current;
    uint32_t height = find_call(stack, record);
    if (!height && calls->faults)
        diagnostics_add(calls->faults, SEVERITY_WARNING,
                        place_of(calls, record->file, record->line),
                        _("this leave matches no open call"));
    if (!height)
        return &outside;
    if (height < stack->top && calls->faults) {
        g_autofree char *left = function_name(calls, &stack->frames[height]);
        g_autofree char *inner = function_name(calls, &stack->frames[stack->top]);
        diagnostics_add(calls->faults, SEVERITY_WARNING,
                        place_of(calls, record->file, record->line),
                        _("'%s' is left while '%s' within it is still open"), left, inner);
    }
    for (; stack->top >= height; stack->top--) {
        uint32_t id = stack->frames[stack->top].id;
        if (stack->top >= CALLS_SHALLOW)
            idmap_set(&stack->deep, id, deep_count(stack, id) - 1);
    }
    return &stack->frames[height];
}

void calls_report_open(const struct calls *calls)
{
    for (guint i = 0; i < calls->stacks->len; i++) {
        const struct stack *stack = calls->stacks->pdata[i];
        for (const struct frame *frame = stack->frames + stack->top; frame > stack->frames;
             frame--) {
            g_autofree char *name = function_name(calls, frame);
            diagnostics_add(calls->faults, SEVERITY_WARNING,
                            place_of(calls, frame->file, frame->line),
                            _("this call of '%s' is never left"), name);
        }
    }
}
