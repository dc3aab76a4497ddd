#include "metric/interval.h"

#include "util/error.h"
#include "util/i18n.h"
#include "util/quantity.h"

static bool parse_end(const char *text, bool *given, double *seconds)
{
    *given = *text;
    return !*given || parse_seconds(text, seconds, NULL);
}

bool interval_parse(const char *text, struct interval *interval, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, ":", 2);
    struct interval parsed = {0};
    if (g_strv_length(ends) != 2 ||
        !parse_end(g_strstrip(ends[0]), &parsed.has_from, &parsed.from) ||
        !parse_end(g_strstrip(ends[1]), &parsed.has_to, &parsed.to))
        return fail(error,
                    _("'%s' is not an interval such as 1.5:2 (in seconds), 100ms:2s, 1.5: or :2"),
                    text);
    if (parsed.has_to && parsed.to <= parsed.from)
        return fail(error, _("the interval '%s' does not end after it begins"), text);
    *interval = parsed;
    return true;
}

static uint64_t to_ticks(double seconds, uint64_t origin, uint64_t ticks_per_second)
{
    long double ticks = (long double)seconds * ticks_per_second + 0.5L;
    return ticks >= 0x1p64L ? UINT64_MAX : add_saturating(origin, (uint64_t)ticks);
}

struct tick_range interval_ticks(const struct interval *interval, uint64_t origin,
                                 uint64_t ticks_per_second)
{
    return (struct tick_range){
        interval->has_from ? to_ticks(interval->from, origin, ticks_per_second) : 0,
        interval->has_to ? to_ticks(interval->to, origin, ticks_per_second) : UINT64_MAX,
    };
}
