#include "otfprofile/analysis/charts.h"

#include <math.h>

/* Bars that differ by less than this factor are easier to compare on a linear axis.  */
#define WIDE_RANGE 16

void range_add(struct range *range, double value)
{
    range->minimum = range->count ? fmin(range->minimum, value) : value;
    range->maximum = range->count ? fmax(range->maximum, value) : value;
    range->sum += value;
    range->count++;
}

void range_cells(struct table *table, const struct range *range)
{
    table_number(table, range->count ? range->minimum : NAN);
    table_number(table, range->count ? range->sum / range->count : NAN);
    table_number(table, range->count ? range->maximum : NAN);
}

static void add_series(struct table *table, const char *key, const char *title, enum kind kind)
{
    table_column(table, table_format(table, "%s_min", key), _("Minimum"), kind)->plot = PLOT_MIN;
    table_column(table, key, title, kind)->plot = PLOT_VALUE;
    table_column(table, table_format(table, "%s_max", key), _("Maximum"), kind)->plot = PLOT_MAX;
}

struct group_ranges {
    bool used;
    struct range series[CHART_MOST_SERIES];
};

/* Fills GROUPS and SERIES_USED, and returns the range of all values.  */
static struct range measure(const struct analysis *analysis, const struct group_chart *chart,
                            unsigned variant, struct group_ranges *groups, bool *series_used)
{
    struct range all = {0};
    for (uint32_t process = 0; process < analysis->definitions->process_count; process++) {
        uint32_t group = analysis->groups->part_of[process];
        if (group == NO_INDEX || !profile_counts_process(analysis->profile, process))
            continue;
        double values[CHART_MOST_SERIES] = {0};
        chart->measure(analysis, process, variant, values);
        for (size_t i = 0; i < CHART_MOST_SERIES; i++)
            if (values[i] > 0) {
                range_add(&groups[group].series[i], values[i]);
                range_add(&all, values[i]);
                groups[group].used = series_used[i] = true;
            }
    }
    return all;
}

struct table *chart_groups(const struct analysis *analysis, struct section *section,
                           const struct group_chart *chart, unsigned variant)
{
    const struct partition *partition = analysis->groups;
    g_autofree struct group_ranges *groups = g_new0(struct group_ranges, partition->count);
    bool series_used[CHART_MOST_SERIES] = {false};
    struct range all = measure(analysis, chart, variant, groups, series_used);
    if (all.count == 0)
        return NULL;

    struct table *table = section_table(section, chart->key, _(chart->title));
    table->chart = CHART_RANGE_BARS;
    table->chart_only = true;
    table->value_label = _(chart->value_label);
    table->log_axis = analysis->options->log_axes && all.maximum >= WIDE_RANGE * all.minimum;
    if (partition->merges)
        table->caption = _("A bar is the mean of the group's processes that took part. Its line "
                           "runs from the least to the greatest.");
    table_column(table, "processes", _("Processes"), KIND_NAME);
    for (size_t i = 0; i < CHART_MOST_SERIES; i++)
        if (series_used[i])
            add_series(table, chart->series[i].key, _(chart->series[i].title), chart->kind);
    for (uint32_t group = 0; group < partition->count; group++) {
        if (!groups[group].used)
            continue;
        table_row(table);
        table_text(table, partition->labels[group]);
        for (size_t i = 0; i < CHART_MOST_SERIES; i++)
            if (series_used[i])
                range_cells(table, &groups[group].series[i]);
    }
    return table;
}

void chart_matrix(const struct analysis *analysis, struct table *table,
                  const struct partition *partition, enum kind kind, const double *cells)
{
    table->chart = CHART_HEAT_MAP;
    table->chart_only = true;
    table->log_axis = analysis->options->log_axes;
    table->across_label = _("Receiver");
    table_column(table, "sender", _("Sender"), KIND_NAME);
    for (uint32_t part = 0; part < partition->count; part++)
        table_column(table, table_format(table, "to_%u", part), partition->tags[part], kind)->plot =
            PLOT_VALUE;
    for (size_t row = 0; row < partition->count; row++) {
        table_row(table);
        table_text(table, partition->labels[row]);
        for (size_t column = 0; column < partition->count; column++) {
            double value = cells[row * partition->count + column];
            table_number(table, value > 0 ? value : NAN);
        }
    }
}
