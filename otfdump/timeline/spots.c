/* Markers, as instants.  Only records have them.  */
#include "otfdump/timeline/timeline.h"

enum {
    BLOCK_RECORDS = 256
};

struct spot {
    uint64_t time, duration; /* in ticks */
    uint32_t process_id;
    bool has_process;
    char *name, *text;
};

static void spot_clear(void *data)
{
    struct spot *spot = data;
    g_free(spot->name);
    g_free(spot->text);
}

/* The formats agree on the names of the fields, though not on their order.  */
static void add_spot(GArray *spots, const struct record_trace *trace, const struct record *record)
{
    const struct record_kind *kind = &trace->kinds[record->kind];
    if (strcmp(kind->name, "marker") != 0)
        return;
    struct spot spot = {0};
    for (unsigned i = 0; i < kind->field_count; i++) {
        const struct value *value = &record->values[i];
        const char *field = kind->fields[i].name;
        const struct definition *definition =
            value->type == VALUE_NAME && value->definition != NO_INDEX
                ? &trace->defined[value->definition]
                : NULL;
        if (value->type == VALUE_TIME) {
            spot.time = value->number;
        } else if (value->type == VALUE_TEXT && !spot.text) {
            spot.text = g_strndup(value->text, value->length);
        } else if (strcmp(field, "duration") == 0) {
            spot.duration = value->number;
        } else if (definition && definition->kind == DEFINITION_PROCESS) {
            spot.has_process = true;
            spot.process_id = (uint32_t)definition->id;
        } else if (definition && !spot.name && strcmp(field, "marker") == 0) {
            spot.name = g_strdup(definition->name);
        }
    }
    g_array_append_val(spots, spot);
}

GArray *spots_read(const struct dump *dump, GError **error)
{
    const struct record_trace *trace = dump->trace;
    struct record_reading reading = {TRACE_DEFAULT_BUFFER, false, dump->diagnostics};
    g_autoptr(GArray) spots = g_array_new(FALSE, FALSE, sizeof(struct spot));
    g_array_set_clear_func(spots, spot_clear);
    struct record_block block;
    record_block_init(&block, BLOCK_RECORDS);
    bool done = true;
    for (uint32_t file = 0; done && file < trace->file_count; file++) {
        if (trace->files[file].section != SECTION_MARKERS ||
            dump->settings->skipped[SECTION_MARKERS])
            continue;
        struct record_cursor *cursor = record_cursor_open(trace, file, &reading);
        while (done && !cursor->ended) {
            record_block_reset(&block);
            done = record_cursor_read(cursor, &block, error);
            for (size_t i = 0; i < block.count; i++)
                add_spot(spots, trace, &block.records[i]);
        }
        record_cursor_close(cursor);
    }
    record_block_clear(&block);
    return done ? g_steal_pointer(&spots) : NULL;
}

void spots_write(struct timeline *timeline, const GArray *spots)
{
    const struct definitions *definitions = timeline->definitions;
    const struct scan_result *scan = timeline->scan;
    for (guint i = 0; i < spots->len; i++) {
        const struct spot *spot = &g_array_index(spots, struct spot, i);
        uint32_t process =
            spot->has_process ? definitions_find_process(definitions, spot->process_id) : NO_INDEX;
        if (spot->time < scan->range.from || spot->time >= scan->range.to ||
            (process != NO_INDEX && !scan->selected[process]))
            continue;
        timeline_begin(timeline, process == NO_INDEX ? "\"ph\":\"i\",\"s\":\"g\"" : "\"ph\":\"i\"",
                       process, timeline_time(timeline, spot->time));
        timeline_put_text(timeline, ",\"cat\":\"marker\",\"name\":",
                          spot->name && *spot->name ? spot->name : "marker");
        timeline_put_text(timeline, ",\"args\":{\"text\":", spot->text ? spot->text : "");
        if (spot->duration) {
            buffer_put_string(&timeline->text, ",\"seconds\":");
            buffer_put_seconds(&timeline->text, spot->duration, 0, definitions->ticks_per_second);
        }
        buffer_put_string(&timeline->text, "}}");
        timeline_commit(timeline, UINT64_MAX);
    }
}
