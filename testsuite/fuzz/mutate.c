#include "testsuite/fuzz/mutate.h"

#include <glib.h>
#include <stdbool.h>

/* clang-format off */
static const char *const numbers[] = {
    "0", "1", "2", "3", "4", "5", "7", "9", "10", "99", "1000000",
    "2147483648", "4294967294", "4294967295", "4294967296",
    "9223372036854775807", "9223372036854775808", "18446744073709551615",
    "7fffffff", "80000000", "fffffffe", "ffffffff", "100000000",
    "7fffffffffffffff", "8000000000000000", "fffffffffffffffe", "ffffffffffffffff",
    /* Infinity, NaN and the largest double, as OTF writes them.  */
    "7ff0000000000000", "7ff8000000000000", "7fefffffffffffff",
    "-1", "1e308", "1e-308", "null",
};
/* clang-format on */

static gssize pick(GRand *random, size_t count)
{
    return g_rand_int_range(random, 0, (gint32)count);
}

static bool is_digit(char character)
{
    return character && strchr("0123456789abcdef", character);
}

static void replace_number(GString *text, GRand *random)
{
    gssize start = pick(random, text->len);
    while ((size_t)start < text->len && !g_ascii_isdigit(text->str[start]))
        start++;
    gssize end = start;
    while (start && is_digit(text->str[start - 1]))
        start--;
    while (is_digit(text->str[end]))
        end++;
    g_string_erase(text, start, end - start);
    g_string_insert(text, start, numbers[pick(random, G_N_ELEMENTS(numbers))]);
}

static gssize pick_line(const GString *text, GRand *random)
{
    gssize start = pick(random, text->len + 1);
    while (start && text->str[start - 1] != '\n')
        start--;
    return start;
}

static void change_lines(GString *text, GRand *random)
{
    enum {
        MOST_LINES = 4,
        MOST_COPIES = 40
    };
    gssize start = pick_line(text, random), end = start;
    for (gssize lines = 1 + pick(random, MOST_LINES); lines && (size_t)end < text->len; end++)
        lines -= text->str[end] == '\n';
    g_autoptr(GString) lines = g_string_new_len(text->str + start, end - start);
    if (g_rand_boolean(random))
        g_string_erase(text, start, end - start);
    gssize place = g_rand_boolean(random) ? start : pick_line(text, random);
    for (gssize copies = pick(random, pick(random, 8) ? 2 : MOST_COPIES); copies; copies--)
        g_string_insert_len(text, place, lines->str, (gssize)lines->len);
}

size_t mutate_text(char *text, size_t size, size_t room, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) copy = g_string_new_len(text, (gssize)size);
    if (pick(random, 3))
        replace_number(copy, random);
    else
        change_lines(copy, random);
    size = MIN(copy->len, room);
    memcpy(text, copy->str, size);
    return size;
}
