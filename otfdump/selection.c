#include "otfdump/selection.h"

#include "metric/selection.h"

uint32_t outermost_ancestor(const struct record_trace *trace, uint32_t process)
{
    uint32_t ancestor = process;
    for (uint32_t steps = 0; steps <= trace->defined_count; steps++) {
        if (trace->defined[ancestor].parent == NO_INDEX)
            return ancestor;
        ancestor = trace->defined[ancestor].parent;
    }
    return process;
}

/* Without a master file, only reading tells which processes there are.  */
static bool knows_processes(const struct trace *trace)
{
    for (uint32_t i = 0; trace && i < trace->stream_count; i++)
        if (!trace->streams[i].process_count)
            return false;
    return trace;
}

static void add_list(struct idlist *to, const struct idlist *from)
{
    if (from)
        idlist_add(to, (const struct id_range *)from->items->data, from->items->len);
}

static void add_descendants(struct idlist *to, const struct record_trace *trace,
                            const struct idlist *ranks)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct id_range));
    for (uint32_t i = 0; i < trace->defined_count; i++) {
        struct id_range own = {(uint32_t)trace->defined[i].id, (uint32_t)trace->defined[i].id};
        if (trace->defined[i].kind == DEFINITION_PROCESS &&
            idlist_contains(ranks, (uint32_t)trace->defined[outermost_ancestor(trace, i)].id))
            g_array_append_val(ranges, own);
    }
    idlist_add(to, (const struct id_range *)ranges->data, ranges->len);
}

bool select_processes(const struct settings *settings, const struct record_trace *trace,
                      struct idlist **chosen, struct diagnostics *diagnostics, GError **error)
{
    const struct idlist *processes = settings->processes, *ranks = settings->ranks;
    const struct definitions *known =
        knows_processes(trace->trace) ? trace->trace->definitions : NULL;
    *chosen = NULL;
    if (!processes && !ranks)
        return true;
    if (known && ranks) {
        *chosen = selection_with_ranks(known, processes, ranks, diagnostics, error);
    } else {
        *chosen = idlist_new();
        (*chosen)->has_colon = processes && processes->has_colon;
        add_list(*chosen, processes);
        add_list(*chosen, ranks);
        if (ranks)
            add_descendants(*chosen, trace, ranks);
    }
    return *chosen && (!known || selection_check(known, *chosen, diagnostics, error));
}
