#include "otfdump/writers/buffer.h"

#include "otfdump/writers/digits.h"
#include "util/number.h"

void buffer_clear(struct buffer *buffer)
{
    g_free(buffer->text);
    *buffer = (struct buffer){0};
}

void buffer_grow(struct buffer *buffer, size_t more)
{
    buffer->capacity = 2 * (buffer->length + more + 1);
    buffer->text = g_realloc(buffer->text, buffer->capacity);
}

struct padded_text padded_text_take(struct buffer *buffer, GStringChunk *texts)
{
    memset(buffer_reserve(buffer, PADDED_SIZE), 0, PADDED_SIZE);
    struct padded_text padded = {
        g_string_chunk_insert_len(texts, buffer->text, (gssize)MAX(buffer->length, PADDED_SIZE)),
        buffer->length};
    buffer_clear(buffer);
    return padded;
}

void buffer_put_unsigned(struct buffer *buffer, uint64_t number)
{
    char *end = digits_store(buffer_reserve(buffer, DIGITS_ROOM), number);
    buffer->length = (size_t)(end - buffer->text);
}

void buffer_put_signed(struct buffer *buffer, int64_t number)
{
    if (number < 0)
        buffer_put_char(buffer, '-');
    buffer_put_unsigned(buffer, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void buffer_put_hex(struct buffer *buffer, unsigned char byte)
{
    static const char digits[] = "0123456789abcdef";
    buffer_put(buffer, (char[]){digits[byte >> 4], digits[byte & 15]}, 2);
}

void buffer_put_real(struct buffer *buffer, double real, bool single)
{
    static const char *const formats[2][5] = {{"%.15g", "%.16g", "%.17g"},
                                              {"%.6g", "%.7g", "%.8g", "%.9g"}};
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    for (const char *const *format = formats[single]; *format; format++) {
        double read = g_ascii_strtod(g_ascii_formatd(text, sizeof text, *format, real), NULL);
        if (single ? (float)read == (float)real : read == real)
            break;
    }
    buffer_put_string(buffer, text);
}

void buffer_put_sample(struct buffer *buffer, const struct sample *sample, enum counter_type type)
{
    if (type == COUNTER_REAL)
        buffer_put_real(buffer, sample->as_real, false);
    else if (type == COUNTER_SIGNED)
        buffer_put_signed(buffer, sample->as_signed);
    else
        buffer_put_unsigned(buffer, sample->as_unsigned);
}

void buffer_put_seconds(struct buffer *buffer, uint64_t time, uint64_t origin,
                        uint64_t ticks_per_second)
{
    uint64_t ticks = time < origin ? origin - time : time - origin;
    uint128 scaled =
        (uint128)(ticks % ticks_per_second) * NANOSECONDS_A_SECOND + ticks_per_second / 2;
    uint64_t fraction = (uint64_t)(scaled / ticks_per_second);
    if (time < origin)
        buffer_put_char(buffer, '-');
    buffer_put_unsigned(buffer, ticks / ticks_per_second + fraction / NANOSECONDS_A_SECOND);
    /* A leading 1 keeps the zeros, and makes room for the point.  */
    size_t point = buffer->length;
    buffer_put_unsigned(buffer, NANOSECONDS_A_SECOND + fraction % NANOSECONDS_A_SECOND);
    buffer->text[point] = '.';
}
