#include "trace/record-format.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "trace/format.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/idmap.h"

static const struct record_format *const formats[FORMAT_COUNT] = {
    [FORMAT_OTF1] = &otf1_record_format,
#ifdef HAVE_OTF2
    [FORMAT_OTF2] = &otf2_record_format,
#endif
};

enum {
    /* For a look at the start of a file.  */
    GLANCE_RECORDS = 16,
    GLANCE_BYTES = 4096
};

struct record_faults {
    struct idmap undefined;
};

static struct record_trace *new_trace(const struct record_format *format)
{
    struct record_trace *trace = g_malloc0(format->trace_size);
    trace->format = format;
    trace->chosen = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    trace->diagnostics = diagnostics_new();
    return trace;
}

static struct record_trace *open_whole(const char *name, GError **error)
{
    struct trace *events = trace_open(name, error);
    if (!events)
        return NULL;
    struct record_trace *trace = new_trace(formats[events->format->id]);
    trace->trace = events;
    trace->whole = true;
    diagnostics_merge(trace->diagnostics, events->diagnostics);
    if (!trace->format->open_whole(trace, error)) {
        record_trace_close(trace);
        return NULL;
    }
    for (uint32_t i = 0; i < trace->file_count; i++)
        g_array_append_val(trace->chosen, i);
    return trace;
}

/* Adds to STREAMS those of the processes that descend from one in the stream ROOT.  */
static void find_descendants(const struct record_trace *trace, uint32_t root, struct idmap *streams)
{
    g_autofree bool *in_family = g_new0(bool, trace->defined_count + 1);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = 0; i < trace->defined_count; i++) {
            const struct definition *process = &trace->defined[i];
            if (process->kind != DEFINITION_PROCESS || in_family[i])
                continue;
            in_family[i] = process->stream == root ||
                           (process->parent != NO_INDEX && in_family[process->parent]);
            grew |= in_family[i];
            if (in_family[i] && process->stream != root && process->stream != NO_INDEX)
                idmap_set(streams, process->stream, 0);
        }
    }
}

static struct record_trace *open_part(const struct record_format *format, const char *name,
                                      GError **error)
{
    if (access(name, R_OK) != 0) {
        fail_errno(error, name, errno);
        return NULL;
    }
    struct record_trace *trace = new_trace(format);
    if (!format->open_part(trace, name, error)) {
        record_trace_close(trace);
        return NULL;
    }
    uint32_t last = trace->file_count - 1;
    const struct record_file *named = &trace->files[last];
    g_array_append_val(trace->chosen, last);
    struct idmap streams = {0};
    if (named->stream != NO_INDEX)
        find_descendants(trace, named->stream, &streams);
    for (uint32_t i = 0; i < last; i++)
        if (trace->files[i].section == named->section &&
            idmap_get(&streams, trace->files[i].stream) != NO_INDEX)
            g_array_append_val(trace->chosen, i);
    idmap_clear(&streams);
    return trace;
}

struct record_trace *record_trace_open(const char *name, GError **error)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (formats[i] && formats[i]->is_part(name) && !g_file_test(name, G_FILE_TEST_IS_DIR))
            return open_part(formats[i], name, error);
    return open_whole(name, error);
}

void record_trace_close(struct record_trace *trace)
{
    if (!trace)
        return;
    trace->format->clear(trace);
    trace_close(trace->trace);
    g_array_unref(trace->chosen);
    diagnostics_free(trace->diagnostics);
    g_free(trace);
}

struct record_cursor *record_cursor_open(const struct record_trace *trace, uint32_t file,
                                         const struct record_reading *reading)
{
    struct record_cursor *cursor = g_malloc0(trace->format->cursor_size);
    *cursor = (struct record_cursor){trace, file, *reading, false, g_new0(struct record_faults, 1)};
    trace->format->cursor_start(cursor);
    return cursor;
}

void record_cursor_close(struct record_cursor *cursor)
{
    if (!cursor)
        return;
    cursor->trace->format->cursor_clear(cursor);
    idmap_clear(&cursor->faults->undefined);
    g_free(cursor->faults);
    g_free(cursor);
}

bool record_cursor_read(struct record_cursor *cursor, struct record_block *block, GError **error)
{
    return cursor->ended || cursor->trace->format->cursor_read(cursor, block, error);
}

void record_cursor_rest(struct record_cursor *cursor)
{
    cursor->trace->format->cursor_rest(cursor);
}

/* UINT64_MAX if FILE has no event.  */
static uint64_t first_time(const struct record_trace *trace, uint32_t file,
                           struct record_block *block)
{
    struct record_reading reading = {.buffer_size = GLANCE_BYTES, .diagnostics = diagnostics_new()};
    struct record_cursor *cursor = record_cursor_open(trace, file, &reading);
    uint64_t time = UINT64_MAX;
    while (time == UINT64_MAX && !cursor->ended) {
        record_block_reset(block);
        if (!record_cursor_read(cursor, block, NULL))
            break;
        for (size_t i = 0; i < block->count && time == UINT64_MAX; i++) {
            enum record_trait trait = trace->kinds[block->records[i].kind].trait;
            if (block->records[i].has_time && trait != TRAIT_SNAPSHOT && trait != TRAIT_BAD)
                time = block->records[i].time;
        }
    }
    record_cursor_close(cursor);
    diagnostics_free(reading.diagnostics);
    return time;
}

uint64_t record_trace_origin(const struct record_trace *trace)
{
    if (trace->trace && trace->trace->definitions->cut)
        return trace->trace->definitions->cut_origin;
    struct record_block block;
    record_block_init(&block, GLANCE_RECORDS);
    uint64_t origin = UINT64_MAX;
    for (uint32_t i = 0; i < trace->file_count; i++) {
        uint64_t time =
            trace->files[i].section == SECTION_EVENTS ? first_time(trace, i, &block) : UINT64_MAX;
        origin = MIN(origin, time);
    }
    record_block_clear(&block);
    return origin == UINT64_MAX ? 0 : origin;
}

static struct place place_of(const struct record_cursor *cursor, uint64_t line)
{
    return (struct place){cursor->trace->files[cursor->file].path, line};
}

void record_report_undefined(struct record_cursor *cursor, uint64_t line, const char *field,
                             uint32_t family, uint64_t id, const char *definitions)
{
    uint64_t key = id ^ (uint64_t)family << 56;
    if (idmap_get(&cursor->faults->undefined, key) != NO_INDEX)
        return;
    idmap_set(&cursor->faults->undefined, key, 0);
    diagnostics_add(cursor->reading.diagnostics, SEVERITY_WARNING, place_of(cursor, line),
                    _("the id %" PRIu64 " in the field '%s' is not defined in %s"), id, field,
                    definitions);
}

void record_report_backwards(struct record_cursor *cursor, uint64_t line, uint64_t ticks)
{
    diagnostics_add(cursor->reading.diagnostics, SEVERITY_DAMAGE, place_of(cursor, line),
                    P_("time runs backwards by %" PRIu64 " tick",
                       "time runs backwards by %" PRIu64 " ticks", ticks),
                    ticks);
}

void record_report_no_definitions(struct record_trace *trace, const char *name,
                                  const char *definitions)
{
    diagnostics_add(trace->diagnostics, SEVERITY_WARNING, (struct place){name, 0},
                    _("cannot find its definitions, %s; showing ids instead of names"),
                    definitions);
}
