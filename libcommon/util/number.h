/* Integers that do not overflow in silence, and checked parsers that ignore the locale.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Stands for "none" wherever an index is expected.  */
#define NO_INDEX UINT32_MAX

/* Sums of ticks or bytes over processes.  */
__extension__ typedef unsigned __int128 uint128;
__extension__ typedef __int128 int128;

/* -1, 0 or 1, for sorting.  */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline uint64_t add_saturating(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

/* A decimal integer from MIN to MAX, with nothing around it.  */
bool parse_integer(const char *text, uint64_t min, uint64_t max, uint64_t *value, GError **error);

/* The same from 1 to MOST.  */
bool parse_positive(const char *text, unsigned most, unsigned *count, GError **error);

/* A finite real number from MIN to MAX, with a decimal point whatever the locale.  */
bool parse_real(const char *text, double min, double max, double *value, GError **error);

/* VALUE in decimal, which printf cannot do.  Returned by value, so that it needs no freeing.  */
struct decimal {
    char text[40];
};

struct decimal number_decimal(uint128 value);

/* A finite VALUE with all the digits that it takes to get it back, whatever the locale.  */
struct decimal number_real(double value);
