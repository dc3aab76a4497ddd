#include "trace/otf2/anchor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "trace/otf2/numbers.h"
#include "util/error.h"
#include "util/i18n.h"

/* What stands before the first number of several bytes.  */
struct anchor_start {
    uint8_t chunk_header, byte_order;
    char magic[5];
    uint8_t layout, trace_format, major, minor, bugfix;
};

enum {
    LAYOUT_WITH_PROPERTIES = 2,
    LAYOUT_WITH_SNAPSHOTS = 3,
    NEWEST_TRACE_FORMAT = 2,
    COMPRESSION_ZLIB = 2 /* libotf2 deprecates its name */
};

static int stem_length(const char *anchor)
{
    return (int)(strlen(anchor) - (g_str_has_suffix(anchor, ".otf2") ? strlen(".otf2") : 0));
}

char *otf2_global_path(const char *anchor, const char *suffix)
{
    return g_strdup_printf("%.*s%s", stem_length(anchor), anchor, suffix);
}

char *otf2_location_path(const char *anchor, OTF2_LocationRef location, const char *suffix)
{
    return g_strdup_printf("%.*s/%" PRIu64 "%s", stem_length(anchor), anchor, location, suffix);
}

static void init(struct otf2_anchor *anchor, const char *path)
{
    *anchor = (struct otf2_anchor){g_strdup(path),
                                   g_array_new(FALSE, TRUE, 1),
                                   "OTF2",
                                   "",
                                   "",
                                   "",
                                   .properties = g_ptr_array_new()};
}

static bool check_storage(const char *path, uint64_t substrate, uint64_t compression,
                          GError **error)
{
    if (substrate == OTF2_SUBSTRATE_SION)
        return fail(error, _("%s: keeps its events in SION containers, which cannot be read"),
                    path);
    if (compression == COMPRESSION_ZLIB)
        return fail(error,
                    _("%s: keeps its events compressed with zlib, which cannot be read; OTF2 "
                      "itself dropped that in version 3.0"),
                    path);
    return (substrate == OTF2_SUBSTRATE_POSIX && compression == OTF2_COMPRESSION_NONE) ||
           fail(error, _("%s: names an unknown way to store events (substrate %u, compression %u)"),
                path, (unsigned)substrate, (unsigned)compression);
}

static void take_later_layouts(struct otf2_anchor *anchor, struct otf2_input *input, uint8_t layout)
{
    if (layout < LAYOUT_WITH_PROPERTIES)
        return;
    for (uint64_t left = 2 * otf2_take_fixed(input, 4); left && !input->garbled; left--)
        g_ptr_array_add(anchor->properties, (char *)otf2_take_text(input));
    anchor->id = otf2_take_fixed(input, 8);
    if (layout >= LAYOUT_WITH_SNAPSHOTS)
        anchor->snapshots = otf2_take_fixed(input, 4);
}

/* The bytes end with OTF2_PADDING zeros.  */
static bool parse(struct otf2_anchor *anchor, GError **error)
{
    const uint8_t *bytes = (const uint8_t *)anchor->bytes->data;
    const struct anchor_start *start = (const struct anchor_start *)bytes;
    if (memcmp(start->magic, "OTF2", sizeof start->magic) != 0)
        return fail(error, _("%s: is not the anchor file of an OTF2 archive"), anchor->path);
    g_snprintf(anchor->version, sizeof anchor->version, "OTF2 %u.%u.%u", start->major, start->minor,
               start->bugfix);
    if (start->trace_format > NEWEST_TRACE_FORMAT)
        return fail(error, _("%s: was written by %s in a form that is newer than otfutils"),
                    anchor->path, anchor->version);
    struct otf2_input input = {bytes + sizeof *start, bytes + anchor->bytes->len - OTF2_PADDING,
                               start->byte_order == OTF2_BIG_ENDIAN, !start->layout};
    input.garbled |= !input.big_endian && start->byte_order != OTF2_LITTLE_ENDIAN;
    anchor->event_chunk_size = otf2_take_fixed(&input, 8);
    anchor->definition_chunk_size = otf2_take_fixed(&input, 8);
    uint64_t substrate = otf2_take_fixed(&input, 1), compression = otf2_take_fixed(&input, 1);
    anchor->locations = otf2_take_fixed(&input, 8);
    anchor->definitions = otf2_take_fixed(&input, 8);
    anchor->machine = otf2_take_text(&input);
    anchor->creator = otf2_take_text(&input);
    anchor->description = otf2_take_text(&input);
    take_later_layouts(anchor, &input, start->layout);
    if (!otf2_input_is_sound(&input))
        return fail(error, _("%s: this anchor file is cut short or garbled"), anchor->path);
    return check_storage(anchor->path, substrate, compression, error);
}

bool otf2_anchor_read(struct otf2_anchor *anchor, const char *path, GError **error)
{
    init(anchor, path);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_errno(error, path, errno);
    /* An anchor is one chunk of the least size.  */
    g_autofree char *contents = g_malloc(OTF2_CHUNK_SIZE_MIN);
    ssize_t size = read(descriptor, contents, OTF2_CHUNK_SIZE_MIN);
    int number = errno;
    close(descriptor);
    if (size < 0)
        return fail_errno(error, path, number);
    if (!size)
        return fail(error, _("%s: is not the anchor file of an OTF2 archive"), path);
    g_array_append_vals(anchor->bytes, contents, (guint)size);
    g_array_set_size(anchor->bytes, (guint)size + OTF2_PADDING);
    return parse(anchor, error);
}

void otf2_anchor_pack(struct serializer *serializer, struct otf2_anchor *anchor)
{
    if (serializer_unpacks(serializer))
        init(anchor, NULL);
    pack_string(serializer, &anchor->path);
    pack_array(serializer, anchor->bytes);
    if (serializer_unpacks(serializer) && anchor->bytes->len)
        parse(anchor, NULL);
}

void otf2_anchor_clear(struct otf2_anchor *anchor)
{
    g_clear_pointer(&anchor->path, g_free);
    g_clear_pointer(&anchor->bytes, g_array_unref);
    g_clear_pointer(&anchor->properties, g_ptr_array_unref);
}

const char *otf2_anchor_property(const struct otf2_anchor *anchor, const char *name)
{
    for (guint i = 0; i + 1 < anchor->properties->len; i += 2)
        if (g_ascii_strcasecmp(anchor->properties->pdata[i], name) == 0)
            return anchor->properties->pdata[i + 1];
    return NULL;
}

int otf2_anchor_settle_id(struct otf2_anchor *anchor, uint64_t origin)
{
    char *bytes = anchor->bytes->data;
    size_t size = anchor->bytes->len - OTF2_PADDING;
    char *id = memmem(bytes, size, &anchor->id, sizeof anchor->id);
    if (!id)
        return EIO;
    memcpy(id, &origin, sizeof origin);
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
    digest[2 * sizeof origin] = '\0';
    anchor->id = g_ascii_strtoull(digest, NULL, 16);

    int descriptor = open(anchor->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int number = pwrite(descriptor, &anchor->id, sizeof anchor->id, id - bytes) < 0 ? errno : 0;
    return close(descriptor) == 0 ? number : errno;
}
