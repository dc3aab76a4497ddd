/* Markers, as instants.  Only beads have them.  */
#include "otfdump/timeline/timeline.h"

enum {
    BLOCK_BEADS = 256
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
static void add_spot(GArray *spots, const struct bead_trace *trace, const struct bead *bead)
{
    const struct bead_kind *kind = &trace->kinds[bead->kind];
    if (strcmp(kind->name, "marker") != 0)
        return;
    struct spot spot = {0};
    for (unsigned i = 0; i < kind->field_count; i++) {
        const struct datum *value = &bead->values[i];
        const char *field = kind->fields[i].name;
        const struct entity *entity = value->type == DATUM_NAME && value->entity != NO_INDEX
                                          ? &trace->entities[value->entity]
                                          : NULL;
        if (value->type == DATUM_TIME) {
            spot.time = value->number;
        } else if (value->type == DATUM_TEXT && !spot.text) {
            spot.text = g_strndup(value->text, value->length);
        } else if (strcmp(field, "duration") == 0) {
            spot.duration = value->number;
        } else if (entity && entity->kind == ENTITY_PROCESS) {
            spot.has_process = true;
            spot.process_id = (uint32_t)entity->id;
        } else if (entity && !spot.name && strcmp(field, "marker") == 0) {
            spot.name = g_strdup(entity->name);
        }
    }
    g_array_append_val(spots, spot);
}

GArray *spots_read(const struct dump *dump, GError **error)
{
    const struct bead_trace *trace = dump->trace;
    struct bead_reading reading = {TRACE_DEFAULT_BUFFER, false, dump->diagnostics};
    g_autoptr(GArray) spots = g_array_new(FALSE, FALSE, sizeof(struct spot));
    g_array_set_clear_func(spots, spot_clear);
    struct bead_block block;
    bead_block_init(&block, BLOCK_BEADS);
    bool done = true;
    for (uint32_t file = 0; done && file < trace->file_count; file++) {
        if (trace->files[file].section != SECTION_MARKERS ||
            dump->settings->skipped[SECTION_MARKERS])
            continue;
        struct bead_cursor *cursor = bead_cursor_open(trace, file, &reading);
        while (done && !cursor->ended) {
            bead_block_reset(&block);
            done = bead_cursor_read(cursor, &block, error);
            for (size_t i = 0; i < block.count; i++)
                add_spot(spots, trace, &block.beads[i]);
        }
        bead_cursor_close(cursor);
    }
    bead_block_clear(&block);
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
