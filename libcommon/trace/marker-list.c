#include "trace/marker-list.h"

enum {
    BLOCK_RECORDS = 256
};

static void marker_clear(void *data)
{
    struct listed_marker *marker = data;
    g_free(marker->name);
    g_free(marker->text);
}

/* The formats agree on the names of the fields, though not on their order.  */
static void add_marker(GArray *markers, const struct record_trace *trace,
                       const struct record *record)
{
    const struct record_kind *kind = &trace->kinds[record->kind];
    if (strcmp(kind->name, "marker") != 0)
        return;
    struct listed_marker marker = {0};
    for (unsigned i = 0; i < kind->field_count; i++) {
        const struct value *value = &record->values[i];
        const char *field = kind->fields[i].name;
        const struct definition *definition =
            value->type == VALUE_NAME && value->definition != NO_INDEX
                ? &trace->defined[value->definition]
                : NULL;
        if (value->type == VALUE_TIME) {
            marker.time = value->number;
        } else if (value->type == VALUE_TEXT && !marker.text) {
            marker.text = g_strndup(value->text, value->length);
        } else if (strcmp(field, "duration") == 0) {
            marker.duration = value->number;
        } else if (definition && definition->kind == DEFINITION_PROCESS) {
            marker.has_process = true;
            marker.process_id = (uint32_t)definition->id;
        } else if (definition && !marker.name && strcmp(field, "marker") == 0) {
            marker.name = g_strdup(definition->name);
        }
    }
    g_array_append_val(markers, marker);
}

GArray *marker_list_read(const struct record_trace *trace, struct diagnostics *diagnostics,
                         GError **error)
{
    struct reading reading = {TRACE_DEFAULT_BUFFER, .diagnostics = diagnostics};
    g_autoptr(GArray) markers = g_array_new(FALSE, FALSE, sizeof(struct listed_marker));
    g_array_set_clear_func(markers, marker_clear);
    struct record_block block;
    record_block_init(&block, BLOCK_RECORDS);
    bool done = true;
    for (uint32_t file = 0; done && file < trace->file_count; file++) {
        if (trace->files[file].section != SECTION_MARKERS)
            continue;
        struct record_cursor *cursor = record_cursor_open(trace, file, &reading);
        while (done && !cursor->ended) {
            record_block_reset(&block);
            done = record_cursor_read(cursor, &block, error);
            for (size_t i = 0; i < block.count; i++)
                add_marker(markers, trace, &block.records[i]);
        }
        record_cursor_close(cursor);
    }
    record_block_clear(&block);
    return done ? g_steal_pointer(&markers) : NULL;
}
