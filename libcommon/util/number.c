#include "util/number.h"

#include <inttypes.h>
#include <math.h>

#include "util/error.h"
#include "util/i18n.h"

bool parse_integer(const char *text, uint64_t min, uint64_t max, uint64_t *value, GError **error)
{
    guint64 parsed = 0;
    if (!g_ascii_string_to_unsigned(text, 10, min, max, &parsed, NULL))
        return fail(error, _("'%s' is not a whole number from %" PRIu64 " to %" PRIu64), text, min,
                    max);
    *value = parsed;
    return true;
}

bool parse_positive(const char *text, unsigned most, unsigned *count, GError **error)
{
    uint64_t value = 0;
    if (!parse_integer(text, 1, most, &value, error))
        return false;
    *count = (unsigned)value;
    return true;
}

bool parse_real(const char *text, double min, double max, double *value, GError **error)
{
    char *end = NULL;
    double parsed = g_ascii_strtod(text, &end);
    if (end == text || *end || !(parsed >= min && parsed <= max))
        return fail(error, _("'%s' is not a number from %g to %g"), text, min, max);
    *value = parsed;
    return true;
}

struct decimal number_decimal(uint128 value)
{
    struct decimal decimal = {{0}};
    char *digit = decimal.text;
    for (; value > UINT64_MAX; value /= 10)
        *digit++ = (char)('0' + (int)(value % 10));
    for (uint64_t rest = (uint64_t)value; rest || digit == decimal.text; rest /= 10)
        *digit++ = (char)('0' + rest % 10);
    g_strreverse(decimal.text);
    return decimal;
}

/* DIGITS divided by 10 to the power of PLACES.  */
static struct decimal place_point(bool negative, uint64_t digits, int places)
{
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    struct decimal decimal = {{0}};
    char *end = decimal.text;
    for (int place = 0; digits || place <= places; place++, digits /= 10) {
        if (place && place == places)
            *end++ = '.';
        *end++ = (char)('0' + digits % 10);
    }
    if (negative)
        *end = '-';
    g_strreverse(decimal.text);
    return decimal;
}

struct decimal number_real(double value)
{
    /* Up to 15 digits and 22 places are exact in a double, so one division tells whether they are
       enough.  This spares 0.1 its 17 digits, and is much faster than printf.  */
    double size = fabs(value), power = 1;
    int places = 0;
    for (; places < 22 && size * power < 1e14; places++)
        power *= 10;
    double digits = round(size * power);
    if (digits < 1e15 && digits / power == size)
        return place_point(value < 0, (uint64_t)digits, places);
    struct decimal decimal;
    g_ascii_formatd(decimal.text, sizeof decimal.text, "%.17g", value);
    return decimal;
}
