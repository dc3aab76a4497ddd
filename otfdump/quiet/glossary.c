#include "otfdump/quiet/glossary.h"

#include "util/order.h"

struct entry {
    const char *line;        /* equal lines are one pointer */
    uint32_t subject;        /* the definition without whose use it is left out, or NO_INDEX */
    guint names, name_count; /* in the glossary's names */
    bool in_markers;
};

struct glossary {
    const struct record_trace *trace;
    GArray *entries;
    GArray *names; /* definitions, as uint32_t */
    GStringChunk *lines;
};

struct glossary *glossary_new(const struct record_trace *trace)
{
    struct glossary *glossary = g_new(struct glossary, 1);
    *glossary =
        (struct glossary){trace, g_array_new(FALSE, FALSE, sizeof(struct entry)),
                          g_array_new(FALSE, FALSE, sizeof(uint32_t)), g_string_chunk_new(4096)};
    return glossary;
}

void glossary_free(struct glossary *glossary)
{
    g_array_unref(glossary->entries);
    g_array_unref(glossary->names);
    g_string_chunk_free(glossary->lines);
    g_free(glossary);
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

bool glossary_add(void *data, const struct page *page, GError **error)
{
    (void)error;
    struct glossary *glossary = data;
    const struct record_trace *trace = glossary->trace;
    for (size_t i = 0; i < page->block.count; i++) {
        const struct record *record = &page->block.records[i];
        g_autofree char *line =
            g_strndup(page->text.text + page->starts[i], page->starts[i + 1] - page->starts[i]);
        struct entry entry = {g_string_chunk_insert_const(glossary->lines, line),
                              subject_of(trace, record), glossary->names->len, 0,
                              trace->files[record->file].section == SECTION_MARKERS};
        sieve_each_name(record, &trace->kinds[record->kind], note_name, glossary->names);
        entry.name_count = glossary->names->len - entry.names;
        g_array_append_val(glossary->entries, entry);
    }
    return true;
}

static bool is_used(const struct entry *entry, const bool *used)
{
    return entry->subject == NO_INDEX || used[entry->subject];
}

void glossary_spread_use(const struct glossary *glossary, bool *used)
{
    /* Backwards, because a definition mostly names earlier ones: few rounds are needed.  */
    for (bool spread = true; spread;) {
        spread = false;
        for (guint i = glossary->entries->len; i-- > 0;) {
            const struct entry *entry = &g_array_index(glossary->entries, struct entry, i);
            for (guint k = 0; k < entry->name_count && is_used(entry, used); k++) {
                uint32_t definition = g_array_index(glossary->names, uint32_t, entry->names + k);
                spread |= !used[definition];
                used[definition] = true;
            }
        }
    }
}

GPtrArray *glossary_lines(const struct glossary *glossary, const bool *used, bool markers)
{
    /* Streams may each define the same thing, but a marker that is set twice counts twice.  */
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *lines = g_ptr_array_new();
    for (guint i = 0; i < glossary->entries->len; i++) {
        const struct entry *entry = &g_array_index(glossary->entries, struct entry, i);
        if (entry->in_markers == markers && is_used(entry, used) &&
            ((markers && entry->subject == NO_INDEX) ||
             g_hash_table_add(seen, (char *)entry->line)))
            g_ptr_array_add(lines, (char *)entry->line);
    }
    g_ptr_array_sort(lines, order_string);
    return lines;
}
