/* Numbers in decimal, eight digits at a time.  Each function may overwrite DIGITS_ROOM bytes from
   AT, and returns the place after the digits.  */
#pragma once

#include <glib.h>
#include <stdint.h>

enum {
    DIGITS_ROOM = 32,
    GROUP_DIGITS = 8,
    GROUP = 100000000
};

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

static inline char *digits_store(char *at, uint64_t number)
{
    uint64_t high = number / GROUP;
    if (!high)
        return store_first_group(at, number);
    at = store_first_group(at, high < GROUP ? high : high / GROUP);
    if (high >= GROUP)
        at = store_digits(at, spread_digits(high % GROUP), 0);
    return store_digits(at, spread_digits(number % GROUP), 0);
}

/* The leading digits of a number that changes slowly.  All zero is a valid state.  */
struct digit_cache {
    uint64_t base; /* the number that they spell, with zeros for the others; 0 if none is known */
    size_t length;
    char text[DIGITS_ROOM];
};

static inline char *digit_cache_store_leading(struct digit_cache *cache, char *at, uint64_t number,
                                              uint64_t unit)
{
    if (G_UNLIKELY(!cache->base || number < cache->base || number - cache->base >= unit)) {
        cache->base = number - number % unit;
        cache->length = (size_t)(digits_store(cache->text, number / unit) - cache->text);
    }
    memcpy(at, cache->text, DIGITS_ROOM - GROUP_DIGITS);
    return at + cache->length;
}

/* For a number that grows by one.  */
static inline char *digit_cache_store_count(struct digit_cache *cache, char *at, uint64_t number)
{
    if (number < 100)
        return digits_store(at, number);
    at = digit_cache_store_leading(cache, at, number, 100);
    unsigned last = (unsigned)(number - cache->base);
    at[0] = (char)('0' + last / 10);
    at[1] = (char)('0' + last % 10);
    return at + 2;
}

/* For one that grows by thousands.  */
static inline char *digit_cache_store_time(struct digit_cache *cache, char *at, uint64_t number)
{
    if (number < GROUP)
        return digits_store(at, number);
    at = digit_cache_store_leading(cache, at, number, GROUP);
    return store_digits(at, spread_digits(number - cache->base), 0);
}
