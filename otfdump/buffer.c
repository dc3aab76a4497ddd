#include "otfdump/buffer.h"

#include "util/number.h"

enum {
    GROUP_DIGITS = 8,
    GROUP = 100000000,
    NANOSECONDS = 1000000000
};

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

struct piece piece_take(struct buffer *buffer)
{
    struct piece piece = {g_malloc0(MAX(buffer->length + 1, PIECE_STRIDE)), buffer->length};
    if (piece.length)
        memcpy(piece.text, buffer->text, piece.length);
    buffer->length = 0;
    return piece;
}

/* The eight digits of NUMBER, one in each byte, the first in the lowest.  Each step divides all
   lanes of the word at once.  */
static inline uint64_t spread_digits(uint64_t number)
{
    uint64_t fours = number / 10000 | (number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (twos - 10 * tens) << 8;
}

static inline char *store_digits(char *at, uint64_t digits, unsigned skipped)
{
    uint64_t text = GUINT64_TO_LE((digits | 0x3030303030303030U) >> 8 * skipped);
    memcpy(at, &text, sizeof text);
    return at + GROUP_DIGITS - skipped;
}

static inline char *store_first_group(char *at, uint64_t number)
{
    uint64_t digits = spread_digits(number);
    return store_digits(at, digits, (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8);
}

void buffer_put_unsigned(struct buffer *buffer, uint64_t number)
{
    char *at = buffer_reserve(buffer, 3 * GROUP_DIGITS);
    uint64_t high = number / GROUP;
    if (!high) {
        at = store_first_group(at, number);
    } else {
        at = store_first_group(at, high < GROUP ? high : high / GROUP);
        if (high >= GROUP)
            at = store_digits(at, spread_digits(high % GROUP), 0);
        at = store_digits(at, spread_digits(number % GROUP), 0);
    }
    buffer->length = (size_t)(at - buffer->text);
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

void buffer_put_seconds(struct buffer *buffer, uint64_t time, uint64_t origin,
                        uint64_t ticks_per_second)
{
    uint64_t ticks = time < origin ? origin - time : time - origin;
    uint128 scaled = (uint128)(ticks % ticks_per_second) * NANOSECONDS + ticks_per_second / 2;
    uint64_t fraction = (uint64_t)(scaled / ticks_per_second);
    if (time < origin)
        buffer_put_char(buffer, '-');
    buffer_put_unsigned(buffer, ticks / ticks_per_second + fraction / NANOSECONDS);
    /* A leading 1 keeps the zeros, and makes room for the point.  */
    size_t point = buffer->length;
    buffer_put_unsigned(buffer, NANOSECONDS + fraction % NANOSECONDS);
    buffer->text[point] = '.';
}
