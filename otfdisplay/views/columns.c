#include "otfdisplay/views/columns.h"

#include <math.h>

#include "otfdisplay/data/spec.h"
#include "otfdisplay/views/output.h"
#include "util/i18n.h"
#include "view/units.h"

/* What a column shows.  */
struct slot {
    const struct metric *metric; /* NULL: whether the row is new or has vanished */
    unsigned side;
};

/* Untranslated, or NULL if both have KEY or neither has.  */
static const char *status_of(const struct listing *listing, unsigned side, uint32_t key)
{
    if (key == NO_INDEX || listing->sides[0].of[key].used == listing->sides[side].of[key].used)
        return NULL;
    return listing->sides[side].of[key].used ? N_("new") : N_("vanished");
}

static bool has_bar(const struct listing *listing, const struct metric *metric, unsigned side)
{
    const GArray *bars = listing->session->settings.bars;
    if (!bars || !output_is_text(listing->session) ||
        (side == 0 && listing->comparison >= COMPARE_DELTA))
        return false;
    return bars->len ? spec_find(bars, metric) != NULL
                     : metric_equal(metric, &listing->order.metric);
}

/* The sides of one metric share a scale.  */
static double largest_size(const struct listing *listing, const struct metric *metric, uint32_t key)
{
    double largest = 0;
    for (unsigned side = 0; key != NO_INDEX && side < listing->side_count; side++)
        if (has_bar(listing, metric, side))
            largest = fmax(largest, fabs((double)listing_value(listing, metric, side, key).number));
    return largest;
}

static const double *scale_bars(struct listing *listing, const struct metric *metric)
{
    enum bar_scale scale = listing->session->settings.bar_scale;
    guint count = scale == BARS_VISIBLE ? listing->shown : listing->entries->len;
    /* Each family keeps its largest at the place of its first entry.  */
    struct idmap firsts = {0};
    double *fulls = g_new0(double, count);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < count; i++) {
            const struct entry *entry = listing_entry(listing, i);
            uint32_t family = scale == BARS_SIBLINGS ? entry->family : 0;
            if (idmap_get(&firsts, family) == NO_INDEX)
                idmap_set(&firsts, family, i);
            double *full = &fulls[idmap_get(&firsts, family)];
            if (pass)
                fulls[i] = *full;
            else
                *full = fmax(*full, largest_size(listing, metric, entry->key));
        }
    }
    idmap_clear(&firsts);
    g_ptr_array_add(listing->bar_fulls, fulls);
    return fulls;
}

static void add_metric_column(struct listing *listing, const struct metric *metric, unsigned side)
{
    static const char *const suffixes[] = {"", "", ":delta", ":ratio"};
    enum comparison comparison = side ? listing->comparison : COMPARE_OFF;
    bool labelled = listing->side_count > 1 && metric->measure != MEASURE_NAME;
    const char *label = listing->catalog->members[side].input->label;
    g_autofree char *key = metric_key(metric);
    g_autofree char *title = metric_title(metric);
    struct column *column = table_column(
        listing->table,
        labelled ? listing_format(listing, "%s:%s%s", key, label, suffixes[comparison]) : key,
        title,
        comparison == COMPARE_RATIO ? KIND_RATIO
                                    : metric_kind(metric, listing->session->settings.unit));
    column->subtitle = labelled ? label : NULL;
    column->unit = column->kind == KIND_NUMBER ? metric->unit : NULL;
    column->is_change = comparison == COMPARE_DELTA;
    column->bar = has_bar(listing, metric, side) && metric->measure != MEASURE_NAME;
    if (column->bar)
        column->bar_fulls = scale_bars(listing, metric);
    struct slot slot = {metric, side};
    g_array_append_val(listing->slots, slot);
}

static void add_status_column(struct listing *listing, unsigned side)
{
    bool wanted = !output_is_text(listing->session);
    for (guint i = 0; i < listing->shown && !wanted; i++)
        wanted = status_of(listing, side, listing_entry(listing, i)->key);
    if (!wanted)
        return;
    const char *label = listing->catalog->members[side].input->label;
    table_column(listing->table, listing_format(listing, "status:%s", label), _("Status"),
                 KIND_TEXT)
        ->subtitle = listing->side_count > 2 ? label : NULL;
    struct slot slot = {NULL, side};
    g_array_append_val(listing->slots, slot);
}

