/* A file is a row of chunks of one size.  A chunk is a header and then records, each of them a type
   byte, a length and that many bytes.  Nothing here looks inside a record.  */

#include "trace/otf2/extent.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TYPE_END_OF_CHUNK = 0,
    TYPE_END_OF_FILE = 2,
    TYPE_CHUNK_HEADER = 3,
    TYPE_TIME = 5,       /* among events: 8 bytes, with no length */
    TYPE_ATTRIBUTES = 6, /* among events: belongs to the next one */
};

enum {
    HEADER_SIZE = 18, /* its type, the byte order, and the numbers of the first and last event */
    ORDER_LITTLE = 0x42,
    ORDER_BIG = 0x23,
    LONG_LENGTH = 0xff /* 8 bytes follow that hold the length */
};

/* The oldest events of one number have no length but that of the number, for which LONG_LENGTH
   means "undefined": enter, leave, four on requests and four of OpenMP.  */
static const bool is_one_number[256] = {
    [12] = true, [13] = true, [16] = true, [17] = true, [20] = true,
    [21] = true, [24] = true, [28] = true, [29] = true, [30] = true};

struct chunk {
    uint8_t *bytes;
    size_t size;
};

static uint64_t number_at(const struct chunk *chunk, size_t offset)
{
    uint64_t number = 0;
    memcpy(&number, chunk->bytes + offset, sizeof number);
    return chunk->bytes[1] == ORDER_BIG ? GUINT64_FROM_BE(number) : GUINT64_FROM_LE(number);
}

static bool has_header(const struct chunk *chunk)
{
    return chunk->size >= HEADER_SIZE && chunk->bytes[0] == TYPE_CHUNK_HEADER &&
           (chunk->bytes[1] == ORDER_LITTLE || chunk->bytes[1] == ORDER_BIG);
}

/* Adds the records of CHUNK to EXTENT.  Returns whether another chunk should follow.  */
static bool count_records(const struct chunk *chunk, bool events, struct extent *extent)
{
    const uint8_t *bytes = chunk->bytes;
    size_t at = HEADER_SIZE, size = chunk->size;
    uint64_t records = 0;
    while (at + 1 < size && bytes[at] > TYPE_CHUNK_HEADER) {
        uint8_t type = bytes[at];
        if (events && type == TYPE_TIME) {
            at += 1 + sizeof(uint64_t);
            continue;
        }
        uint64_t length = bytes[at + 1];
        at += 2;
        if (G_UNLIKELY(length == LONG_LENGTH)) {
            if (events && is_one_number[type])
                length = 0;
            else if (at + sizeof length <= size)
                length = sizeof length + MIN(number_at(chunk, at), size);
        }
        at += length;
        records += at <= size && !(events && type == TYPE_ATTRIBUTES);
    }
    extent->records += records;
    extent->whole = at < size && bytes[at] == TYPE_END_OF_FILE;
    return at < size && bytes[at] == TYPE_END_OF_CHUNK;
}

struct chunked_file {
    int descriptor, error;
    uint64_t size, chunk_size;
    struct chunk chunk;
};

/* Returns whether chunk NUMBER begins as a chunk should.  */
static bool load_chunk(struct chunked_file *file, uint64_t number)
{
    ssize_t size = pread(file->descriptor, file->chunk.bytes, MIN(file->size, file->chunk_size),
                         (off_t)(number * file->chunk_size));
    if (size < 0)
        file->error = errno;
    file->chunk.size = (size_t)MAX(size, 0);
    return has_header(&file->chunk);
}

static void measure_definitions(struct chunked_file *file, struct extent *extent)
{
    for (uint64_t number = 0;
         load_chunk(file, number) && count_records(&file->chunk, false, extent);)
        number++;
}

/* Headers number the events, so the last chunk tells all.  */
static void measure_events(struct chunked_file *file, struct extent *extent)
{
    for (uint64_t number = file->size / file->chunk_size + 1; number-- && !file->error;) {
        if (load_chunk(file, number) && number_at(&file->chunk, 2) - 1 <= file->size) {
            extent->records = number ? number_at(&file->chunk, 2) - 1 : 0;
            count_records(&file->chunk, true, extent);
            return;
        }
    }
}

int extent_measure(const char *path, enum extent_content content, uint64_t chunk_size,
                   struct extent *extent)
{
    *extent = (struct extent){0};
    struct chunked_file file = {.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
                                .chunk_size = chunk_size};
    if (file.descriptor < 0)
        return errno;
    struct stat status;
    if (fstat(file.descriptor, &status) == 0) {
        file.size = (uint64_t)status.st_size;
        file.chunk.bytes = g_malloc(MIN(file.size, chunk_size) + 1);
        (content == EXTENT_EVENTS ? measure_events : measure_definitions)(&file, extent);
        g_free(file.chunk.bytes);
    } else {
        file.error = errno;
    }
    close(file.descriptor);
    return file.error;
}
