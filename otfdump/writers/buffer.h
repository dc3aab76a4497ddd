/* Text that is built faster than GString and printf can.  All zero is an empty buffer.  */
#pragma once

#include "trace/definitions.h"
#include "trace/event.h"

enum {
    NANOSECONDS_A_SECOND = 1000000000
};

struct buffer {
    char *text; /* without a terminator */
    size_t length, capacity;
};

void buffer_clear(struct buffer *buffer);
void buffer_grow(struct buffer *buffer, size_t more);

/* The end of the text, after which there is room for MORE bytes.  */
static inline char *buffer_reserve(struct buffer *buffer, size_t more)
{
    if (G_UNLIKELY(buffer->capacity - buffer->length <= more))
        buffer_grow(buffer, more);
    return buffer->text + buffer->length;
}

static inline void buffer_put(struct buffer *buffer, const char *text, size_t length)
{
    memcpy(buffer_reserve(buffer, length), text, length);
    buffer->length += length;
}

static inline void buffer_put_string(struct buffer *buffer, const char *text)
{
    buffer_put(buffer, text, strlen(text));
}

static inline void buffer_put_char(struct buffer *buffer, char character)
{
    *buffer_reserve(buffer, 1) = character;
    buffer->length++;
}

enum {
    PADDED_SIZE = 32
};

/* Text that is written again and again.  It is padded, so that a short one is copied at once.  */
struct padded_text {
    const char *text;
    size_t length;
};

/* Moves the text of BUFFER into TEXTS, and clears it.  */
struct padded_text padded_text_take(struct buffer *buffer, GStringChunk *texts);

static inline void buffer_put_padded(struct buffer *buffer, const struct padded_text *padded)
{
    size_t length = padded->length;
    char *end = buffer_reserve(buffer, length + PADDED_SIZE);
    if (G_LIKELY(length <= PADDED_SIZE))
        memcpy(end, padded->text, PADDED_SIZE);
    else
        memcpy(end, padded->text, length);
    buffer->length += length;
}

void buffer_put_unsigned(struct buffer *buffer, uint64_t number);
void buffer_put_signed(struct buffer *buffer, int64_t number);
void buffer_put_hex(struct buffer *buffer, unsigned char byte);

/* LEAD as it is, and then NUMBER.  */
static inline void buffer_put_number(struct buffer *buffer, const char *lead, uint64_t number)
{
    buffer_put_string(buffer, lead);
    buffer_put_unsigned(buffer, number);
}

/* With the fewest digits that give it back, as a float if SINGLE.  */
void buffer_put_real(struct buffer *buffer, double real, bool single);

void buffer_put_sample(struct buffer *buffer, const struct sample *sample, enum counter_type type);

/* TIME - ORIGIN, with nine decimals.  */
void buffer_put_seconds(struct buffer *buffer, uint64_t time, uint64_t origin,
                        uint64_t ticks_per_second);
