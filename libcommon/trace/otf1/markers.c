/* Rewrites STEM.0.marker: the lines of others as they are, then ours as libotf writes them.  */
#include "trace/markers.h"

#include <otf.h>

#include "trace/otf1/line.h"
#include "trace/otf1/otf1.h"

enum {
    /* More than a record takes besides its text.  */
    OTF1_ROOM = 1024
};

/* The marker types of a trace.  */
struct types {
    const char *our_name;
    struct idmap ours; /* their ids; people may have joined files by hand */
    uint32_t first_of_ours, highest;
};

struct copy {
    const struct idmap *dropped; /* the types to leave out */
    FILE *out;
    size_t records; /* that were copied */
};

typedef void line_visitor(void *data, const struct line *line, const char *start, size_t length);

static char *marker_path(const struct trace *trace)
{
    return g_strconcat(((const struct otf1_trace *)trace)->layout.stem, ".0.marker", NULL);
}

/* Whether the whole file could be read.  Lines that do not parse are visited too.  */
static bool visit_lines(const char *path, line_visitor *visit, void *data)
{
    struct reading reading = {.buffer_size = TRACE_DEFAULT_BUFFER,
                              .diagnostics = diagnostics_new()};
    struct line_decoder decoder = {.file = FILE_MARKERS};
    struct text text;
    text_open(&text, path, &reading);
    text.lenient = true;
    enum text_status status;
    while ((status = text_fill(&text, NULL)) == TEXT_READY) {
        const char *end, *start = text_take_line(&text, &end);
        struct line line;
        line_decode(&decoder, start, end, &line);
        visit(data, &line, start, (size_t)(end + 1 - start));
    }
    bool whole = status == TEXT_ENDED && diagnostics_worst(reading.diagnostics) < SEVERITY_DAMAGE;
    text_close(&text);
    line_decoder_clear(&decoder);
    diagnostics_free(reading.diagnostics);
    return whole;
}

static bool is_marker(const struct line *line)
{
    return line->kind == LINE_RECORD &&
           (line->type == MARKER_DEFINITION || line->type == MARKER_OCCURRENCE);
}

static void note_type(void *data, const struct line *line, const char *start, size_t length)
{
    (void)start, (void)length;
    struct types *types = data;
    if (!is_marker(line))
        return;
    uint32_t id = (uint32_t)line->values[0].number;
    const struct field_value *name = &line->values[1];
    types->highest = MAX(types->highest, id);
    if (line->type == MARKER_DEFINITION && types->our_name &&
        name->length == strlen(types->our_name) &&
        memcmp(name->text, types->our_name, name->length) == 0) {
        if (!types->ours.count)
            types->first_of_ours = id;
        idmap_set(&types->ours, id, 0);
    }
}

static void copy_line(void *data, const struct line *line, const char *start, size_t length)
{
    struct copy *copy = data;
    if (is_marker(line) && idmap_get(copy->dropped, line->values[0].number) != NO_INDEX)
        return;
    copy->records += is_marker(line);
    (void)fwrite(start, 1, length, copy->out);
}

/* Streams may have marker files of their own, whose ids are taken too.  */
static uint32_t choose_id(const struct layout *layout, const struct types *global)
{
    if (global->ours.count)
        return global->first_of_ours;
    struct types all = {.highest = global->highest};
    for (guint i = 0; i < layout->streams->len; i++) {
        const struct stream_files *stream = &g_array_index(layout->streams, struct stream_files, i);
        if (stream->forms[FILE_MARKERS] == FORM_ABSENT)
            continue;
        g_autofree char *path = layout_path(layout, stream, FILE_MARKERS);
        (void)visit_lines(path, note_type, &all);
    }
    /* After the highest possible id, the best guess at a free one.  */
    return all.highest < UINT32_MAX ? all.highest + 1 : INT32_MAX;
}

/* libotf hides failed writes, so the caller must read the file.  */
static void write_set(const struct definitions *definitions, const struct marker_set *set,
                      uint32_t id, const char *stem)
{
    size_t longest = 0;
    for (size_t i = 0; i < set->count; i++)
        longest = MAX(longest, strlen(set->markers[i].text));
    OTF_FileManager *files = OTF_FileManager_open(1);
    OTF_WStream *stream = OTF_WStream_open(stem, 0, files);
    OTF_WStream_setBufferSizes(stream, (uint32_t)MAX(longest + OTF1_ROOM, TRACE_DEFAULT_BUFFER));
    OTF_WStream_writeDefMarker(stream, id, set->type, OTF_MARKER_TYPE_HINT);
    for (const struct marker *marker = set->markers; marker < set->markers + set->count; marker++)
        OTF_WStream_writeMarker(stream, marker->time, definitions->processes[marker->process].id,
                                id, marker->text);
    OTF_WStream_close(stream);
    OTF_FileManager_close(files);
}

static bool append_set(const struct otf1_trace *trace, const struct marker_set *set, uint32_t id,
                       struct outputs *outputs, FILE *out, GError **error)
{
    g_autofree char *target = marker_path(&trace->common);
    const char *directory = outputs_scratch_directory(outputs, target, error);
    if (!directory)
        return false;
    g_autofree char *stem = g_build_filename(directory, "new", NULL);
    g_autofree char *path = g_strconcat(stem, ".0.marker", NULL);
    write_set(trace->common.definitions, set, id, stem);
    struct copy copy = {&(struct idmap){0}, out, 0};
    return (visit_lines(path, copy_line, &copy) && copy.records == set->count + 1) ||
           markers_fail_unwritten(error, target);
}

/* OLD is NULL if there is no marker file yet.  */
static bool rewrite(const struct otf1_trace *trace, const struct marker_set *set, const char *old,
                    const struct types *types, struct outputs *outputs, GError **error)
{
    g_autofree char *target = marker_path(&trace->common);
    struct copy copy = {&types->ours, outputs_create(outputs, target, error), 0};
    if (!copy.out)
        return false;
    if (old && !visit_lines(old, copy_line, &copy))
        return markers_fail_damaged(error, old);
    if (!append_set(trace, set, choose_id(&trace->layout, types), outputs, copy.out, error))
        return false;
    const char *written = outputs_close(outputs, copy.out, error);
    if (written && old)
        markers_keep_mode(old, written);
    return written;
}

static bool replace_markers(const struct trace *common, const struct marker_set *set,
                            struct outputs *outputs, GError **error)
{
    const struct otf1_trace *trace = (const struct otf1_trace *)common;
    enum file_form form = trace->layout.global.forms[FILE_MARKERS];
    g_autofree char *old = form == FORM_ABSENT
                               ? NULL
                               : layout_path(&trace->layout, &trace->layout.global, FILE_MARKERS);
    struct types types = {.our_name = set->type};
    bool readable = !old || visit_lines(old, note_type, &types);
    bool changes = set->count || types.ours.count;
    bool done = !changes || (readable ? rewrite(trace, set, old, &types, outputs, error)
                                      : markers_fail_damaged(error, old));
    if (done && changes && form == FORM_COMPRESSED)
        outputs_retire(outputs, old);
    idmap_clear(&types.ours);
    return done;
}

const struct marker_format otf1_marker_format = {marker_path, replace_markers};
