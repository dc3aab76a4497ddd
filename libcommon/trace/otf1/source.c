#include "trace/otf1/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/i18n.h"
#include "util/paths.h"

/* A ".z" file is a zlib header, then blocks that each end with this and stand alone.  */
static const uint8_t block_end[] = {0x00, 0x00, 0xff, 0xff};
enum {
    HEADER_SIZE = 2,
    CHECKSUM_SIZE = 4,
    SMALLEST_INPUT = 16,
    LARGEST_READ = 1 << 30
};

#define report_damage(source, ...)                                                                 \
    do {                                                                                           \
        (source)->damaged = true;                                                                  \
        diagnostics_add((source)->reading->diagnostics, SEVERITY_DAMAGE,                           \
                        (struct place){(source)->path, 0}, __VA_ARGS__);                           \
    } while (0)

static void give_up(struct source *source, int number)
{
    g_autofree char *dangling = path_dangling_target(source->path, number);
    if (dangling)
        report_damage(source, PATH_DANGLES, dangling);
    else
        report_damage(source, _("cannot be read: %s; going on without it"), i18n_strerror(number));
    source->ended = true;
}

/* Returns the number of bytes read at OFFSET, which is 0 at the end and after an error.  */
static size_t read_at(struct source *source, void *buffer, size_t size, uint64_t offset)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for ever.  */
    if (source->descriptor < 0)
        source->descriptor = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t count = source->descriptor < 0
                        ? -1
                        : pread(source->descriptor, buffer, MIN(size, LARGEST_READ), (off_t)offset);
    if (count < 0)
        give_up(source, errno);
    return count < 0 ? 0 : (size_t)count;
}

static size_t read_next(struct source *source, void *buffer, size_t size)
{
    if (source->offset >= source->size)
        return 0;
    size_t count = read_at(source, buffer, size, source->offset);
    source->offset += count;
    source->reading->bytes_read += count;
    return count;
}

static void refill_input(struct source *source)
{
    source->unread = (struct span){source->input,
                                   (uint32_t)read_next(source, source->input, source->input_size)};
}

/* Continues after the first end of a block from OFFSET on, if there is one.  */
static void skip_damaged_block(struct source *source, uint64_t offset)
{
    report_damage(
        source,
        _("the compressed data is corrupt before byte %" PRIu64 "; skipped to the next block"),
        offset + 1);
    source->gap = true;
    source->unread.size = 0;
    inflater_reset(source->inflater);
    uint8_t window[4096];
    for (size_t count;
         (count = read_at(source, window, sizeof window, offset)) >= sizeof block_end;) {
        const uint8_t *found = memmem(window, count, block_end, sizeof block_end);
        if (found) {
            source->offset = offset + (size_t)(found - window) + sizeof block_end;
            return;
        }
        offset += count - (sizeof block_end - 1);
    }
    source->ended = true;
}

static void start_inflating(struct source *source)
{
    source->inflater = inflater_new();
    source->input_size = MAX(MIN(source->reading->buffer_size, source->size), SMALLEST_INPUT);
    source->input = g_malloc(source->input_size);
    refill_input(source);
    const uint8_t *header = source->input;
    if (source->unread.size < HEADER_SIZE) {
        source->unread.size = 0;
        return;
    }
    if ((header[0] & 0x0f) != 8 || (header[0] << 8 | header[1]) % 31 != 0)
        report_damage(source,
                      _("does not start like a compressed OTF file; reading what can be read"));
    source->unread.at += HEADER_SIZE;
    source->unread.size -= HEADER_SIZE;
}

void source_open(struct source *source, const char *path, struct reading *reading)
{
    *source = (struct source){.path = g_strdup(path), .reading = reading, .descriptor = -1};
    struct stat status;
    if (stat(path, &status) != 0) {
        give_up(source, errno);
        return;
    }
    if (!S_ISREG(status.st_mode)) {
        give_up(source, S_ISDIR(status.st_mode) ? EISDIR : ESPIPE);
        return;
    }
    source->size = (uint64_t)status.st_size;
    if (source->size && g_str_has_suffix(path, ".z"))
        start_inflating(source);
}

void source_release_descriptor(struct source *source)
{
    if (source->descriptor >= 0)
        close(source->descriptor);
    source->descriptor = -1;
}

void source_close(struct source *source)
{
    source_release_descriptor(source);
    inflater_free(source->inflater);
    g_free(source->input);
    g_free(source->path);
}

static void check_ending(struct source *source)
{
    uint8_t last[sizeof block_end];
    if (!source->ended &&
        (source->size < sizeof last ||
         read_at(source, last, sizeof last, source->size - sizeof last) != sizeof last ||
         memcmp(last, block_end, sizeof last) != 0))
        report_damage(source, _("is cut short within a compressed block; using what comes before"));
    source->ended = true;
}

static size_t read_inflated(struct source *source, char *buffer, size_t size)
{
    struct span out = {(uint8_t *)buffer, (uint32_t)MIN(size, LARGEST_READ)};
    while (out.at == (uint8_t *)buffer && !source->ended && !source->gap) {
        if (!source->unread.size)
            refill_input(source);
        bool exhausted = !source->unread.size;
        enum inflate_status status = inflater_run(source->inflater, &source->unread, &out);
        uint64_t used = source->offset - source->unread.size - inflater_unused(source->inflater);
        /* libotf never finishes the stream, but other compressors do.  */
        if (status == INFLATE_FINISHED && source->size - used == CHECKSUM_SIZE)
            source->ended = true;
        else if (status != INFLATE_MORE)
            skip_damaged_block(source, used);
        else if (exhausted && out.at == (uint8_t *)buffer)
            check_ending(source);
    }
    return (size_t)(out.at - (uint8_t *)buffer);
}

size_t source_read(struct source *source, char *buffer, size_t size)
{
    if (source->ended)
        return 0;
    if (source->inflater)
        return read_inflated(source, buffer, size);
    size_t count = read_next(source, buffer, size);
    source->ended = !count;
    return count;
}
