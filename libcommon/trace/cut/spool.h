/* A temporary file that one thread appends to, and may still change.  Once it is flushed, any
   thread may read it.  */
#pragma once

#include "util/number.h"

struct spool {
    int descriptor;
    int error; /* the errno of the first failure */
    uint64_t size;
    uint64_t buffered_from;
    uint8_t *buffer;
};

/* The bytes of one stream in a spool.  */
struct spool_range {
    const struct spool *spool;
    uint64_t begin, end;
};

/* The file has no name in DIRECTORY.  A failure is left in spool->error.  */
void spool_open(struct spool *spool, const char *directory);
void spool_close(struct spool *spool);

void spool_append(struct spool *spool, const void *bytes, size_t size);
void spool_truncate(struct spool *spool, uint64_t size);
void spool_flush(struct spool *spool);

/* For bytes that one call has appended.  */
void spool_get(struct spool *spool, uint64_t offset, void *bytes, size_t size);
void spool_set(struct spool *spool, uint64_t offset, const void *bytes, size_t size);

struct spool_reader {
    struct spool_range rest; /* what is not yet in the buffer */
    int error;
    uint8_t *buffer;
    size_t next, filled, capacity;
};

static inline struct spool_reader spool_read(struct spool_range range)
{
    return (struct spool_reader){.rest = range};
}

/* Reads on, and returns whether the buffer then has SIZE unread bytes.  */
bool spool_refill(struct spool_reader *reader, size_t size);

/* The next SIZE bytes, unaligned and valid until the next call.  NULL at the end or a failure.  */
static inline const uint8_t *spool_take(struct spool_reader *reader, size_t size)
{
    if (G_UNLIKELY(reader->filled - reader->next < size) && !spool_refill(reader, size))
        return NULL;
    reader->next += size;
    return reader->buffer + reader->next - size;
}

/* Returns the errno of a failure, or 0.  */
int spool_stop_reading(struct spool_reader *reader);
