#include "otfdisplay/views/listing.h"

#include <math.h>

#include "otfdisplay/data/spec.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "util/error.h"
#include "util/i18n.h"

/* Returns whether METRIC needs wait states.  */
static bool note_needs(struct listing *listing, const struct metric *metric)
{
    const char *names[] = {metric->counter, metric->divisor};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i] && !g_ptr_array_find(listing->counters, names[i], NULL))
            g_ptr_array_add(listing->counters, (void *)names[i]);
    return metric->measure == MEASURE_WAIT;
}

/* A column that is to have a bar is shown, though it was not chosen.  */
static void add_barred_metrics(struct listing *listing)
{
    const GArray *bars = listing->session->settings.bars;
    for (guint i = 0; bars && output_is_text(listing->session) && i < bars->len; i++) {
        const struct metric *metric = &g_array_index(bars, struct metric, i);
        if (!spec_find(listing->metrics, metric))
            g_array_prepend_vals(listing->metrics, metric, 1);
    }
}

/* The metrics may have been chosen for inputs that have since been replaced.  */
static bool check_counters(const struct listing *listing, GError **error)
{
    g_autoptr(GPtrArray) known = spec_counters(listing->session->inputs);
    for (guint i = 0; i < listing->counters->len; i++) {
        const char *name = listing->counters->pdata[i];
        guint k = 0;
        while (k < known->len && strcmp(((const struct counter *)known->pdata[k])->name, name) != 0)
            k++;
        if (k == known->len)
            return fail(error, _("no input has the counter '%s'; choose other metrics"), name);
    }
    return true;
}

static bool check_pattern(const struct catalog *catalog, const char *pattern, GError **error)
{
    for (uint32_t function = 0; function < catalog->definitions->function_count; function++)
        if (naming_fits(catalog, pattern, function))
            return true;
    naming_suggest(catalog, pattern, error);
    return false;
}

/* A mistyped focus would switch a gate off, so it is an error.  A mistyped "ignore" hides nothing,
   and gets a note.  */
static bool check_patterns(struct session *session, GError **error)
{
    const GPtrArray *focus = session->settings.focus, *ignore = session->settings.ignore;
    for (guint i = 0; i < focus->len; i++)
        if (!check_pattern(session->catalog, focus->pdata[i], error))
            return false;
    for (; session->ignores_checked < ignore->len; session->ignores_checked++) {
        g_autoptr(GError) note = NULL;
        if (!check_pattern(session->catalog, ignore->pdata[session->ignores_checked], &note))
            program_complain(_("'ignore' matches nothing: %s"), note->message);
    }
    return true;
}

bool listing_start(struct listing *listing, struct session *session, const GArray *metrics,
                   GError **error)
{
    const struct settings *settings = &session->settings;
    *listing = (struct listing){
        .session = session,
        .metrics = g_array_copy((GArray *)(metrics ? metrics : settings->metrics)),
        .order = settings->order,
        .comparison = session->inputs->len > 1 ? settings->comparison : COMPARE_OFF,
        .counters = g_ptr_array_new(),
        .entries = g_array_new(FALSE, FALSE, sizeof(struct entry)),
        .strings = g_string_chunk_new(4096),
        .bar_fulls = g_ptr_array_new_with_free_func(g_free),
    };
    bool waits = false;
    if (!metrics) {
        add_barred_metrics(listing);
        waits = note_needs(listing, &listing->order.metric);
    }
    for (guint i = 0; i < listing->metrics->len; i++)
        waits |= note_needs(listing, &g_array_index(listing->metrics, struct metric, i));
    if (!session_load(session, waits ? NEED_WAITS : NEED_CALLS, error))
        return false;
    listing->catalog = session->catalog;
    return check_counters(listing, error) && check_patterns(session, error);
}

bool listing_start_bare(struct listing *listing, struct session *session, enum need need,
                        GError **error)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(struct metric));
    return session_load(session, need, error) && listing_start(listing, session, none, error);
}

static void clear_sides(struct listing *listing)
{
    for (unsigned i = 0; i < listing->side_count; i++)
        tallies_clear(&listing->sides[i]);
    g_free(listing->sides);
}

void listing_clear(struct listing *listing)
{
    if (!listing->session)
        return;
    clear_sides(listing);
    table_free(listing->table);
    g_array_unref(listing->metrics);
    g_ptr_array_unref(listing->counters);
    g_array_unref(listing->entries);
    g_string_chunk_free(listing->strings);
    g_clear_pointer(&listing->slots, g_array_unref);
    g_ptr_array_unref(listing->bar_fulls);
}

bool listing_check_paths(const struct listing *listing, GError **error)
{
    for (unsigned i = 0; i < listing->catalog->member_count; i++)
        if (listing->catalog->members[i].profile->from_summaries)
            return fail(error, _("%s: has only statistics, which do not say who calls whom"),
                        listing->catalog->members[i].input->name);
    return true;
}

void listing_make_sides(struct listing *listing, uint32_t key_count)
{
    clear_sides(listing);
    listing->side_count = listing->comparison == COMPARE_OFF ? 1 : listing->catalog->member_count;
    listing->sides = g_new(struct tallies, listing->side_count);
    for (unsigned i = 0; i < listing->side_count; i++)
        tallies_init(&listing->sides[i], listing->catalog, key_count, listing->counters);
}

void listing_tally(struct listing *listing, const struct grouping *grouping)
{
    listing_make_sides(listing, grouping->key_count);
    listing_tally_more(listing, grouping);
}

