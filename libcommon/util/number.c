#include "util/number.h"

#include <inttypes.h>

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
