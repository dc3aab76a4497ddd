#include "trace/otf1/layout.h"

#include "trace/otf1/master.h"
#include "util/error.h"
#include "util/i18n.h"

static const char *const extensions[FILE_KIND_COUNT] = {
    [FILE_DEFINITIONS] = ".def", [FILE_EVENTS] = ".events",  [FILE_SNAPSHOTS] = ".snaps",
    [FILE_SUMMARIES] = ".stats", [FILE_MARKERS] = ".marker",
};

static bool strip_suffix(const char *name, size_t *length, const char *suffix)
{
    size_t size = strlen(suffix);
    if (*length < size || memcmp(name + *length - size, suffix, size) != 0)
        return false;
    *length -= size;
    return true;
}

bool layout_split_name(const char *name, struct stream_file_name *parts)
{
    size_t length = strlen(name);
    parts->form = strip_suffix(name, &length, ".z") ? FORM_COMPRESSED : FORM_PLAIN;
    parts->kind = FILE_DEFINITIONS;
    while (!strip_suffix(name, &length, extensions[parts->kind]))
        if (++parts->kind == FILE_KIND_COUNT)
            return false;
    const char *dot = memrchr(name, '.', length);
    size_t digits = dot ? (size_t)(name + length - dot - 1) : 0;
    if (!digits || digits > 8 || strspn(dot + 1, "0123456789abcdef") != digits ||
        (digits > 1 && dot[1] == '0'))
        return false;
    parts->stream = (uint32_t)g_ascii_strtoull(dot + 1, NULL, 16);
    parts->stem_length = (size_t)(dot - name);
    return true;
}

char *layout_path(const struct layout *layout, const struct stream_files *stream,
                  enum file_kind kind)
{
    return g_strdup_printf("%s.%x%s%s", layout->stem, stream->id, extensions[kind],
                           stream->forms[kind] == FORM_COMPRESSED ? ".z" : "");
}

static int compare_streams(const void *a, const void *b)
{
    return COMPARE(((const struct stream_files *)a)->id, ((const struct stream_files *)b)->id);
}

static uint32_t find_stream(GArray *streams, uint32_t id)
{
    guint index = 0;
    return g_array_binary_search(streams, &(struct stream_files){.id = id}, compare_streams, &index)
               ? index
               : NO_INDEX;
}

uint32_t layout_find(const struct layout *layout, uint32_t id)
{
    return find_stream(layout->streams, id);
}

const struct stream_files *layout_adopt(struct layout *layout, uint32_t id)
{
    uint32_t index = find_stream(layout->unlisted, id);
    if (index == NO_INDEX ||
        !g_array_index(layout->unlisted, struct stream_files, index).forms[FILE_EVENTS])
        return NULL;
    g_array_append_val(layout->streams,
                       g_array_index(layout->unlisted, struct stream_files, index));
    g_array_remove_index(layout->unlisted, index);
    g_array_sort(layout->streams, compare_streams);
    return &g_array_index(layout->streams, struct stream_files, layout_find(layout, id));
}

struct listing {
    GArray *streams;
    struct idmap indexes;
};

static struct stream_files *stream_for(struct listing *listing, uint32_t id)
{
    uint32_t index = idmap_get(&listing->indexes, id);
    if (index == NO_INDEX) {
        index = listing->streams->len;
        idmap_set(&listing->indexes, id, index);
        g_array_append_val(listing->streams, (struct stream_files){.id = id});
    }
    return &g_array_index(listing->streams, struct stream_files, index);
}

/* One listing instead of ten questions a stream, which matters on a parallel file system.  */
static bool list_files(struct layout *layout, struct listing *listing, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(layout->master);
    g_autofree char *master = g_path_get_basename(layout->master);
    size_t stem_length = strlen(master) - strlen(".otf");
    g_autoptr(GDir) entries = g_dir_open(directory, 0, error);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        struct stream_file_name parts;
        if (strncmp(name, master, stem_length) != 0)
            continue;
        if (strcmp(name + stem_length, ".uctl") == 0 && !layout->has_master)
            layout->unified = false;
        if (!layout_split_name(name, &parts) || parts.stem_length != stem_length)
            continue;
        struct stream_files *stream =
            parts.stream ? stream_for(listing, parts.stream) : &layout->global;
        /* As in libotf, the plain file wins.  */
        stream->forms[parts.kind] = MAX(stream->forms[parts.kind], parts.form);
    }
    return entries;
}

static bool find_streams(struct layout *layout, GError **error)
{
    g_autoptr(GArray) streams = g_array_new(FALSE, FALSE, sizeof(struct stream_files));
    struct listing listing = {streams, {0}};
    for (guint i = 0; i < layout->members->len; i++)
        stream_for(&listing, g_array_index(layout->members, struct membership, i).stream)->listed =
            true;
    bool listed = list_files(layout, &listing, error);
    idmap_clear(&listing.indexes);

    g_array_sort(streams, compare_streams);
    for (guint i = 0; i < streams->len; i++) {
        const struct stream_files *stream = &g_array_index(streams, struct stream_files, i);
        bool has_records = stream->forms[FILE_EVENTS] || stream->forms[FILE_SUMMARIES];
        bool taken = layout->has_master ? stream->listed : has_records;
        g_array_append_vals(taken ? layout->streams : layout->unlisted, stream, 1);
    }
    return listed;
}

static void layout_init(struct layout *layout, const char *path)
{
    *layout = (struct layout){
        .master = g_strdup(path),
        .stem = g_strndup(path, strlen(path) - strlen(".otf")),
        .unified = true,
        .streams = g_array_new(FALSE, FALSE, sizeof(struct stream_files)),
        .unlisted = g_array_new(FALSE, FALSE, sizeof(struct stream_files)),
        .members = g_array_new(FALSE, FALSE, sizeof(struct membership)),
    };
}

bool layout_read(struct layout *layout, const char *path, struct diagnostics *diagnostics,
                 GError **error)
{
    layout_init(layout, path);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (exists && !master_read(path, layout->members, diagnostics, error))
        return false;
    layout->has_master = layout->members->len > 0;
    if (!find_streams(layout, error))
        return false;
    if (!layout->streams->len)
        return fail(error,
                    exists ? _("%s: the master file lists no streams")
                           : _("%s: is missing, and so are the events"),
                    path);

    struct place master = {path, 0};
    if (!layout->unified)
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, master,
                        _("is missing, because the trace was never unified; each process is read "
                          "on its own, but the peers of messages and a common clock need vtunify"));
    else if (!layout->has_master)
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, master,
                        exists ? _("the master file lists no streams; using those beside it")
                               : _("the master file is missing, as after a killed run; using the "
                                   "streams beside it"));
    return true;
}

void layout_pack(struct serializer *serializer, struct layout *layout, const char *path)
{
    if (serializer_unpacks(serializer))
        layout_init(layout, path);
    pack_value(serializer, &layout->has_master);
    pack_value(serializer, &layout->unified);
    pack_value(serializer, &layout->global);
    pack_array(serializer, layout->streams);
    pack_array(serializer, layout->unlisted);
    pack_array(serializer, layout->members);
}

void layout_clear(struct layout *layout)
{
    g_free(layout->master);
    g_free(layout->stem);
    g_array_unref(layout->streams);
    g_array_unref(layout->unlisted);
    g_array_unref(layout->members);
}
