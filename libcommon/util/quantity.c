#include "util/quantity.h"

#include <float.h>

#include "util/error.h"
#include "util/i18n.h"

struct unit {
    const char *name;
    double size;
};

/* In nanoseconds.  */
static const struct unit time_units[] = {{"", 1e9},     {"s", 1e9},  {"ms", 1e6}, {"us", 1e3},
                                         {"µs", 1e3},   {"μs", 1e3}, {"ns", 1},   {"min", 60e9},
                                         {"h", 3600e9}, {0}};

static const struct unit size_units[] = {
    {"", 1},       {"B", 1},        {"K", 0x1p10},   {"KiB", 0x1p10}, {"KB", 1e3},
    {"M", 0x1p20}, {"MiB", 0x1p20}, {"MB", 1e6},     {"G", 0x1p30},   {"GiB", 0x1p30},
    {"GB", 1e9},   {"T", 0x1p40},   {"TiB", 0x1p40}, {"TB", 1e12},    {0}};

/* Splits TEXT into a finite *NUMBER from 0 and one of UNITS; returns NULL if it is not that.  */
static const struct unit *split(const char *text, const struct unit *units, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    g_autofree char *name = g_strstrip(g_strdup(end));
    while (units->name && g_ascii_strcasecmp(units->name, name) != 0)
        units++;
    return end != text && units->name && *number >= 0 && *number <= DBL_MAX ? units : NULL;
}

static bool parse_amount(const char *text, const struct unit *units, uint64_t *amount)
{
    double number = 0;
    const struct unit *unit = split(text, units, &number);
    if (!unit || number * unit->size >= 0x1p63)
        return false;
    *amount = (uint64_t)((long double)number * unit->size + 0.5L);
    return true;
}

static bool refuse_duration(const char *text, GError **error)
{
    return fail(error, _("'%s' is not a duration such as 50us, 1.5ms or 2s"), text);
}

bool parse_seconds(const char *text, double *seconds, GError **error)
{
    double number = 0;
    const struct unit *unit = split(text, time_units, &number);
    if (!unit)
        return refuse_duration(text, error);
    /* Both factors are whole numbers, so that "100ms" is the same double as "0.1".  */
    double value = unit->size < 1e9 ? number / (1e9 / unit->size) : number * (unit->size / 1e9);
    *seconds = MIN(value, DBL_MAX);
    return true;
}

bool parse_duration(const char *text, uint64_t *nanoseconds, GError **error)
{
    return parse_amount(text, time_units, nanoseconds) || refuse_duration(text, error);
}

bool parse_size(const char *text, uint64_t *bytes, GError **error)
{
    return (parse_amount(text, size_units, bytes) && *bytes) ||
           fail(error, _("'%s' is not a size such as 500K, 200M or 1G"), text);
}
