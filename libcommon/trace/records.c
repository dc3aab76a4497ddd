#include "trace/record-format.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "trace/format.h"
#include "util/error.h"
#include "util/i18n.h"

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

const char *record_trace_keep(struct record_trace *trace, char *taken)
{
    g_autofree char *text = taken;
    return g_string_chunk_insert(trace->strings, text);
}

/* Makes room for one more after the COUNT ELEMENTS of SIZE.  */
static void *extend(void *elements, uint32_t count, size_t size)
{
    return count & (count - 1) ? elements : g_realloc_n(elements, MAX(2 * (size_t)count, 1), size);
}

void record_trace_define(struct record_trace *trace, struct definition definition)
{
    trace->defined = extend(trace->defined, trace->defined_count, sizeof definition);
    trace->defined[trace->defined_count++] = definition;
}

void record_trace_add_file(struct record_trace *trace, char *path, enum record_section section,
                           uint32_t stream)
{
    trace->files = extend(trace->files, trace->file_count, sizeof *trace->files);
    trace->files[trace->file_count++] =
        (struct record_file){record_trace_keep(trace, path), section, stream};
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

static bool choose_part(struct record_trace *trace, const char *name, GError **error)
{
    if (!trace->format->add_part(trace, name, error))
        return false;
    uint32_t last = trace->file_count - 1;
    const struct record_file *named = &trace->files[last];
    if (!trace->has_definitions && (named->section != SECTION_DEFINITIONS || trace->is_binary))
        diagnostics_add(trace->diagnostics, SEVERITY_WARNING, (struct place){name, 0},
                        _("cannot find its definitions, %s; showing ids instead of names"),
                        trace->definitions_path);
    g_array_append_val(trace->chosen, last);
    struct idmap streams = {0};
    if (named->stream != NO_INDEX)
        find_descendants(trace, named->stream, &streams);
    for (uint32_t i = 0; i < last; i++)
        if (trace->files[i].section == named->section &&
            idmap_get(&streams, trace->files[i].stream) != NO_INDEX)
            g_array_append_val(trace->chosen, i);
    idmap_clear(&streams);
    return true;
}

/* The trace that NAME is, or is a part of.  */
static struct trace *open_source(const char *name, bool *whole, GError **error)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (formats[i] && formats[i]->is_part(name) && !g_file_test(name, G_FILE_TEST_IS_DIR))
            return access(name, R_OK) == 0 || fail_errno(error, name, errno)
                       ? formats[i]->open_owner(name, error)
                       : NULL;
    *whole = true;
    return trace_open(name, error);
}

struct record_trace *record_trace_open(const char *name, GError **error)
{
    bool whole = false;
    struct trace *source = open_source(name, &whole, error);
    if (!source)
        return NULL;
    const struct record_format *format = formats[source->format->id];
    struct record_trace *trace = g_malloc0(format->trace_size);
    *trace = (struct record_trace){.format = format,
                                   .kinds = g_new0(struct record_kind, format->kind_count),
                                   .kind_count = format->kind_count,
                                   .chosen = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                                   .whole = whole,
                                   .trace = whole ? source : NULL,
                                   .diagnostics = diagnostics_new(),
                                   .source = source,
                                   .strings = g_string_chunk_new(4096)};
    if (whole)
        diagnostics_merge(trace->diagnostics, source->diagnostics);
    if (!format->describe(trace, error) || (!whole && !choose_part(trace, name, error))) {
        record_trace_close(trace);
        return NULL;
    }
    for (uint32_t i = 0; whole && i < trace->file_count; i++)
        g_array_append_val(trace->chosen, i);
    return trace;
}

void record_trace_close(struct record_trace *trace)
{
    if (!trace)
        return;
    trace->format->clear(trace);
    trace_close(trace->source);
    g_free(trace->kinds);
    g_free(trace->defined);
    g_free(trace->files);
    g_string_chunk_free(trace->strings);
    g_array_unref(trace->chosen);
    diagnostics_free(trace->diagnostics);
    g_free(trace);
}

struct record_cursor *record_cursor_open(const struct record_trace *trace, uint32_t file,
                                         const struct reading *reading)
{
    struct record_cursor *cursor = g_malloc0(trace->format->cursors->size);
    *cursor = (struct record_cursor){trace, &trace->files[file], *reading,
                                     .next = {.file = file, .process = NO_INDEX}};
    trace->format->cursors->start(cursor);
    return cursor;
}

void record_cursor_close(struct record_cursor *cursor)
{
    if (!cursor)
        return;
    cursor->trace->format->cursors->clear(cursor);
    idmap_clear(&cursor->undefined);
    g_free(cursor);
}

bool record_cursor_read(struct record_cursor *cursor, struct record_block *block, GError **error)
{
    return cursor->ended || cursor->trace->format->cursors->read(cursor, block, error);
}

void record_cursor_rest(struct record_cursor *cursor)
{
    cursor->trace->format->cursors->rest(cursor);
}

/* UINT64_MAX if FILE has no event.  */
static uint64_t first_time(const struct record_trace *trace, uint32_t file,
                           struct record_block *block)
{
    struct record_cursor *cursor =
        record_cursor_open(trace, file, &(struct reading){.buffer_size = GLANCE_BYTES});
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

void record_report_undefined(struct record_cursor *cursor, uint64_t line, const char *field,
                             uint32_t family, uint64_t id, bool is_marker)
{
    if (cursor->trace->has_definitions &&
        idmap_add(&cursor->undefined, id ^ (uint64_t)family << 56, 0))
        diagnostics_add(cursor->reading.diagnostics, SEVERITY_WARNING,
                        ((struct place){cursor->file->path, line}),
                        _("the id %" PRIu64 " in the field '%s' is not defined in %s"), id, field,
                        is_marker ? cursor->file->path : cursor->trace->definitions_path);
}

void record_report_backwards(struct record_cursor *cursor, uint64_t line, uint64_t ticks)
{
    diagnostics_add(cursor->reading.diagnostics, SEVERITY_DAMAGE,
                    ((struct place){cursor->file->path, line}),
                    P_("time runs backwards by %" PRIu64 " tick",
                       "time runs backwards by %" PRIu64 " ticks", ticks),
                    ticks);
}