void listing_tally_more(struct listing *listing, const struct grouping *grouping)
{
    const struct catalog *catalog = listing->catalog;
    for (unsigned i = 0; i < listing->side_count; i++)
        tallies_add(&listing->sides[i], catalog, &catalog->members[i],
                    catalog->member_count / listing->side_count, grouping);
}

void listing_tally_functions(struct listing *listing, bool of_whole_run)
{
    const struct catalog *catalog = listing->catalog;
    g_autofree uint32_t *keys = g_new(uint32_t, catalog->path_count);
    for (uint32_t i = 0; i < catalog->path_count; i++)
        keys[i] = catalog->paths[i].function;
    listing_tally(listing, &(struct grouping){.key_count = catalog->definitions->function_count,
                                              .keys = keys,
                                              .without_startup = of_whole_run,
                                              .weighted = of_whole_run});
}

bool listing_has(const struct listing *listing, uint32_t key)
{
    for (unsigned i = 0; i < listing->side_count; i++)
        if (listing->sides[i].of[key].used)
            return true;
    return false;
}

/* What a side lacks is 0 when it is compared, unless it is a quotient.  */
static long double compared_number(const struct listing *listing, const struct metric *metric,
                                   enum unit unit, unsigned side, uint32_t key)
{
    if (!listing->sides[side].of[key].used && !measures[metric->measure].quotient)
        return 0;
    return metric_value(metric, unit, &listing->sides[side], key).number;
}

static long double change(const struct listing *listing, const struct metric *metric, unsigned side,
                          uint32_t key, bool as_ratio)
{
    /* Seconds are subtracted as ticks, which are exact.  */
    enum unit unit = listing->session->settings.unit;
    bool in_seconds = metric_kind(metric, unit) == KIND_SECONDS;
    unit = in_seconds ? UNIT_TICKS : unit;
    long double reference = compared_number(listing, metric, unit, 0, key);
    long double later = compared_number(listing, metric, unit, side, key);
    if (as_ratio)
        return reference != 0 ? later / reference : NAN;
    return (double)(later - reference) /
           (in_seconds ? (double)listing->sides[0].ticks_per_second : 1);
}

struct metric_value listing_value(const struct listing *listing, const struct metric *metric,
                                  unsigned side, uint32_t key)
{
    if (side == 0 || listing->comparison == COMPARE_ON)
        return metric_value(metric, listing->session->settings.unit, &listing->sides[side], key);
    return (struct metric_value){
        .number = change(listing, metric, side, key, listing->comparison == COMPARE_RATIO)};
}

struct entry *listing_add(struct listing *listing, uint32_t key, const char *name)
{
    struct entry entry = {.key = key, .family = NO_INDEX, .name = name};
    g_array_append_val(listing->entries, entry);
    return listing_entry(listing, listing->entries->len - 1);
}

void listing_add_functions(struct listing *listing)
{
    for (uint32_t i = 0; i < listing->catalog->definitions->function_count; i++)
        if (listing_has(listing, i) && naming_is_wanted(listing->session, i))
            listing_add(listing, i, naming_function(listing->session, i, listing->strings));
}

/* The largest value of any side, or the largest change: a ratio would put tiny functions first.  */
static double sort_key(const struct listing *listing, uint32_t key)
{
    const struct metric *metric = &listing->order.metric;
    bool changes = listing->comparison >= COMPARE_DELTA;
    double weight = NAN;
    for (unsigned side = changes; side < listing->side_count; side++) {
        double own = (double)(changes ? fabsl(change(listing, metric, side, key, false))
                                      : listing_value(listing, metric, side, key).number);
        weight = fmax(weight, own);
    }
    return weight;
}

static int compare_entries(const void *left, const void *right, void *data)
{
    const struct entry *a = left, *b = right;
    const struct order *order = data;
    if (a->family != b->family)
        return COMPARE(a->family, b->family);
    /* Blanks come last in both directions.  */
    if (!isnan(a->weight) != !isnan(b->weight))
        return isnan(a->weight) ? 1 : -1;
    int result = order->metric.measure == MEASURE_NAME ? strverscmp(a->name, b->name)
                                                       : COMPARE(b->weight, a->weight);
    if (result)
        return order->reversed ? -result : result;
    return strverscmp(a->name, b->name);
}

void listing_sort(struct listing *listing)
{
    for (guint i = 0; i < listing->entries->len; i++)
        listing_entry(listing, i)->weight = sort_key(listing, listing_entry(listing, i)->key);
    g_array_sort_with_data(listing->entries, compare_entries, &listing->order);
}

void listing_sort_tree(struct listing *listing)
{
    listing_sort(listing);
    guint count = listing->entries->len;
    uint32_t root = listing->sides[0].total;
    /* By key: the next of its children to visit, plus one.  */
    g_autofree guint *next = g_new0(guint, root + 1);
    for (guint i = count; i-- > 0;)
        next[MIN(listing_entry(listing, i)->family, root)] = i + 1;
    GArray *ordered = g_array_sized_new(FALSE, FALSE, sizeof(struct entry), count);
    g_autofree uint32_t *stack = g_new0(uint32_t, count + 1);
    stack[0] = root;
    for (unsigned depth = 0; depth || next[root];) {
        uint32_t parent = stack[depth];
        guint index = next[parent];
        if (!index) {
            depth--;
            continue;
        }
        struct entry entry = *listing_entry(listing, index - 1);
        bool has_sibling = index < count && listing_entry(listing, index)->family == entry.family;
        next[parent] = has_sibling ? index + 1 : 0;
        entry.depth = depth;
        g_array_append_val(ordered, entry);
        stack[++depth] = entry.key;
    }
    g_array_unref(listing->entries);
    listing->entries = ordered;
}

const char *listing_format(struct listing *listing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(listing->strings, text);
}
