#include "trace/cut/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    BUFFER_SIZE = 256 << 10
};

void spool_open(struct spool *spool, const char *directory)
{
    g_autofree char *path = g_build_filename(directory, "spool-XXXXXX", NULL);
    *spool = (struct spool){.descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600)};
    spool->error = spool->descriptor < 0 || unlink(path) != 0 ? errno : 0;
    spool->buffer = g_malloc(BUFFER_SIZE);
}

void spool_close(struct spool *spool)
{
    if (spool->buffer && spool->descriptor >= 0)
        close(spool->descriptor);
    g_clear_pointer(&spool->buffer, g_free);
}

static void write_at(struct spool *spool, uint64_t offset, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size && !spool->error;) {
        ssize_t count =
            pwrite(spool->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (count < 0)
            spool->error = errno;
        done += (size_t)count;
    }
}

/* Returns an errno, or 0.  */
static int read_at(const struct spool *spool, uint64_t offset, uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(spool->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (count <= 0)
            return count ? errno : EIO;
        done += (size_t)count;
    }
    return 0;
}

void spool_flush(struct spool *spool)
{
    write_at(spool, spool->buffered_from, spool->buffer, spool->size - spool->buffered_from);
    spool->buffered_from = spool->size;
}

void spool_append(struct spool *spool, const void *bytes, size_t size)
{
    if (spool->size - spool->buffered_from + size > BUFFER_SIZE)
        spool_flush(spool);
    if (size > BUFFER_SIZE) {
        write_at(spool, spool->size, bytes, size);
        spool->buffered_from += size;
    } else if (size) {
        memcpy(spool->buffer + (spool->size - spool->buffered_from), bytes, size);
    }
    spool->size += size;
}

void spool_truncate(struct spool *spool, uint64_t size)
{
    spool->size = size;
    spool->buffered_from = MIN(spool->buffered_from, size);
}

void spool_get(struct spool *spool, uint64_t offset, void *bytes, size_t size)
{
    if (offset >= spool->buffered_from)
        memcpy(bytes, spool->buffer + (offset - spool->buffered_from), size);
    else if (!spool->error)
        spool->error = read_at(spool, offset, bytes, size);
}

void spool_set(struct spool *spool, uint64_t offset, const void *bytes, size_t size)
{
    if (offset >= spool->buffered_from)
        memcpy(spool->buffer + (offset - spool->buffered_from), bytes, size);
    else
        write_at(spool, offset, bytes, size);
}

bool spool_refill(struct spool_reader *reader, size_t size)
{
    if (reader->error)
        return false;
    struct spool_range *rest = &reader->rest;
    size_t left = reader->filled - reader->next;
    if (reader->capacity < size) {
        reader->capacity = MAX(size, BUFFER_SIZE);
        reader->buffer = g_realloc(reader->buffer, reader->capacity);
    }
    memmove(reader->buffer, reader->buffer + reader->next, left);
    size_t count = MIN(reader->capacity - left, rest->end - rest->begin);
    reader->error = read_at(rest->spool, rest->begin, reader->buffer + left, count);
    rest->begin += count;
    reader->next = 0;
    reader->filled = reader->error ? 0 : left + count;
    return reader->filled >= size;
}

int spool_stop_reading(struct spool_reader *reader)
{
    g_clear_pointer(&reader->buffer, g_free);
    return reader->error;
}
