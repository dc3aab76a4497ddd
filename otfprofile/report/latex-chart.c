#include "otfprofile/report/latex-chart.h"

#include <math.h>

#include "otfprofile/report/latex-drawing.h"
#include "util/i18n.h"

static const struct drawing {
    void (*draw)(FILE *stream, const struct chart_data *data);
    double (*height)(const struct chart_data *data);
    size_t most_rows;
    size_t most_series;
} drawings[] = {
    [CHART_BARS] = {draw_bars, bars_height, 256, SERIES_COLOURS},
    [CHART_RANGE_BARS] = {draw_bars, bars_height, 256, SERIES_COLOURS},
    [CHART_BOX_PLOT] = {draw_bars, bars_height, 256, SERIES_COLOURS},
    [CHART_HISTOGRAM] = {draw_histogram, histogram_height, 256, SERIES_COLOURS},
    [CHART_HEAT_MAP] = {draw_heat_map, heat_map_height, 64, 64},
    [CHART_TREE] = {draw_tree, tree_height, SIZE_MAX, 1},
    [CHART_OVER_TIME] = {draw_over_time, over_time_height, 256, SERIES_COLOURS},
};

static struct chart_data data_of(const struct table *table)
{
    const struct drawing *drawing = &drawings[table->chart];
    return chart_data_of(table, drawing->most_rows, drawing->most_series);
}

double row_labels_width(const struct chart_data *data, double limit)
{
    double widest = 0;
    for (size_t row = 0; row < data->rows; row++) {
        g_autofree char *label = chart_row_label(data, row);
        widest = fmax(widest, latex_width(label, LABEL_SIZE));
    }
    return fmin(widest, limit);
}

double tick_labels_width(const struct axis *axis)
{
    double widest = 0;
    for (size_t i = 0; i < axis->tick_count; i++)
        widest = fmax(widest, latex_width(axis->ticks[i].label.text, LABEL_SIZE));
    return widest;
}

struct axis axis_along(const struct chart_data *data, double length)
{
    for (size_t ticks = CHART_MOST_TICKS;; ticks--) {
        struct axis axis = chart_axis(data, ticks);
        double pitch = (axis.ticks[1].position - axis.ticks[0].position) * length;
        if (ticks == 3 || pitch >= tick_labels_width(&axis) + LABEL_PITCH)
            return axis;
    }
}

bool latex_has_chart(const struct table *table)
{
    struct chart_data data = data_of(table);
    return data.rows > 0 && data.series_count > 0;
}

double latex_chart_height(const struct table *table)
{
    struct chart_data data = data_of(table);
    return drawings[table->chart].height(&data);
}

static void write_notes(FILE *stream, const struct chart_data *data)
{
    const struct table *table = data->table;
    g_autofree char *rows = NULL;
    if (table->chart_only)
        rows = table_omission_note(table, data->rows);
    else if (data->rows < table_row_count(table))
        rows = g_strdup_printf(P_("The chart shows the first %zu row.",
                                  "The chart shows the first %zu rows.", data->rows),
                               data->rows);
    if (rows)
        latex_text_between(stream, "\\note{", rows, "}\n");
    if (data->omitted_series > 0) {
        g_autofree char *columns =
            g_strdup_printf(P_("The chart leaves out %zu column.",
                               "The chart leaves out %zu columns.", data->omitted_series),
                            data->omitted_series);
        latex_text_between(stream, "\\note{", columns, "}\n");
    }
}

void latex_chart(FILE *stream, const struct table *table)
{
    struct chart_data data = data_of(table);
    drawings[table->chart].draw(stream, &data);
    write_notes(stream, &data);
}
