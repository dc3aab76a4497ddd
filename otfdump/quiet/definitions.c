#include "otfdump/quiet/definitions.h"

#include "util/order.h"

struct entry {
    const char *line;        /* equal lines are one pointer */
    uint32_t subject;        /* the definition without whose use it is left out, or NO_INDEX */
    guint names, name_count; /* in the array "names" */
    bool in_markers;
};

struct sorted_definitions {
    const struct record_trace *trace;
    GArray *entries;
    GArray *names; /* definitions, as uint32_t */
    GStringChunk *lines;
};

struct sorted_definitions *sorted_definitions_new(const struct record_trace *trace)
{
    struct sorted_definitions *sorted = g_new(struct sorted_definitions, 1);
    *sorted = (struct sorted_definitions){trace, g_array_new(FALSE, FALSE, sizeof(struct entry)),
                                          g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                                          g_string_chunk_new(4096)};
    return sorted;
}

void sorted_definitions_free(struct sorted_definitions *sorted)
{
    g_array_unref(sorted->entries);
    g_array_unref(sorted->names);
    g_string_chunk_free(sorted->lines);
    g_free(sorted);
}

static void note_name(void *names, uint32_t definition)
{
    g_array_append_val((GArray *)names, definition);
}

/* A process counts as used even if it did nothing.  */
static uint32_t subject_of(const struct record_trace *trace, const struct record *record)
{
    if (!(trace->kinds[record->kind].fields[0].flags & RECORD_SUBJECT) ||
        record->values[0].type != VALUE_NAME)
        return NO_INDEX;
    uint32_t definition = record->values[0].definition;
    return definition != NO_INDEX && trace->defined[definition].kind == DEFINITION_PROCESS
               ? NO_INDEX
               : definition;
}

void sorted_definitions_add(void *data, const struct text_block *formatted)
{
    struct sorted_definitions *sorted = data;
    const struct record_trace *trace = sorted->trace;
    for (size_t i = 0; i < formatted->block.count; i++) {
        const struct record *record = &formatted->block.records[i];
        g_autofree char *line = g_strndup(formatted->text.text + formatted->starts[i],
                                          formatted->starts[i + 1] - formatted->starts[i]);
        struct entry entry = {g_string_chunk_insert_const(sorted->lines, line),
                              subject_of(trace, record), sorted->names->len, 0,
                              trace->files[record->file].section == SECTION_MARKERS};
        record_each_name(record, &trace->kinds[record->kind], note_name, sorted->names);
        entry.name_count = sorted->names->len - entry.names;
        g_array_append_val(sorted->entries, entry);
    }
}

static bool is_used(const struct entry *entry, const bool *used)
{
    return entry->subject == NO_INDEX || used[entry->subject];
}

void sorted_definitions_spread_use(const struct sorted_definitions *sorted, bool *used)
{
    /* Backwards, because a definition mostly names earlier ones: few rounds are needed.  */
    for (bool spread = true; spread;) {
        spread = false;
        for (guint i = sorted->entries->len; i-- > 0;) {
            const struct entry *entry = &g_array_index(sorted->entries, struct entry, i);
            for (guint k = 0; k < entry->name_count && is_used(entry, used); k++) {
                uint32_t definition = g_array_index(sorted->names, uint32_t, entry->names + k);
                spread |= !used[definition];
                used[definition] = true;
            }
        }
    }
}

GPtrArray *sorted_definitions_lines(const struct sorted_definitions *sorted, const bool *used,
                                    bool markers)
{
    /* Streams may each define the same thing, but a marker that is set twice counts twice.  */
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *lines = g_ptr_array_new();
    for (guint i = 0; i < sorted->entries->len; i++) {
        const struct entry *entry = &g_array_index(sorted->entries, struct entry, i);
        if (entry->in_markers == markers && is_used(entry, used) &&
            ((markers && entry->subject == NO_INDEX) ||
             g_hash_table_add(seen, (char *)entry->line)))
            g_ptr_array_add(lines, (char *)entry->line);
    }
    g_ptr_array_sort(lines, order_string);
    return lines;
}
