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

    g_autoptr(GString) unmatched = g_string_new(NULL);
    bool matched = false;
    for (guint i = 0; i < list->items->len; i++) {
        const struct id_range *item = &g_array_index(list->items, struct id_range, i);
        if (bsearch(item, ids, count, sizeof *ids, locate_in_range)) {
            matched = true;
            continue;
        }
        g_string_append_printf(unmatched, unmatched->len ? ",%u" : "%u", item->first);
        if (item->last > item->first)
            g_string_append_printf(unmatched, "-%u", item->last);
    }
    if (!matched) {
        g_autofree char *available = idlist_format(ids, count);
        return fail(error,
                    _("%s: none of the chosen processes is in this trace, whose ids are %.200s"),
                    definitions->path, available);
    }
    if (unmatched->len)
        diagnostics_add(diagnostics, SEVERITY_WARNING, (struct place){definitions->path, 0},
                        _("has no process with the id %s; went on with the others"),
                        unmatched->str);
    return true;
}
