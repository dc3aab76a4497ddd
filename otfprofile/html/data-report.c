/* What the page needs beyond the serialised report: its numbers written out and its charts laid
   out, by the code that serves the PDF and the terminal, so that the three cannot disagree.  */
#include <math.h>

#include "otfprofile/html/data.h"
#include "otfprofile/report/chart.h"
#include "view/report-json.h"

enum {
    MOST_ROWS = 1000,
    MOST_CHART_ROWS = 256,
    MOST_TICKS = 6,
    POSITION_DIGITS = 5
};

static const char *const plot_names[PLOT_ROLES] = {
    [PLOT_VALUE] = "value", [PLOT_MIN] = "min",   [PLOT_MAX] = "max",
    [PLOT_LOW] = "low",     [PLOT_HIGH] = "high",
};

/* The page has better views of these.  */
static const char *const replaced_tables[] = {"count_matrix", "byte_matrix", NULL};

static void add_point(struct json *json, const char *key, double position, const char *label)
{
    json_begin_array(json, key);
    json_rounded(json, NULL, position, POSITION_DIGITS);
    json_string(json, NULL, label);
    json_end_array(json);
}

static void add_mark(struct json *json, const struct chart_data *chart, const struct axis *axis,
                     size_t row, size_t series)
{
    if (isnan(chart_number(chart, row, series, PLOT_VALUE))) {
        json_null(json, NULL);
        return;
    }
    json_begin_object(json, NULL);
    for (enum plot role = PLOT_VALUE; role < PLOT_ROLES; role++) {
        double number = chart_number(chart, row, series, role);
        if (isnan(number))
            continue;
        g_autofree char *label = g_strjoin(" ", units_quantity(chart->kind, number).text,
                                           *chart->unit ? chart->unit : NULL, NULL);
        add_point(json, plot_names[role], axis_position(axis, number), label);
    }
    json_end_object(json);
}

static void add_chart(struct json *json, const struct table *table)
{
    struct chart_data chart = chart_data_of(table, MOST_CHART_ROWS, CHART_MOST_SERIES);
    struct axis axis = chart_axis(&chart, MOST_TICKS);
    g_autofree char *title = chart_axis_title(&chart, &axis);
    g_autofree char *note = table->chart_only ? table_omission_note(table, chart.rows) : NULL;
    json_begin_object(json, "layout");
    json_string(json, "title", title);
    json_string(json, "note", note);
    json_rounded(json, "zero", axis_position(&axis, 0), POSITION_DIGITS);
    json_begin_array(json, "ticks");
    for (size_t i = 0; i < axis.tick_count; i++)
        add_point(json, NULL, axis.ticks[i].position, axis.ticks[i].label.text);
    json_end_array(json);
    json_begin_array(json, "series");
    for (size_t i = 0; i < chart.series_count; i++)
        json_string(json, NULL, chart_series_name(&chart, i));
    json_end_array(json);
    json_begin_array(json, "labels");
    for (size_t row = 0; row < chart.rows; row++) {
        g_autofree char *label = chart_row_label(&chart, row);
        json_string(json, NULL, label);
    }
    json_end_array(json);
    json_begin_array(json, "marks");
    for (size_t row = 0; row < chart.rows; row++) {
        json_begin_array(json, NULL);
        for (size_t i = 0; i < chart.series_count; i++)
            add_mark(json, &chart, &axis, row, i);
        json_end_array(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_to_table(struct json *json, const struct table *table, size_t rows)
{
    g_autofree char *note = table_omission_note(table, rows);
    json_string(json, "note", note);
    if (table->chart != CHART_NONE && rows > 0)
        add_chart(json, table);
}

static void add_to_column(struct json *json, const struct table *table, size_t index, size_t rows)
{
    struct scale scale = scale_for_column(table, index, rows);
    json_string(json, "shown_unit", scale.unit);
    if (!kind_is_text(table_column_at(table, index)->kind)) {
        json_begin_array(json, "texts");
        for (size_t row = 0; row < rows; row++) {
            const struct cell *cell = table_cell(table, row, index);
            json_string(json, NULL,
                        cell->type == CELL_TEXT ? cell->text : scale_cell(&scale, cell).text);
        }
        json_end_array(json);
    }
    if (table_column_at(table, index)->bar) {
        double full = table_bar_full(table, index, rows);
        json_begin_array(json, "bars");
        for (size_t row = 0; row < rows; row++)
            json_rounded(json, NULL, cell_bar_share(table_cell(table, row, index), full),
                         POSITION_DIGITS);
        json_end_array(json);
    }
}

void data_add_report(struct json *json, const struct page *page)
{
    static const struct report_json_options options = {.most_rows = MOST_ROWS,
                                                       .omitted_tables = replaced_tables,
                                                       .add_to_table = add_to_table,
                                                       .add_to_column = add_to_column};
    report_write_json(json, "report", page->report, &options);
}
