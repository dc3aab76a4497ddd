#include "otfdump/timeline/limits.h"

#include "util/error.h"
#include "util/i18n.h"

struct unit {
    const char *name;
    double size;
};

/* A number, and one of UNITS, which end with one without a name.  */
static bool parse_amount(const char *text, const struct unit *units, uint64_t *amount)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    g_autofree char *name = g_strstrip(g_strdup(end));
    while (units->name && g_ascii_strcasecmp(units->name, name) != 0)
        units++;
    if (end == text || !units->name || !(number >= 0 && number * units->size < 0x1p63))
        return false;
    *amount = (uint64_t)((long double)number * units->size + 0.5L);
    return true;
}

bool limits_parse_duration(const char *text, uint64_t *nanoseconds, GError **error)
{
    static const struct unit units[] = {{"", 1e9},   {"s", 1e9},  {"ms", 1e6}, {"us", 1e3},
                                        {"µs", 1e3}, {"μs", 1e3}, {"ns", 1},   {0}};
    return parse_amount(text, units, nanoseconds) ||
           fail(error, _("'%s' is not a duration such as 50us, 1.5ms or 2s"), text);
}

bool limits_parse_size(const char *text, uint64_t *bytes, GError **error)
{
    static const struct unit units[] = {
        {"", 1},         {"B", 1},    {"K", 0x1p10}, {"KiB", 0x1p10}, {"KB", 1e3}, {"M", 0x1p20},
        {"MiB", 0x1p20}, {"MB", 1e6}, {"G", 0x1p30}, {"GiB", 0x1p30}, {"GB", 1e9}, {0}};
    return (parse_amount(text, units, bytes) && *bytes) ||
           fail(error, _("'%s' is not a size such as 500K, 200M or 1G"), text);
}

void sizes_add(struct sizes *sizes, uint64_t weight, uint64_t bytes)
{
    if (weight == UINT64_MAX) {
        sizes->fixed += bytes;
        return;
    }
    size_t decades = 0;
    for (; weight >= 100; weight /= 10)
        decades++;
    sizes->by_step[90 * decades + weight] += bytes;
}

static uint64_t start_of_step(size_t step)
{
    uint128 scale = 1;
    for (; step >= 100; step -= 90)
        scale *= 10;
    return (uint64_t)MIN(scale * step, UINT64_MAX);
}

uint64_t sizes_pick(const struct sizes *sizes, uint64_t limit)
{
    size_t step = SIZE_STEPS;
    for (uint64_t room = limit - sizes->fixed; step && sizes->by_step[step - 1] <= room; step--)
        room -= sizes->by_step[step - 1];
    return start_of_step(step);
}
