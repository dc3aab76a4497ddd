#include "otfdisplay/data/spec.h"

#include "otfdisplay/data/choice.h"
#include "util/error.h"
#include "util/i18n.h"

#define FLAVOUR_LETTERS "ei"
#define VISIBILITIES ".+%!"
#define ALL_HARDWARE "hwc"

static const char *const cycle_names[] = {
    "PAPI_TOT_CYC",         "cycles",           "cpu-cycles", "cpu_cycles",
    "UNHALTED_CORE_CYCLES", "CPU_CLK_UNHALTED", NULL};
static const char *const instruction_names[] = {"PAPI_TOT_INS",         "instructions", "insts",
                                                "INSTRUCTIONS_RETIRED", "INST_RETIRED", NULL};

GPtrArray *spec_counters(const GPtrArray *inputs)
{
    GPtrArray *counters = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < inputs->len; i++) {
        const struct definitions *definitions = input_definitions(inputs->pdata[i]);
        for (uint32_t c = 0; c < definitions->counter_count; c++)
            if (g_hash_table_add(seen, (void *)definitions->counters[c].name))
                g_ptr_array_add(counters, &definitions->counters[c]);
    }
    return counters;
}

/* A native event may have its source in front, as in "perf::cycles".  */
static bool has_name(const struct counter *counter, const char *const *names)
{
    const char *source = strstr(counter->name, "::");
    for (; *names; names++)
        if (g_ascii_strcasecmp(source ? source + 2 : counter->name, *names) == 0)
            return true;
    return false;
}

bool spec_is_hardware(const struct counter *counter)
{
    return counter->accumulates &&
           (g_str_has_prefix(counter->name, "PAPI_") || strstr(counter->name, "::") ||
            strcasestr(counter->group, "PAPI") || g_ascii_strcasecmp(counter->group, "perf") == 0 ||
            has_name(counter, cycle_names) || has_name(counter, instruction_names));
}

static const char *find_counter(const GPtrArray *counters, const char *const *names)
{
    for (guint i = 0; i < counters->len; i++) {
        const struct counter *counter = counters->pdata[i];
        if (counter->accumulates && has_name(counter, names))
            return g_intern_string(counter->name);
    }
    return NULL;
}

static struct metric counter_metric(const struct counter *counter)
{
    bool has_unit = *counter->unit && strcmp(counter->unit, "#") != 0;
    return (struct metric){.measure = MEASURE_COUNTER,
                           .counter = g_intern_string(counter->name),
                           .unit = has_unit ? g_intern_string(counter->unit) : NULL};
}

/* Returns false if COUNTERS do not allow it.  */
static bool builtin_metric(enum measure_id id, const GPtrArray *counters, struct metric *metric)
{
    *metric = (struct metric){.measure = id};
    if (id != MEASURE_CPI && id != MEASURE_IPC)
        return true;
    metric->counter = find_counter(counters, id == MEASURE_CPI ? cycle_names : instruction_names);
    metric->divisor = find_counter(counters, id == MEASURE_CPI ? instruction_names : cycle_names);
    return metric->counter && metric->divisor;
}

GArray *spec_available(const GPtrArray *counters)
{
    GArray *metrics = g_array_new(FALSE, FALSE, sizeof(struct metric));
    struct metric metric;
    for (enum measure_id id = 0; id < MEASURE_COUNTER; id++)
        if (builtin_metric(id, counters, &metric))
            g_array_append_val(metrics, metric);
    for (guint i = 0; i < counters->len; i++) {
        metric = counter_metric(counters->pdata[i]);
        if (((const struct counter *)counters->pdata[i])->accumulates)
            g_array_append_val(metrics, metric);
    }
    return metrics;
}

struct metric *spec_find(const GArray *metrics, const struct metric *metric)
{
    for (guint i = 0; i < metrics->len; i++)
        if (metric_equal(&g_array_index(metrics, struct metric, i), metric))
            return &g_array_index(metrics, struct metric, i);
    return NULL;
}

/* One item of a spec, taken apart.  */
struct item {
    char *flavours, *visibilities, *name;
    const struct counter *counter; /* if it names one */
};

/* Returns what follows the item at TEXT.  A counter's name may hold colons, so the longest wins. */
static const char *split_item(const char *text, const GPtrArray *counters, struct item *item)
{
    text += strspn(text, " \t");
    size_t flavours = strspn(text, FLAVOUR_LETTERS);
    size_t visibilities = strspn(text + flavours, VISIBILITIES);
    if (!visibilities)
        flavours = 0;
    const char *name = text + flavours + visibilities;
    size_t length = strcspn(name, ":");
    item->counter = NULL;
    for (guint i = 0; i < counters->len; i++) {
        const struct counter *counter = counters->pdata[i];
        size_t own = strlen(counter->name);
        if (own && own >= length && strncmp(name, counter->name, own) == 0 &&
            (!name[own] || name[own] == ':')) {
            item->counter = counter;
            length = own;
        }
    }
    item->flavours = flavours ? g_strndup(text, flavours) : g_strdup("e");
    item->visibilities = visibilities ? g_strndup(text + flavours, visibilities) : g_strdup(".");
    item->name = g_strchomp(g_strndup(name, length));
    return name + length;
}

