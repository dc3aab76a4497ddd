#include "trace/otf1/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/i18n.h"
#include "util/paths.h"

enum {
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
    if (errno_is_shortage(number))
        source->shortage = number;
    else if (dangling)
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

/* Gives the inflater the input up to where the chunk may end.  */
static void refill_input(struct source *source)
{
    struct span *ahead = &source->ahead;
    if (ahead->size < sizeof z_block_end)
        *ahead =
            (struct span){source->input, (uint32_t)read_at(source, source->input,
                                                           source->input_size, source->offset)};
    uint64_t earliest = MAX(source->chunk.offset + source->least_chunk, source->offset);
    size_t skipped = MIN(earliest - source->offset, ahead->size);
    const uint8_t *end = z_find_block_end(ahead->at + skipped, ahead->size - skipped);
    uint32_t size = end ? (uint32_t)(end - ahead->at) : ahead->size;
    /* The last bytes may begin the end of a block, so they are read again.  */
    if (!end && size >= sizeof z_block_end && source->offset + size < source->size)
        size -= (uint32_t)sizeof z_block_end - 1;
    source->at_block_end = end;
    source->unread = (struct span){ahead->at, size};
    *ahead = (struct span){ahead->at + size, ahead->size - size};
    source->offset += size;
    source->reading->bytes_read += size;
}

static void start_chunk(struct source *source, struct z_chunk chunk)
{
    source->chunk = chunk;
    source->offset = chunk.offset;
    source->unread.size = source->ahead.size = 0;
    source->at_block_end = false;
    inflater_reset(source->inflater);
}

/* Continues after the first end of a block from OFFSET on, if there is one.  */
static void skip_damaged_block(struct source *source, uint64_t offset)
{
    report_damage(
        source,
        _("the compressed data is corrupt before byte %" PRIu64 "; skipped to the next block"),
        offset + 1);
    source->gap = true;
    uint8_t window[4096];
    for (size_t count;
         (count = read_at(source, window, sizeof window, offset)) >= sizeof z_block_end;) {
        const uint8_t *end = z_find_block_end(window, count);
        if (end) {
            start_chunk(source,
                        (struct z_chunk){offset + (size_t)(end - window), source->text_offset});
            return;
        }
        offset += count - (sizeof z_block_end - 1);
    }
    source->ended = true;
}

size_t source_read_size(const struct source *source)
{
    /* Whoever asks for more than the default has a file system that needs large reads.  */
    size_t asked = source->reading->buffer_size;
    return asked > TRACE_DEFAULT_BUFFER ? asked : MIN(asked, SOURCE_CACHED_BYTES);
}

static void start_inflating(struct source *source)
{
    source->inflater = inflater_new();
    source->input_size = MAX(MIN(source_read_size(source), source->size), SMALLEST_INPUT);
    source->input = g_malloc(source->input_size);
    source->least_chunk = Z_LEAST_CHUNK;
    source->chunk.offset = source->offset = Z_HEADER_SIZE;
    uint8_t header[Z_HEADER_SIZE];
    if (read_at(source, header, sizeof header, 0) == sizeof header &&
        ((header[0] & 0x0f) != 8 || (header[0] << 8 | header[1]) % 31 != 0))
        report_damage(source,
                      _("does not start like a compressed OTF file; reading what can be read"));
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
    prefetch_stop(source->prefetch);
    source_release_descriptor(source);
    inflater_free(source->inflater);
    g_free(source->input);
    g_free(source->path);
}

static void check_ending(struct source *source)
{
    uint8_t last[sizeof z_block_end];
    if (!source->ended &&
        (source->size < sizeof last ||
         read_at(source, last, sizeof last, source->size - sizeof last) != sizeof last ||
         memcmp(last, z_block_end, sizeof last) != 0))
        report_damage(source, _("is cut short within a compressed block; using what comes before"));
    source->ended = true;
}

/* Returns the number of bytes, which may be 0.  */
static size_t inflate_some(struct source *source, char *buffer, size_t size)
{
    struct span out = {(uint8_t *)buffer, (uint32_t)MIN(size, LARGEST_READ)};
    if (!source->unread.size && !source->at_block_end)
        refill_input(source);
    bool exhausted = !source->unread.size && !source->at_block_end;
    enum inflate_status status = inflater_run(source->inflater, &source->unread, &out);
    size_t count = (size_t)(out.at - (uint8_t *)buffer);
    source->text_offset += count;
    uint64_t used = source->offset - source->unread.size - inflater_unused(source->inflater);
    /* libotf never finishes the stream, but other compressors do.  */
    if (status == INFLATE_FINISHED && source->size - used == Z_CHECKSUM_SIZE) {
        source->ended = true;
    } else if (status != INFLATE_MORE) {
        skip_damaged_block(source, used);
    } else if (exhausted && !count) {
        check_ending(source);
    } else if (source->at_block_end && !source->unread.size) {
        bool is_true_end = inflater_is_between_blocks(source->inflater);
        if (is_true_end)
            source->chunk = (struct z_chunk){source->offset, source->text_offset};
        source->at_block_end = !is_true_end && count;
    }
    return count;
}

bool source_use_thread(struct source *source)
{
    return source->may_prefetch = source->inflater && !source->ended;
}

/* Goes on alone from the present chunk.  That may refer to the one before, so the inflater has to
   pass through both.  */
static void stop_prefetching(struct source *source)
{
    g_clear_pointer(&source->prefetch, prefetch_stop);
    source->may_prefetch = false;
    if (!source->prefetched_chunk.offset)
        return;
    uint64_t bytes_read = source->reading->bytes_read;
    struct z_chunk passed = source->prefetched_chunk;
    source_seek(source, passed);
    source_pass_chunk(source, passed.text_offset, &passed);
    source->reading->bytes_read = bytes_read;
}

/* Returns the number of bytes, which is 0 if the inflater has to provide them.  */
static size_t copy_prefetched(struct source *source, char *buffer, size_t size)
{
    struct span *text = &source->prefetched;
    if (source->may_prefetch && source->offset == source->chunk.offset) {
        if (!source->prefetch)
            source->prefetch = prefetch_start(source->descriptor, source->offset);
        if (prefetch_next(source->prefetch, text, &source->offset)) {
            source->prefetched_chunk = source->chunk;
            source->reading->bytes_read += source->offset - source->chunk.offset;
        } else {
            stop_prefetching(source);
        }
    }
    uint32_t count = (uint32_t)MIN(size, text->size);
    if (!count)
        return 0;
    memcpy(buffer, text->at, count);
    *text = (struct span){text->at + count, text->size - count};
    source->text_offset += count;
    if (!text->size)
        source->chunk = (struct z_chunk){source->offset, source->text_offset};
    return count;
}

size_t source_read(struct source *source, char *buffer, size_t size)
{
    size_t count = source->ended || source->gap ? 0 : copy_prefetched(source, buffer, size);
    while (source->inflater && !count && !source->ended && !source->gap)
        count = inflate_some(source, buffer, size);
    if (source->inflater || source->ended)
        return count;
    count = source->offset < source->size ? read_at(source, buffer, size, source->offset) : 0;
    source->text_offset = source->offset += count;
    source->reading->bytes_read += count;
    source->ended = !count;
    return count;
}

void source_seek(struct source *source, struct z_chunk chunk)
{
    source->text_offset = chunk.text_offset;
    source->offset = chunk.offset;
    if (source->inflater)
        start_chunk(source, chunk);
}

void source_pass_chunk(struct source *source, uint64_t text_offset, struct z_chunk *start)
{
    char text[16384];
    while (source->chunk.text_offset <= text_offset && !source->ended) {
        *start = source->chunk;
        while (source->chunk.offset == start->offset && !source->ended)
            inflate_some(source, text, sizeof text);
    }
    if (source->ended)
        source->chunk = (struct z_chunk){source->size, source->text_offset};
}
