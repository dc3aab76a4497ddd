#include "metric/selection.h"

#include "util/error.h"
#include "util/i18n.h"

bool *selection_of_processes(const struct definitions *definitions, const struct idlist *list)
{
    bool *selected = g_new0(bool, definitions->process_count + 1);
    for (uint32_t i = 0; i < definitions->process_count; i++)
        selected[i] = definitions->processes[i].stream != NO_INDEX &&
                      (!list || idlist_contains(list, definitions->processes[i].id));
    return selected;
}

bool selection_needs_stream(const bool *selected, const struct stream *stream)
{
    for (uint32_t i = 0; i < stream->process_count; i++)
        if (selected[stream->processes[i]])
            return true;
    return !stream->process_count;
}

static int locate_in_range(const void *key, const void *element)
{
    const struct id_range *range = key;
    uint32_t id = *(const uint32_t *)element;
    return id < range->first ? 1 : -(id > range->last);
}

/* The items of LIST that hold none of the ascending IDS, counted from LOWEST.  *MATCHED tells
   whether any other item is left.  */
static char *list_unmatched(const struct idlist *list, const uint32_t *ids, size_t count,
                            uint32_t lowest, bool *matched)
{
    GString *unmatched = g_string_new(NULL);
    for (guint i = 0; i < list->items->len; i++) {
        const struct id_range *item = &g_array_index(list->items, struct id_range, i);
        if (bsearch(item, ids, count, sizeof *ids, locate_in_range)) {
            *matched = true;
            continue;
        }
        g_string_append_printf(unmatched, unmatched->len ? ",%u" : "%u", item->first - 1 + lowest);
        if (item->last > item->first)
            g_string_append_printf(unmatched, "-%u", item->last - 1 + lowest);
    }
    return g_string_free(unmatched, FALSE);
}

void selection_note_colon(const struct definitions *definitions, const struct idlist *list,
                          struct diagnostics *diagnostics)
{
    if (list->has_colon)
        diagnostics_add(diagnostics, SEVERITY_NOTE, (struct place){definitions->path, 0},
                        _("a colon in a list of processes separates, as a comma does; a range is "
                          "written 2-5"));
}

bool selection_check(const struct definitions *definitions, const struct idlist *list,
                     struct diagnostics *diagnostics, GError **error)
{
    if (!list)
        return true;
    g_autofree uint32_t *ids = g_new(uint32_t, definitions->process_count + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (definitions->processes[i].stream != NO_INDEX)
            ids[count++] = definitions->processes[i].id;

    bool matched = false;
    g_autofree char *unmatched = list_unmatched(list, ids, count, 1, &matched);
    if (!matched) {
        g_autofree char *available = idlist_format(ids, count);
        return fail(error,
                    _("%s: none of the chosen processes is in this trace, whose ids are %.200s"),
                    definitions->path, available);
    }
    if (*unmatched)
        diagnostics_add(diagnostics, SEVERITY_WARNING, (struct place){definitions->path, 0},
                        _("has no process with the id %s; went on with the others"), unmatched);
    selection_note_colon(definitions, list, diagnostics);
    return true;
}

/* With ALONE, nothing but RANKS was chosen, so one of them must be there.  */
static bool check_ranks(const struct definitions *definitions, const struct idlist *ranks,
                        bool alone, struct diagnostics *diagnostics, GError **error)
{
    g_autofree uint32_t *ids = g_new(uint32_t, definitions->process_count + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        const struct process *process = &definitions->processes[i];
        if (process->kind == PROCESS_RANK && process->stream != NO_INDEX)
            ids[count++] = process->id;
    }
    bool matched = false;
    g_autofree char *unmatched = list_unmatched(ranks, ids, count, 0, &matched);
    if (!matched && alone) {
        for (size_t i = 0; i < count; i++)
            ids[i]--;
        g_autofree char *available = idlist_format(ids, count);
        return fail(error,
                    _("%s: none of the chosen ranks is in this trace, whose ranks are %.200s"),
                    definitions->path, available);
    }
    if (*unmatched)
        diagnostics_add(diagnostics, SEVERITY_WARNING, (struct place){definitions->path, 0},
                        _("has no rank %s; went on with the others"), unmatched);
    selection_note_colon(definitions, ranks, diagnostics);
    return true;
}

struct idlist *selection_with_ranks(const struct definitions *definitions,
                                    const struct idlist *processes, const struct idlist *ranks,
                                    struct diagnostics *diagnostics, GError **error)
{
    if (!check_ranks(definitions, ranks, !processes, diagnostics, error))
        return NULL;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct id_range));
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        const struct process *process = &definitions->processes[i],
                             *rank = &definitions->processes[definitions_rank_of(definitions, i)];
        struct id_range range = {process->id, process->id};
        if (process->stream != NO_INDEX && rank->kind == PROCESS_RANK &&
            idlist_contains(ranks, rank->id))
            g_array_append_val(ranges, range);
    }
    struct idlist *list = idlist_new();
    if (processes) {
        g_array_append_vals(ranges, processes->items->data, processes->items->len);
        list->has_colon = processes->has_colon && !ranks->has_colon;
    }
    idlist_add(list, (const struct id_range *)ranges->data, ranges->len);
    return list;
}
