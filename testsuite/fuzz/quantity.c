/* Sizes and durations as people type them.  */

#include <math.h>

#include "testsuite/fuzz/fuzz.h"
#include "util/quantity.h"

/* A double holds every whole number below this.  */
#define EXACT (UINT64_C(1) << 53)

static void check_round_trip(bool (*parse)(const char *, uint64_t *, GError **), uint64_t amount,
                             const char *unit)
{
    g_autofree char *text = g_strconcat(number_decimal(amount).text, unit, NULL);
    uint64_t again = 0;
    g_assert_true(amount <= UINT64_C(1) << 63);
    g_assert_true(amount >= EXACT || (parse(text, &again, NULL) && again == amount));
}

bool fuzz_target(const char *text, size_t size)
{
    g_autofree char *word = g_strndup(text, size);
    GError *error = NULL;
    uint64_t bytes = 0, nanoseconds = 0;
    double seconds = 0;
    bool is_size = fuzz_check_outcome(parse_size(word, &bytes, &error), &error);
    bool is_seconds = fuzz_check_outcome(parse_seconds(word, &seconds, &error), &error);
    bool is_duration = fuzz_check_outcome(parse_duration(word, &nanoseconds, &error), &error);
    if (is_size) {
        g_assert_true(bytes > 0);
        check_round_trip(parse_size, bytes, "B");
    }
    g_assert_true(!is_seconds || (isfinite(seconds) && seconds >= 0));
    if (is_duration) {
        g_assert_true(is_seconds && fabs(seconds * 1e9 - (double)nanoseconds) <= 1 + seconds);
        check_round_trip(parse_duration, nanoseconds, "ns");
    }
    return is_size || is_seconds;
}