struct table *columns_begin(struct listing *listing, const char *key, const char *title,
                            guint shown)
{
    table_free(listing->table);
    g_clear_pointer(&listing->slots, g_array_unref);
    listing->table = table_new(key, title);
    listing->slots = g_array_new(FALSE, FALSE, sizeof(struct slot));
    listing->shown = shown;
    listing->table->omitted_rows = listing->entries->len - shown;
    for (guint i = 0; i < listing->metrics->len; i++) {
        const struct metric *metric = &g_array_index(listing->metrics, struct metric, i);
        unsigned sides = metric->measure == MEASURE_NAME ? 1 : listing->side_count;
        for (unsigned side = 0; side < sides && !metric->hidden; side++)
            add_metric_column(listing, metric, side);
    }
    for (unsigned side = 1; side < listing->side_count; side++)
        add_status_column(listing, side);
    return listing->table;
}

void columns_put_value(struct table *table, struct metric_value value)
{
    if (value.whole)
        table_integer(table, value.integer);
    else
        table_number(table, (double)value.number);
}

const struct entry *columns_fill(struct listing *listing, guint index)
{
    struct table *table = listing->table;
    const struct entry *entry = listing_entry(listing, index);
    table_row(table)->depth = entry->depth;
    for (guint i = 0; i < listing->slots->len; i++) {
        const struct slot *slot = &g_array_index(listing->slots, struct slot, i);
        if (!slot->metric) {
            const char *status = status_of(listing, slot->side, entry->key);
            table_text(table, status && output_is_text(listing->session) ? _(status) : status);
        } else if (slot->metric->measure == MEASURE_NAME) {
            table_text(table, entry->name);
        } else if (entry->key == NO_INDEX) {
            table_blank(table);
        } else {
            columns_put_value(table, listing_value(listing, slot->metric, slot->side, entry->key));
        }
    }
    return entry;
}

guint columns_limit(const struct listing *listing)
{
    uint32_t limit = listing->session->settings.limit;
    return limit ? MIN(limit, listing->entries->len) : listing->entries->len;
}

static void add_sentence(GString *caption, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_sentence(GString *caption, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(caption, caption->len ? " " : "");
    g_string_append_vprintf(caption, format, arguments);
    va_end(arguments);
}

static void describe_order(const struct listing *listing, GString *caption)
{
    g_autofree char *key = metric_key(&listing->order.metric);
    if (listing->comparison >= COMPARE_DELTA && listing->order.metric.measure != MEASURE_NAME)
        add_sentence(caption, _("Sorted by the size of the change in %s."), key);
    else
        add_sentence(caption, _("Sorted by %s."), key);
    if (listing->order.reversed)
        add_sentence(caption, "%s", _("The order is reversed."));
}

static bool is_narrowed(const struct session *session)
{
    const struct settings *settings = &session->settings;
    return session_selects(session) || window_narrows(&settings->window) || settings->focus->len ||
           settings->ignore->len;
}

void columns_describe(struct listing *listing)
{
    const struct catalog *catalog = listing->catalog;
    const struct tallies *first = &listing->sides[0];
    const struct spread *time = &first->of[first->total].time[EXCLUSIVE];
    const char *reference = catalog->members[0].input->label;
    g_autoptr(GString) caption = g_string_new(NULL);
    describe_order(listing, caption);
    if (listing->comparison == COMPARE_DELTA)
        add_sentence(caption, _("Later inputs show their difference from %s."), reference);
    else if (listing->comparison == COMPARE_RATIO)
        add_sentence(caption, _("Later inputs are divided by %s."), reference);
    else if (listing->comparison == COMPARE_OFF && catalog->member_count > 1)
        add_sentence(caption,
                     P_("%u input is summed.", "%u inputs are summed.", catalog->member_count),
                     catalog->member_count);
    if (listing->comparison == COMPARE_OFF && time->sum != time->total)
        add_sentence(caption, _("All functions take %s, summed over processes and devices."),
                     units_seconds(definitions_seconds(catalog->definitions, time->total)).text);
    else if (listing->comparison == COMPARE_OFF && time->processes)
        add_sentence(caption,
                     P_("All functions take %s on %u process.",
                        "All functions take %s, summed over %u processes.", time->processes),
                     units_seconds(definitions_seconds(catalog->definitions, time->total)).text,
                     time->processes);
    listing->table->caption = listing->entries->len
                                  ? table_format(listing->table, "%s", caption->str)
                                  : _("There is nothing to show.");
    if (!listing->entries->len && is_narrowed(listing->session))
        program_complain("%s", _("the selection leaves nothing to show; see 'select', 'interval', "
                                 "'focus' and 'ignore'"));
}

void columns_print(struct listing *listing, const char *key, const char *title)
{
    columns_begin(listing, key, title, columns_limit(listing));
    for (guint i = 0; i < listing->shown; i++)
        columns_fill(listing, i);
    columns_describe(listing);
    output_table(listing->session, listing->table);
}
