/* Rewrites STEM.marker.  libotf2 writes markers only as part of an archive, so the new file is
   taken from an otherwise empty one.  */
#include "trace/markers.h"

#include "trace/otf2/otf2.h"
#include "trace/otf2/writer.h"

#define OUR_GROUP "otfprofile"

/* The marker file, without the markers that are to be replaced.  */
struct contents {
    GArray *types, *markers; /* struct otf2_record */
    GStringChunk *strings;
    OTF2_MarkerRef own_type;
    bool removed_any;
};

static char *marker_path(const struct trace *trace)
{
    return otf2_global_path(trace->definitions->path, ".marker");
}

static void keep_record(struct contents *contents, struct otf2_record *record)
{
    const struct parameter *parameters = otf2_kinds[record->row].parameters;
    for (size_t i = 0; parameters[i].name; i++)
        if (parameters[i].form == FORM_TEXT)
            record->arguments[i].pointer =
                g_string_chunk_insert(contents->strings, record->arguments[i].pointer);
    g_array_append_vals(record->row == ROW_Marker ? contents->markers : contents->types, record, 1);
}

/* Returns false if the file is damaged, or has a record that libotf2 could not write again.  */
static bool read_contents(struct contents *contents, const struct otf2_anchor *anchor)
{
    struct otf2_decoder decoder;
    otf2_decoder_open_global(&decoder, anchor, CONTENT_MARKERS, NULL);
    bool known = true;
    for (struct otf2_record record; known && otf2_decoder_next(&decoder, &record);)
        if ((known = record.row != ROW_Unknown))
            keep_record(contents, &record);
    return otf2_decoder_close(&decoder) && known;
}

/* Removes our markers of the type CATEGORY, and defines that type if it is new.  */
static void remove_own(struct contents *contents, const char *category)
{
    struct idmap ours = {0};
    for (guint i = 0; i < contents->types->len; i++) {
        const union argument *type =
            g_array_index(contents->types, struct otf2_record, i).arguments;
        if (strcmp(type[1].pointer, OUR_GROUP) == 0 && strcmp(type[2].pointer, category) == 0) {
            contents->own_type = type[0].id;
            idmap_set(&ours, type[0].id, 0);
        } else if (!ours.count) {
            contents->own_type = MAX(contents->own_type, type[0].id + 1);
        }
    }
    if (!ours.count)
        keep_record(contents,
                    &(struct otf2_record){ROW_DefMarker, .arguments = {{contents->own_type},
                                                                       {.pointer = OUR_GROUP},
                                                                       {.pointer = category},
                                                                       {OTF2_SEVERITY_LOW}}});

    guint kept = 0;
    struct otf2_record *markers = (struct otf2_record *)contents->markers->data;
    for (guint i = 0; i < contents->markers->len; i++)
        if (idmap_get(&ours, markers[i].arguments[2].id) == NO_INDEX)
            markers[kept++] = markers[i];
    contents->removed_any = kept < contents->markers->len;
    g_array_set_size(contents->markers, kept);
    idmap_clear(&ours);
}

static void write_contents(OTF2_MarkerWriter *writer, const struct contents *contents,
                           const struct definitions *definitions, const struct marker_set *set)
{
    for (guint i = 0; i < contents->types->len; i++)
        otf2_write_marker(writer, &g_array_index(contents->types, struct otf2_record, i));
    for (guint i = 0; i < contents->markers->len; i++)
        otf2_write_marker(writer, &g_array_index(contents->markers, struct otf2_record, i));
    for (const struct marker *marker = set->markers; marker < set->markers + set->count; marker++)
        OTF2_MarkerWriter_WriteMarker(
            writer, marker->time, marker->duration, contents->own_type, OTF2_MARKER_SCOPE_LOCATION,
            definitions->processes[marker->process].native_id, marker->text);
}

static bool store(const struct contents *contents, const struct otf2_trace *trace,
                  const struct marker_set *set, struct outputs *outputs, GError **error)
{
    g_autofree char *target = marker_path(&trace->common);
    const char *directory = outputs_scratch_directory(outputs, target, error);
    if (!directory)
        return false;
    OTF2_Archive *archive = otf2_create_archive(directory, "new", &trace->anchor);
    OTF2_MarkerWriter *writer = archive ? OTF2_Archive_GetMarkerWriter(archive) : NULL;
    if (writer)
        write_contents(writer, contents, trace->common.definitions, set);
    if (archive)
        OTF2_Archive_Close(archive);

    /* libotf2 does not report every failed write.  */
    g_autofree char *anchor = g_build_filename(directory, "new.otf2", NULL);
    g_autofree char *written = otf2_global_path(anchor, ".marker");
    if (otf2_count_records(&(struct otf2_anchor){.path = anchor}, CONTENT_MARKERS) !=
        (int64_t)(contents->types->len + contents->markers->len + set->count))
        return markers_fail_unwritten(error, target);
    markers_keep_mode(target, written);
    return outputs_adopt(outputs, written, target, error);
}

static bool replace_markers(const struct trace *common, const struct marker_set *set,
                            struct outputs *outputs, GError **error)
{
    const struct otf2_trace *trace = (const struct otf2_trace *)common;
    g_autofree char *target = marker_path(common);
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(struct otf2_record));
    g_autoptr(GArray) markers = g_array_new(FALSE, FALSE, sizeof(struct otf2_record));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
    struct contents contents = {types, markers, strings, 0, false};
    bool readable = read_contents(&contents, &trace->anchor);
    remove_own(&contents, set->type);
    if (!set->count && !contents.removed_any)
        return true;
    return readable ? store(&contents, trace, set, outputs, error)
                    : markers_fail_damaged(error, target);
}

const struct marker_format otf2_marker_format = {marker_path, replace_markers};
