/* All about one function.  */
#include <inttypes.h>

#include "otfdisplay/data/spec.h"
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/i18n.h"

/* Every metric that costs no further reading, in both flavours.  */
static GArray *all_metrics(const struct session *session)
{
    g_autoptr(GPtrArray) counters = spec_counters(session->inputs);
    g_autoptr(GArray) available = spec_available(counters);
    GArray *metrics = g_array_new(FALSE, FALSE, sizeof(struct metric));
    for (guint i = 0; i < available->len; i++) {
        struct metric metric = g_array_index(available, struct metric, i);
        bool skipped = metric.measure == MEASURE_NAME || metric.measure == MEASURE_WAIT ||
                       metric.measure == MEASURE_RUNTIME;
        for (; !skipped && metric.flavour <= metric_has_flavours(&metric); metric.flavour++) {
            g_array_append_val(metrics, metric);
            struct metric share = {
                .measure = MEASURE_TIME, .flavour = metric.flavour, .percent = true};
            if (metric.measure == MEASURE_TIME)
                g_array_append_val(metrics, share);
        }
    }
    for (guint i = 0; i < session->settings.metrics->len; i++) {
        const struct metric *chosen = &g_array_index(session->settings.metrics, struct metric, i);
        if (chosen->measure != MEASURE_NAME && !spec_find(metrics, chosen))
            g_array_append_vals(metrics, chosen, 1);
    }
    return metrics;
}

static void add_fact(struct table *table, const char *title, const char *value)
{
    table_column(table, "fact", title, KIND_NAME);
    table_text(table, value);
}

static void add_facts(struct listing *listing, uint32_t index)
{
    const struct catalog *catalog = listing->catalog;
    const struct function *function = &catalog->definitions->functions[index];
    const struct spread *time = &listing->sides[0].of[index].time[EXCLUSIVE];
    struct table *table = listing->table;
    if (listing->side_count == 1 && time->minimum < time->maximum) {
        add_fact(table, _("Least self time on"), names_process(catalog->names, time->least));
        add_fact(table, _("Most self time on"), names_process(catalog->names, time->most));
    }
    add_fact(table, _("Group"), catalog->definitions->groups[function->group].name);
    if (function->source != NO_INDEX) {
        const struct source_line *line = &catalog->definitions->source_lines[function->source];
        add_fact(table, _("Source"), listing_format(listing, "%s:%u", line->file, line->line));
    }
    if (catalog->symbols[index])
        add_fact(table, _("Address"),
                 listing_format(listing, "%#" PRIx64, catalog->symbols[index]->address));
    if (strcmp(names_long(catalog->names, index), table->title) != 0)
        add_fact(table, _("Long name"), names_long(catalog->names, index));
    const char *mangled = naming_mangled(catalog, index);
    if (mangled && strcmp(mangled, table->title) != 0)
        add_fact(table, _("Mangled name"), mangled);
}

bool view_fsingle(struct session *session, char **arguments, GError **error)
{
    LISTING(listing);
    g_autoptr(GArray) metrics = output_is_text(session) ? all_metrics(session) : NULL;
    if (!output_check(session, error) || !listing_start(&listing, session, metrics, error))
        return false;
    uint32_t function = naming_find(listing.catalog, arguments, error);
    if (function == NO_INDEX)
        return false;
    const char *name = naming_function(session, function, listing.strings);
    listing_tally_functions(&listing, false);
    listing_add(&listing, function, name);
    columns_begin(&listing, "fsingle", name, 1);
    columns_fill(&listing, 0);
    if (!listing_has(&listing, function))
        listing.table->caption =
            _("It has no time or calls in the selected processes and interval.");
    if (output_is_text(session))
        add_facts(&listing, function);
    output_records(session, listing.table);
    return true;
}