static bool add_variants(GArray *metrics, const struct item *item, struct metric metric,
                         GError **error)
{
    if (strchr(item->visibilities, '%') && !measures[metric.measure].adds)
        return fail(error, _("'%s' does not add up to a total, so it has no percentage"),
                    item->name);
    for (const char *flavour = item->flavours; *flavour; flavour++) {
        for (const char *visibility = item->visibilities; *visibility; visibility++) {
            metric.flavour =
                *flavour == 'i' && metric_has_flavours(&metric) ? INCLUSIVE : EXCLUSIVE;
            metric.percent = *visibility == '%';
            metric.hidden = strchr(item->visibilities, '!');
            if (!spec_find(metrics, &metric))
                g_array_append_val(metrics, metric);
        }
    }
    return true;
}

static bool add_hardware(GArray *metrics, const struct item *item, const GPtrArray *counters,
                         GError **error)
{
    bool any = false;
    for (guint i = 0; i < counters->len; i++)
        if (spec_is_hardware(counters->pdata[i]))
            any |= add_variants(metrics, item, counter_metric(counters->pdata[i]), NULL);
    return any ||
           fail(error, _("no input has hardware counters; 'metric_list' shows what there is"));
}

static bool fail_unknown(const char *name, const GPtrArray *counters, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (enum measure_id id = 0; id < MEASURE_COUNTER; id++) {
        g_ptr_array_add(words, (void *)measures[id].key);
        if (measures[id].alias)
            g_ptr_array_add(words, (void *)measures[id].alias);
    }
    g_ptr_array_add(words, ALL_HARDWARE);
    for (guint i = 0; i < counters->len; i++)
        g_ptr_array_add(words, (void *)((const struct counter *)counters->pdata[i])->name);
    g_ptr_array_add(words, NULL);
    struct refusal refusal = {_("there is no metric '%s'; did you mean '%s'?"),
                              _("there is no metric '%s'; 'metric_list' lists them")};
    return choice_refuse(name, (const char *const *)words->pdata, refusal, error);
}

static bool add_item(GArray *metrics, const struct item *item, const GPtrArray *counters,
                     GError **error)
{
    for (enum measure_id id = 0; id < MEASURE_COUNTER; id++) {
        struct metric metric;
        if (g_ascii_strcasecmp(item->name, measures[id].key) != 0 &&
            !(measures[id].alias && g_ascii_strcasecmp(item->name, measures[id].alias) == 0))
            continue;
        /* A counter of this name could be chosen before there was such a metric.  */
        if (id == MEASURE_RUNTIME && item->counter)
            break;
        if (builtin_metric(id, counters, &metric))
            return add_variants(metrics, item, metric, error);
        if (!item->counter)
            return fail(error,
                        _("'%s' needs counters of cycles and of instructions, such as PAPI_TOT_CYC "
                          "and PAPI_TOT_INS, but no input has both"),
                        item->name);
    }
    if (g_ascii_strcasecmp(item->name, ALL_HARDWARE) == 0)
        return add_hardware(metrics, item, counters, error);
    if (!item->counter)
        return fail_unknown(item->name, counters, error);
    return item->counter->accumulates
               ? add_variants(metrics, item, counter_metric(item->counter), error)
               : fail(error,
                      _("the counter '%s' is a level that does not accumulate, so calls have no "
                        "share in it; otfprofile reports it by process"),
                      item->name);
}

GArray *spec_parse(const char *spec, const GPtrArray *counters, GError **error)
{
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(struct metric));
    for (const char *rest = spec; *(rest += strspn(rest, ": \t"));) {
        struct item item;
        rest = split_item(rest, counters, &item);
        bool added = add_item(metrics, &item, counters, error);
        g_free(item.flavours);
        g_free(item.visibilities);
        g_free(item.name);
        if (!added)
            return NULL;
    }
    if (metrics->len)
        return g_steal_pointer(&metrics);
    fail(error, _("'%s' names no metric"), spec);
    return NULL;
}

bool spec_parse_one(const char *spec, const GPtrArray *counters, struct metric *metric,
                    GError **error)
{
    g_autoptr(GArray) metrics = spec_parse(spec, counters, error);
    if (!metrics)
        return false;
    *metric = g_array_index(metrics, struct metric, 0);
    metric->hidden = false;
    for (guint i = 1; i < metrics->len; i++) {
        struct metric other = g_array_index(metrics, struct metric, i);
        other.percent = metric->percent;
        if (!metric_equal(&other, metric))
            return fail(error, _("'%s' names several metrics where one is needed"), spec);
    }
    return true;
}

char *spec_format(const GArray *metrics)
{
    GString *spec = g_string_new(NULL);
    for (guint i = 0; i < metrics->len; i++) {
        g_autofree char *key = metric_key(&g_array_index(metrics, struct metric, i));
        g_string_append_printf(spec, "%s%s", i ? ":" : "", key);
    }
    return g_string_free(spec, FALSE);
}
