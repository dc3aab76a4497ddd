/* "fail-if": finds the functions that have grown too much since the first input.  */
#include <float.h>
#include <math.h>

#include "otfdisplay/data/spec.h"
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/error.h"
#include "util/i18n.h"

struct gate {
    struct metric metric;
    double percent;
};

static bool parse_gate(const struct session *session, const char *text, struct gate *gate,
                       GError **error)
{
    g_autofree char *metric = g_strstrip(g_strdup(text));
    char *sign = strrchr(metric, '>');
    bool shaped = sign && g_str_has_suffix(sign, "%");
    if (shaped) {
        sign[strlen(sign) - 1] = '\0';
        *sign = '\0';
    }
    if (!shaped || !parse_real(g_strstrip(sign + 1), 0, DBL_MAX, &gate->percent, NULL))
        return fail(error,
                    _("'%s' is not a condition such as 'e.time>20%%'; in a shell, it needs quotes"),
                    text);
    g_autoptr(GPtrArray) counters = spec_counters(session->inputs);
    return spec_parse_one(g_strstrip(metric), counters, &gate->metric, error) &&
           (gate->metric.measure != MEASURE_NAME || fail(error, _("a name cannot grow")));
}

/* An input without the counter would pass any gate.  */
static bool check_measured(const struct listing *listing, const struct metric *metric,
                           GError **error)
{
    for (unsigned side = 0; side < listing->side_count; side++) {
        const struct tallies *tallies = &listing->sides[side];
        g_autofree char *key = metric_key(metric);
        if (isnan(metric_value(metric, UNIT_TICKS, tallies, tallies->total).number))
            return fail(error,
                        _("%s: no function has a value of '%s', so there is nothing to judge"),
                        listing->catalog->members[side].input->name, key);
    }
    return true;
}

static long double number_of(const struct listing *listing, struct metric metric, unsigned side,
                             uint32_t key)
{
    return listing->sides[side].of[key].used
               ? metric_value(&metric, UNIT_TICKS, &listing->sides[side], key).number
               : 0;
}

/* Whether GROWTH in the function KEY is too large to be noise.  */
static bool matters(const struct listing *listing, const struct metric *metric, unsigned side,
                    uint32_t key, long double growth)
{
    const struct settings *settings = &listing->session->settings;
    const struct measure *measure = &measures[metric->measure];
    uint32_t total = listing->sides[0].total;
    struct metric time = {.measure = MEASURE_TIME, .flavour = metric->flavour};
    long double least_time = settings->time_noise * number_of(listing, time, 0, total);
    /* A quotient has no total: it is judged by the time that is at stake.  */
    if (metric->measure == MEASURE_PER_CALL)
        return growth * (long double)listing->sides[side].of[key].calls > least_time;
    /* A sound run hardly waits, so all of its waiting may be noise.  */
    if (metric->measure == MEASURE_WAIT && !metric->percent && growth <= least_time)
        return false;
    if (measure->quotient && number_of(listing, time, side, key) <= least_time)
        return false;
    double noise = measure->kind == KIND_SECONDS ? settings->time_noise : settings->other_noise;
    /* In double, where 5 % of 1000 is 50 and no more.  */
    return (double)growth > noise * fabs((double)number_of(listing, *metric, 0, total));
}

/* An entry's family is its side.  */
static void add_offenders(struct listing *listing, const struct gate *gate, unsigned side)
{
    for (uint32_t key = 0; key < listing->sides[0].total; key++) {
        long double reference = number_of(listing, gate->metric, 0, key);
        long double growth = number_of(listing, gate->metric, side, key) - reference;
        if (growth * 100 > gate->percent * fabsl(reference) &&
            matters(listing, &gate->metric, side, key, growth) &&
            naming_is_wanted(listing->session, key))
            listing_add(listing, key, naming_function(listing->session, key, listing->strings))
                ->family = side;
    }
}

static void print_offenders(struct listing *listing, const struct gate *gate)
{
    struct session *session = listing->session;
    enum unit unit = session->settings.unit;
    guint count = listing->entries->len;
    const char *reference = listing->catalog->members[0].input->label;
    g_autofree char *key = metric_key(&gate->metric);
    const char *condition =
        listing_format(listing, "%s>%s%%", key, number_real(gate->percent).text);
    struct table *table = listing->table = table_new(
        "fail-if",
        count ? listing_format(listing,
                               /* TRANSLATORS: As in "FAILED e.time>20%: ... since a.otf."  */
                               P_("FAILED %s: %u function has grown too much since %s.",
                                  "FAILED %s: %u functions have grown too much since %s.", count),
                               condition, count, reference)
              : listing_format(listing, _("Passed %s: no function has grown too much since %s."),
                               condition, reference));
    table_column(table, "reference", _("Reference"), metric_kind(&gate->metric, unit));
    table_column(table, "value", _("Now"), metric_kind(&gate->metric, unit));
    table_column(table, "growth", _("Growth"), KIND_PERCENT)->is_change = true;
    table_column(table, "name", _("Name"), KIND_NAME);
    table_column(table, "input", _("Input"), KIND_NAME);
    table_column(table, "status", _("Status"), KIND_TEXT);
    if (!output_is_text(session))
        table_column(table, "condition", "", KIND_NAME);
    for (guint i = 0; i < count; i++) {
        const struct entry *entry = listing_entry(listing, i);
        long double before = number_of(listing, gate->metric, 0, entry->key);
        long double now = number_of(listing, gate->metric, entry->family, entry->key);
        const char *status = listing->sides[0].of[entry->key].used ? N_("grown") : N_("new");
        table_row(table);
        columns_put_value(table, metric_value(&gate->metric, unit, &listing->sides[0], entry->key));
        columns_put_value(
            table, metric_value(&gate->metric, unit, &listing->sides[entry->family], entry->key));
        table_number(table, before != 0 ? (double)((now - before) / fabsl(before)) : NAN);
        table_text(table, entry->name);
        table_text(table, listing->catalog->members[entry->family].input->label);
        table_text(table, output_is_text(session) ? _(status) : status);
        if (!output_is_text(session))
            table_text(table, condition);
    }
    output_table(session, table);
}

bool view_fail_if(struct session *session, char **arguments, GError **error)
{
    struct gate gate = {0};
    if (!output_check(session, error) || !parse_gate(session, arguments[0], &gate, error))
        return false;
    if (session->inputs->len < 2)
        return fail(error, _("'fail-if' needs two inputs or more, the first as the reference"));
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(struct metric));
    g_array_append_val(metrics, gate.metric);
    LISTING(listing);
    if (!listing_start(&listing, session, metrics, error))
        return false;
    /* Without paths, start-up cannot be taken out of its callers.  */
    if (gate.metric.flavour == INCLUSIVE && !listing_check_paths(&listing, error))
        return false;
    listing.comparison = COMPARE_DELTA;
    listing.order = (struct order){.metric = gate.metric};
    listing_tally_functions(&listing, true);
    if (!check_measured(&listing, &gate.metric, error))
        return false;
    for (unsigned side = 1; side < listing.side_count; side++)
        add_offenders(&listing, &gate, side);
    listing_sort(&listing);
    print_offenders(&listing, &gate);
    session->regressed |= listing.entries->len > 0;
    return true;
}
