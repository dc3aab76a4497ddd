#include "trace/definitions.h"

struct definitions *definitions_new(void)
{
    struct definitions *definitions = g_new0(struct definitions, 1);
    definitions->path = definitions->format = definitions->creator = "";
    definitions->strings = g_string_chunk_new(4096);
    definitions->blocks = g_ptr_array_new_with_free_func(g_free);
    return definitions;
}

void definitions_free(struct definitions *definitions)
{
    if (!definitions)
        return;
    g_string_chunk_free(definitions->strings);
    g_ptr_array_unref(definitions->blocks);
    g_free(definitions);
}

const char *definitions_keep(struct definitions *definitions, const char *text)
{
    return g_string_chunk_insert_const(definitions->strings, text);
}

void *definitions_allocate(struct definitions *definitions, size_t count, size_t size)
{
    void *block = g_malloc0_n(MAX(count, 1), size);
    g_ptr_array_add(definitions->blocks, block);
    return block;
}

static int locate_process(const void *id, const void *process)
{
    return COMPARE(*(const uint32_t *)id, ((const struct process *)process)->id);
}

uint32_t definitions_find_process(const struct definitions *definitions, uint32_t id)
{
    if (!definitions->process_count)
        return NO_INDEX;
    const struct process *found = bsearch(&id, definitions->processes, definitions->process_count,
                                          sizeof *found, locate_process);
    return found ? (uint32_t)(found - definitions->processes) : NO_INDEX;
}

uint32_t definitions_count_ranks(const struct definitions *definitions)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < definitions->process_count; i++)
        count += definitions->processes[i].kind == PROCESS_RANK;
    return count;
}

bool definitions_have(const struct definitions *definitions, enum process_kind kind)
{
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (definitions->processes[i].kind == kind)
            return true;
    return false;
}

uint32_t definitions_rank_of(const struct definitions *definitions, uint32_t process)
{
    while (definitions->processes[process].parent != NO_INDEX)
        process = definitions->processes[process].parent;
    return process;
}

bool definitions_is_warning(const char *comment)
{
    static const char prefix[] = "Warning:";
    return g_ascii_strncasecmp(comment + strspn(comment, " \t"), prefix, sizeof prefix - 1) == 0;
}

bool function_has_name(const struct function *function)
{
    if (!g_str_has_prefix(function->name, "function "))
        return true;
    g_autofree char *placeholder = g_strdup_printf("function %u", function->id);
    return !g_str_equal(function->name, placeholder);
}
