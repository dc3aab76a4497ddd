#include "analysis/charts.h"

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

/* Fills the next three cells.  */
static void range_cells(struct table *table, const struct range *range)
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
    uint32_t processes; /* with a value in any series */
    struct range series[CHART_MOST_SERIES];
};

static void add_values(struct group_ranges *ranges, const double *values)
{
    bool any = false;
    for (size_t i = 0; i < CHART_MOST_SERIES; i++)
        if (values[i] > 0) {
            range_add(&ranges->series[i], values[i]);
            any = true;
        }
    ranges->processes += any;
}

/* Fills GROUPS, and returns the same over all groups.  */
static struct group_ranges measure(const struct analysis *analysis, const struct group_chart *chart,
                                   unsigned variant, struct group_ranges *groups)
{
    struct group_ranges all = {0};
    for (uint32_t process = 0; process < analysis->definitions->process_count; process++) {
        uint32_t group = analysis->groups->part_of[process];
        if (group == NO_INDEX || !profile_counts_process(analysis->profile, process))
            continue;
        double values[CHART_MOST_SERIES] = {0};
        chart->measure(analysis, process, variant, values);
        add_values(&groups[group], values);
        add_values(&all, values);
    }
    return all;
}

static bool is_uniform(const struct analysis *analysis, const struct group_ranges *all)
{
    for (size_t i = 0; i < CHART_MOST_SERIES; i++) {
        const struct range *range = &all->series[i];
        if (range->count > 0 && (range->count < all->processes || range->minimum < range->maximum))
            return false;
    }
    return all->processes > 1 && all->processes == analysis->working.processes;
}

static bool is_wide(const struct group_ranges *all)
{
    struct range ends = {0};
    for (size_t i = 0; i < CHART_MOST_SERIES; i++)
        if (all->series[i].count > 0) {
            range_add(&ends, all->series[i].minimum);
            range_add(&ends, all->series[i].maximum);
        }
    return ends.maximum >= WIDE_RANGE * ends.minimum;
}

static void add_row(struct table *table, const char *label, const struct group_ranges *group,
                    const struct group_ranges *all)
{
    table_row(table);
    table_text(table, label);
    for (size_t i = 0; i < CHART_MOST_SERIES; i++)
        if (all->series[i].count > 0)
            range_cells(table, &group->series[i]);
}

struct table *chart_groups(const struct analysis *analysis, struct section *section,
                           const struct group_chart *chart, unsigned variant)
{
    const struct partition *partition = analysis->groups;
    g_autofree struct group_ranges *groups = g_new0(struct group_ranges, partition->count);
    struct group_ranges all = measure(analysis, chart, variant, groups);
    if (all.processes == 0)
        return NULL;

    struct table *table = section_table(section, chart->key, _(chart->title));
    table->chart = CHART_RANGE_BARS;
    table->chart_only = true;
    table->value_label = _(chart->value_label);
    table->log_axis = analysis->options->log_axes && is_wide(&all);
    table_column(table, "processes", _("Processes"), KIND_NAME);
    for (size_t i = 0; i < CHART_MOST_SERIES; i++)
        if (all.series[i].count > 0)
            add_series(table, chart->series[i].key, _(chart->series[i].title), chart->kind);
    if (chart->collapses && is_uniform(analysis, &all)) {
        add_row(table, _("Every process"), &all, &all);
        return table;
    }
    if (partition->merges)
        table->caption = _("A bar is the mean of the group's processes that took part. Its line "
                           "runs from the least to the greatest.");
    for (uint32_t group = 0; group < partition->count; group++)
        if (groups[group].processes > 0)
            add_row(table, partition->labels[group], &groups[group], &all);
    return table;
}

void chart_matrix(const struct analysis *analysis, struct table *table,
                  const struct partition *partition, enum kind kind, const double *cells)
{
    table->log_axis = analysis->options->log_axes;
    table->across_label = _("Receiver");
    table_column(table, "sender", _("Sender"), KIND_NAME);
    chart_matrix_cells(table, partition, kind, cells);
}

void chart_matrix_cells(struct table *table, const struct partition *partition, enum kind kind,
                        const double *cells)
{
    table->chart = CHART_HEAT_MAP;
    table->chart_only = true;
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
