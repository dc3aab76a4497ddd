/* Bars, box plots and histograms.  The axis of the numbers runs from 0 to FULL, and the other one
   counts rows.  */
#include <math.h>

#include "otfprofile/report/latex-drawing.h"

#define FULL 100.0
#define WIDEST_LABEL 160.0
#define WIDEST_BIN_LABEL 80.0
#define TALLEST_PLOT 540.0
#define HISTOGRAM_HEIGHT 130.0
/* For the ticks, the axis title and the legend.  */
#define SURROUNDINGS 55.0
/* Of a row's room, the part that its bars fill.  */
#define FILLED 0.74

static struct quantity place(const struct axis *axis, double number)
{
    return latex_real(FULL * axis_position(axis, number));
}

void write_legend(FILE *stream, const struct chart_data *data)
{
    if (data->series_count < 2)
        return;
    for (size_t series = 0; series < data->series_count; series++) {
        latex_printf(stream, "\\key{series%zu}", series);
        latex_label(stream, chart_series_name(data, series), LABEL_SIZE, WIDEST_LABEL);
        latex_printf(stream, "\n");
    }
    latex_printf(stream, "\\par\\nobreak\\smallskip\n");
}

/* Opens the picture and the axis' options.  NAME is 'x' or 'y': the direction of the numbers.  */
static void start_plot(FILE *stream, const struct chart_data *data, const struct axis *axis,
                       char name, double width, double height)
{
    latex_printf(stream, "\\begin{chart}\n");
    write_legend(stream, data);
    latex_printf(stream,
                 "\\begin{tikzpicture}\\begin{axis}[plain, width=%spt, height=%spt,\n"
                 "%cmin=0, %cmax=%s, %cmajorgrids, %ctick={",
                 latex_real(width).text, latex_real(height).text, name, name, latex_real(FULL).text,
                 name, name);
    for (size_t i = 0; i < axis->tick_count; i++)
        latex_printf(stream, "%s%s", i ? "," : "", latex_real(FULL * axis->ticks[i].position).text);
    latex_printf(stream, "},\n%cticklabels={", name);
    for (size_t i = 0; i < axis->tick_count; i++) {
        latex_printf(stream, "%s\\relax", i ? "," : "");
        latex_label(stream, axis->ticks[i].label.text, LABEL_SIZE, WIDEST_LABEL);
    }
    g_autofree char *title = chart_axis_title(data, axis);
    latex_printf(stream, "},\n%clabel=", name);
    latex_label(stream, title, LABEL_SIZE, name == 'x' ? width : height + SURROUNDINGS);
    latex_printf(stream, ",\n");
}

/* The axis of the rows FROM to TO, with a label on every STEPth.  Closes the options.  */
static void write_row_axis(FILE *stream, const struct chart_data *data, char name, size_t from,
                           size_t to, size_t step, double label_width)
{
    latex_printf(stream, "%cmin=%s, %cmax=%s, %ctick={", name, latex_real((double)from - 0.6).text,
                 name, latex_real((double)to - 0.4).text, name);
    for (size_t row = from; row < to; row += step)
        latex_printf(stream, "%s%zu", row > from ? "," : "", row);
    latex_printf(stream, "},\n%cticklabels={", name);
    for (size_t row = from; row < to; row += step) {
        g_autofree char *label = chart_row_label(data, row);
        latex_printf(stream, "%s\\strut", row > from ? ",%\n" : "");
        latex_label(stream, label, LABEL_SIZE, label_width);
    }
    /* Without any plot, pgfplots would ignore the limits.  */
    latex_printf(stream, "}]\n\\addplot[draw=none] coordinates {(%zu,%zu)};\n",
                 name == 'x' ? from : 0, name == 'y' ? from : 0);
}

static void end_plot(FILE *stream)
{
    latex_printf(stream, "\\end{axis}\\end{tikzpicture}\n\\end{chart}\n");
}

/* Across the axis of the rows: 0 is one edge of a series' bar, and 1 the other.  */
static struct quantity across(const struct chart_data *data, size_t row, size_t series, double part)
{
    double offset = ((double)series + part) / (double)data->series_count - 0.5;
    return latex_real((double)row + FILLED * offset);
}

/* One row of one series.  */
struct bar {
    FILE *stream;
    const struct chart_data *data;
    const struct axis *axis;
    size_t row, series;
};

static double bar_number(const struct bar *bar, enum plot role)
{
    return chart_number(bar->data, bar->row, bar->series, role);
}

static void write_point(const struct bar *bar, double number, double part)
{
    struct quantity along = place(bar->axis, number);
    struct quantity other = across(bar->data, bar->row, bar->series, part);
    bool upright = bar->data->table->chart == CHART_HISTOGRAM;
    latex_printf(bar->stream, "(axis cs:%s,%s)", upright ? other.text : along.text,
                 upright ? along.text : other.text);
}

static void write_box(const struct bar *bar, const char *tint, double from, double to)
{
    if (isnan(from) || isnan(to))
        return;
    latex_printf(bar->stream, "\\fill[series%zu%s] ", bar->series, tint);
    write_point(bar, from, 0);
    latex_printf(bar->stream, " rectangle ");
    write_point(bar, to, 1);
    latex_printf(bar->stream, ";\n");
}

