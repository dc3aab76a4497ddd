#include "trace/otf2/anchor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "util/error.h"
#include "util/i18n.h"

/* Three strings follow, and from layout 2 on the count of the properties.  */
struct anchor_start {
    uint8_t chunk_header, byte_order;
    char magic[5];
    uint8_t layout, trace_format;
    struct anchor_version version;
    uint8_t sizes_and_counts[34];
};

enum {
    ORDER_BIG = 0x23,
    FIRST_LAYOUT_WITH_PROPERTIES = 2,
    STRING_COUNT = 3,
    /* An anchor is one chunk of 256 KiB at most, and a property is two strings.  */
    MOST_PROPERTIES = 128 * 1024
};

static bool has_sound_count(FILE *file, const struct anchor_start *start)
{
    if (start->layout < FIRST_LAYOUT_WITH_PROPERTIES)
        return true;
    for (int strings = 0, byte; strings < STRING_COUNT && (byte = getc(file)) != EOF;)
        strings += !byte;
    uint32_t count = 0;
    return fread(&count, sizeof count, 1, file) == 1 &&
           (start->byte_order == ORDER_BIG ? GUINT32_FROM_BE(count) : GUINT32_FROM_LE(count)) <=
               MOST_PROPERTIES;
}

bool anchor_inspect(const char *path, struct anchor_version *version, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file && errno == ENOENT)
        return fail(error,
                    _("%s: is missing, as it is after a run that was killed; the events of an OTF2 "
                      "archive cannot be read without it"),
                    path);
    if (!file)
        return fail_errno(error, path, errno);
    struct anchor_start start = {0};
    bool sound =
        fread(&start, 1, sizeof start, file) == sizeof start && has_sound_count(file, &start);
    fclose(file);
    *version = start.version;
    if (memcmp(start.magic, "OTF2", sizeof start.magic) != 0)
        return fail(error, _("%s: is not the anchor file of an OTF2 archive"), path);
    return sound || fail(error, _("%s: this anchor file is cut short or garbled"), path);
}

int anchor_settle_id(const char *path, uint64_t drawn, uint64_t origin)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    char *id = g_file_get_contents(path, &bytes, &size, NULL)
                   ? memmem(bytes, size, &drawn, sizeof drawn)
                   : NULL;
    if (!id)
        return EIO;
    memcpy(id, &origin, sizeof origin);
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
    digest[2 * sizeof origin] = '\0';
    uint64_t settled = g_ascii_strtoull(digest, NULL, 16);

    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int number = pwrite(descriptor, &settled, sizeof settled, id - bytes) < 0 ? errno : 0;
    return close(descriptor) == 0 ? number : errno;
}
