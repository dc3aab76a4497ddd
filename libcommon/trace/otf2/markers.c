/* Rewrites STEM.marker.  libotf2 writes markers only as part of an archive, so the new file is
   taken from an otherwise empty one.  */
#include "trace/markers.h"

#include "trace/otf2/editing.h"
#include "util/idmap.h"

#define OUR_GROUP "otfprofile"

struct type_record {
    OTF2_MarkerRef id;
    const char *group, *category;
    OTF2_MarkerSeverity severity;
};

struct marker_record {
    OTF2_TimeStamp time, duration;
    OTF2_MarkerRef type;
    OTF2_MarkerScope scope;
    uint64_t scope_id;
    const char *text;
};

struct contents {
    GArray *types, *markers;
    GStringChunk *strings;
};

static char *marker_path(const struct trace *trace)
{
    return otf2_global_path(trace->definitions->path, ".marker");
}

static struct contents contents_new(void)
{
    return (struct contents){g_array_new(FALSE, FALSE, sizeof(struct type_record)),
                             g_array_new(FALSE, FALSE, sizeof(struct marker_record)),
                             g_string_chunk_new(BUFSIZ)};
}

static void contents_clear(struct contents *contents)
{
    g_array_unref(contents->types);
    g_array_unref(contents->markers);
    g_string_chunk_free(contents->strings);
}

static OTF2_CallbackCode on_type(void *data, OTF2_MarkerRef id, const char *group,
                                 const char *category, OTF2_MarkerSeverity severity)
{
    struct contents *contents = data;
    struct type_record type = {id, g_string_chunk_insert(contents->strings, group),
                               g_string_chunk_insert(contents->strings, category), severity};
    g_array_append_val(contents->types, type);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_marker(void *data, OTF2_TimeStamp time, OTF2_TimeStamp duration,
                                   OTF2_MarkerRef type, OTF2_MarkerScope scope, uint64_t scope_id,
                                   const char *text)
{
    struct contents *contents = data;
    struct marker_record marker = {time,  duration, type,
                                   scope, scope_id, g_string_chunk_insert(contents->strings, text)};
    g_array_append_val(contents->markers, marker);
    return OTF2_CALLBACK_SUCCESS;
}

static bool read_contents(struct otf2_archive *archive, struct contents *contents)
{
    return editing_read_markers(archive, on_type, on_marker, contents);
}

/* Returns whether that changed anything.  */
static bool swap_in(struct contents *contents, const struct definitions *definitions,
                    const struct marker_set *set)
{
    struct idmap ours = {0};
    struct type_record own = {0, OUR_GROUP, set->type, OTF2_SEVERITY_LOW};
    for (guint i = 0; i < contents->types->len; i++) {
        const struct type_record *type = &g_array_index(contents->types, struct type_record, i);
        if (strcmp(type->group, own.group) == 0 && strcmp(type->category, own.category) == 0) {
            own.id = type->id;
            idmap_set(&ours, type->id, 0);
        } else if (!ours.count) {
            own.id = MAX(own.id, type->id + 1);
        }
    }
    if (!ours.count)
        g_array_append_val(contents->types, own);

    guint before = contents->markers->len, kept = 0;
    struct marker_record *records = (struct marker_record *)contents->markers->data;
    for (guint i = 0; i < before; i++)
        if (idmap_get(&ours, records[i].type) == NO_INDEX)
            records[kept++] = records[i];
    g_array_set_size(contents->markers, kept);
    idmap_clear(&ours);

    for (const struct marker *marker = set->markers; marker < set->markers + set->count; marker++) {
        struct marker_record record = {marker->time,
                                       marker->duration,
                                       own.id,
                                       OTF2_MARKER_SCOPE_LOCATION,
                                       definitions->processes[marker->process].native_id,
                                       marker->text};
        g_array_append_val(contents->markers, record);
    }
    return set->count || kept < before;
}

/* As the archive "new" in DIRECTORY, with the chunks of the original, which its readers expect.  */
static void write_contents(const struct contents *contents, const struct otf2_archive *original,
                           const char *directory)
{
    OTF2_Archive *archive = editing_create_archive(directory, "new", original);
    if (!archive)
        return;
    OTF2_MarkerWriter *writer = OTF2_Archive_GetMarkerWriter(archive);
    for (guint i = 0; writer && i < contents->types->len; i++) {
        const struct type_record *type = &g_array_index(contents->types, struct type_record, i);
        OTF2_MarkerWriter_WriteDefMarker(writer, type->id, type->group, type->category,
                                         type->severity);
    }
    for (guint i = 0; writer && i < contents->markers->len; i++) {
        const struct marker_record *marker =
            &g_array_index(contents->markers, struct marker_record, i);
        OTF2_MarkerWriter_WriteMarker(writer, marker->time, marker->duration, marker->type,
                                      marker->scope, marker->scope_id, marker->text);
    }
    OTF2_Archive_Close(archive);
}

/* Not every failed write is reported.  */
static bool reads_back(const struct contents *contents, const char *anchor)
{
    struct otf2_archive archive;
    struct contents found = contents_new();
    bool same = otf2_open_archive(&archive, anchor, NULL) && read_contents(&archive, &found) &&
                found.types->len == contents->types->len &&
                found.markers->len == contents->markers->len;
    otf2_close_archive(&archive);
    contents_clear(&found);
    return same;
}

static bool store(const struct contents *contents, const struct otf2_archive *archive,
                  const char *target, struct outputs *outputs, GError **error)
{
    const char *directory = outputs_scratch_directory(outputs, target, error);
    if (!directory)
        return false;
    g_autofree char *anchor = g_build_filename(directory, "new.otf2", NULL);
    g_autofree char *written = otf2_global_path(anchor, ".marker");
    write_contents(contents, archive, directory);
    if (!reads_back(contents, anchor))
        return markers_fail_unwritten(error, target);
    markers_keep_mode(target, written);
    return outputs_adopt(outputs, written, target, error);
}

static bool replace_markers(const struct trace *trace, const struct marker_set *set,
                            struct outputs *outputs, GError **error)
{
    struct otf2_archive archive;
    if (!otf2_open_archive(&archive, trace->definitions->path, error))
        return false;
    g_autofree char *target = marker_path(trace);
    struct contents contents = contents_new();
    bool readable = read_contents(&archive, &contents);
    bool done = !swap_in(&contents, trace->definitions, set) ||
                (readable ? store(&contents, &archive, target, outputs, error)
                          : markers_fail_damaged(error, target));
    contents_clear(&contents);
    otf2_close_archive(&archive);
    return done;
}

const struct marker_format otf2_marker_format = {marker_path, replace_markers};