static void write_line(const struct bar *bar, double from, double from_part, double to,
                       double to_part)
{
    write_point(bar, from, from_part);
    latex_printf(bar->stream, " -- ");
    write_point(bar, to, to_part);
}

static void write_range(const struct bar *bar)
{
    double least = bar_number(bar, PLOT_MIN);
    double most = bar_number(bar, PLOT_MAX);
    if (isnan(least) || isnan(most) || least == most)
        return;
    latex_printf(bar->stream, "\\draw[whisker] ");
    write_line(bar, least, 0.2, least, 0.8);
    write_line(bar, least, 0.5, most, 0.5);
    write_line(bar, most, 0.2, most, 0.8);
    latex_printf(bar->stream, ";\n");
}

static void write_bar(const struct bar *bar)
{
    double value = bar_number(bar, PLOT_VALUE);
    enum chart chart = bar->data->table->chart;
    if (isnan(value))
        return;
    if (chart == CHART_BOX_PLOT) {
        write_range(bar);
        write_box(bar, "!55", bar_number(bar, PLOT_LOW), bar_number(bar, PLOT_HIGH));
        latex_printf(bar->stream, "\\draw[median] ");
        write_line(bar, value, 0, value, 1);
        latex_printf(bar->stream, ";\n");
        return;
    }
    write_box(bar, "", 0, value);
    if (chart == CHART_RANGE_BARS)
        write_range(bar);
    if (chart == CHART_BARS) {
        latex_printf(bar->stream, "\\node[amount] at ");
        write_point(bar, fmax(value, 0), 0.5);
        latex_text_between(bar->stream, " {", units_quantity(bar->data->kind, value).text, "};\n");
    }
}

static void write_bars(FILE *stream, const struct chart_data *data, const struct axis *axis,
                       size_t from, size_t to)
{
    for (size_t row = from; row < to; row++)
        for (size_t series = 0; series < data->series_count; series++)
            write_bar(&(struct bar){stream, data, axis, row, series});
}

static double row_pitch(const struct chart_data *data)
{
    /* Plain bars have their number beside them.  */
    double bar = data->table->chart == CHART_BARS ? 12 : 6.5;
    double least = data->table->chart == CHART_BOX_PLOT ? 16 : 13;
    return fmax(least, bar * (double)data->series_count);
}

static size_t rows_per_plot(const struct chart_data *data)
{
    double plots = ceil((double)data->rows * row_pitch(data) / TALLEST_PLOT);
    return (size_t)ceil((double)data->rows / plots);
}

double bars_height(const struct chart_data *data)
{
    return (double)rows_per_plot(data) * row_pitch(data) + SURROUNDINGS;
}

static double right_margin(const struct chart_data *data)
{
    double margin = 30;
    for (size_t row = 0; data->table->chart == CHART_BARS && row < data->rows; row++)
        for (size_t series = 0; series < data->series_count; series++) {
            double value = chart_number(data, row, series, PLOT_VALUE);
            margin = fmax(margin, latex_width(units_quantity(data->kind, value).text, LABEL_SIZE));
        }
    return margin;
}

void draw_bars(FILE *stream, const struct chart_data *data)
{
    double label_width = row_labels_width(data, WIDEST_LABEL);
    double width = LATEX_LINE_WIDTH - fmax(label_width, 20) - right_margin(data) - 16;
    struct axis axis = axis_along(data, width);
    for (size_t from = 0; from < data->rows; from += rows_per_plot(data)) {
        size_t to = MIN(from + rows_per_plot(data), data->rows);
        start_plot(stream, data, &axis, 'x', width, ((double)(to - from) + 0.2) * row_pitch(data));
        latex_printf(stream, "y dir=reverse, ytick style={draw=none},\n");
        write_row_axis(stream, data, 'y', from, to, 1, label_width);
        write_bars(stream, data, &axis, from, to);
        end_plot(stream);
    }
}

double histogram_height(const struct chart_data *data)
{
    return HISTOGRAM_HEIGHT + SURROUNDINGS + row_labels_width(data, WIDEST_BIN_LABEL);
}

void draw_histogram(FILE *stream, const struct chart_data *data)
{
    struct axis axis = chart_axis(data, 7);
    double label_width = row_labels_width(data, WIDEST_BIN_LABEL);
    double rows = (double)data->rows;
    double room = LATEX_LINE_WIDTH - fmax(tick_labels_width(&axis) + 35, label_width) - 10;
    double width = fmin(room, fmax(180, rows * fmax(45, label_width + LABEL_PITCH)));
    double pitch = width / (rows + 0.2);
    bool slanted = label_width + 4 > pitch;
    start_plot(stream, data, &axis, 'y', width, HISTOGRAM_HEIGHT);
    latex_printf(stream, "%sxlabel=", slanted ? "slanted, " : "");
    latex_label(stream, table_column_at(data->table, 0)->title, LABEL_SIZE, width);
    latex_printf(stream, ",\n");
    size_t step = slanted ? (size_t)ceil(G_SQRT2 * LABEL_PITCH / pitch) : 1;
    write_row_axis(stream, data, 'x', 0, data->rows, step, label_width);
    write_bars(stream, data, &axis, 0, data->rows);
    end_plot(stream);
}
