#include "view/report-json.h"

static const char *const chart_keys[] = {
    [CHART_BARS] = "bars",           [CHART_RANGE_BARS] = "range_bars",
    [CHART_HEAT_MAP] = "heat_map",   [CHART_HISTOGRAM] = "histogram",
    [CHART_BOX_PLOT] = "box_plot",   [CHART_TREE] = "tree",
    [CHART_OVER_TIME] = "over_time",
};

static const char *const plot_keys[] = {
    [PLOT_VALUE] = "value", [PLOT_MIN] = "min",   [PLOT_MAX] = "max",
    [PLOT_LOW] = "low",     [PLOT_HIGH] = "high",
};

/* Each adds a member, unless it is NULL, 0 or false.  */

static void add_string(struct json *json, const char *key, const char *text)
{
    if (text)
        json_string(json, key, text);
}

static void add_number(struct json *json, const char *key, double number)
{
    if (number != 0)
        json_real(json, key, number);
}

static void add_flag(struct json *json, const char *key, bool flag)
{
    if (flag)
        json_bool(json, key, true);
}

/* Starts an object in an array, on a new line, with its first member.  */
static void begin_element(struct json *json, const char *key, const char *text)
{
    json_break_line(json);
    json_begin_object(json, NULL);
    json_string(json, key, text);
}

static void add_strings(struct json *json, const char *key, const GPtrArray *strings)
{
    json_break_line(json);
    json_begin_array(json, key);
    for (guint i = 0; i < strings->len; i++) {
        if (i)
            json_break_line(json);
        json_string(json, NULL, strings->pdata[i]);
    }
    json_end_array(json);
}

static void add_columns(struct json *json, const struct table *table, size_t rows,
                        const struct report_json_options *options)
{
    json_begin_array(json, "columns");
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        begin_element(json, "key", column->key);
        add_string(json, "title", column->title);
        add_string(json, "kind", json_kind_key(column->kind));
        add_string(json, "unit", column->unit);
        add_string(json, "plot", plot_keys[column->plot]);
        add_string(json, "series", column->series);
        add_flag(json, "bar", column->bar);
        add_number(json, "bar_full", column->bar_full);
        add_flag(json, "detail", column->detail);
        if (options->add_to_column)
            options->add_to_column(json, table, i, rows);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_rows(struct json *json, const struct table *table, size_t rows)
{
    bool nested = false;
    json_begin_array(json, "rows");
    for (size_t row = 0; row < rows; row++) {
        json_break_line(json);
        json_begin_array(json, NULL);
        for (size_t column = 0; column < table_column_count(table); column++)
            json_cell(json, NULL, table_cell(table, row, column));
        json_end_array(json);
        nested |= table_depth(table, row) > 0;
    }
    json_end_array(json);
    if (!nested)
        return;
    json_break_line(json);
    json_begin_array(json, "depths");
    for (size_t row = 0; row < rows; row++)
        json_integer(json, NULL, table_depth(table, row));
    json_end_array(json);
}

static void write_table(struct json *json, const struct table *table,
                        const struct report_json_options *options)
{
    if (options->omitted_tables && g_strv_contains(options->omitted_tables, table->key))
        return;
    size_t all = table_row_count(table);
    size_t rows = options->most_rows ? MIN(all, options->most_rows) : all;
    begin_element(json, "key", table->key);
    add_string(json, "title", table->title);
    add_string(json, "caption", table->caption);
    add_number(json, "omitted_rows", (double)(table->omitted_rows + all - rows));
    add_number(json, "summary_rows", (double)table->summary_rows);
    add_flag(json, "summary_only", table->summary_only);
    add_string(json, "chart", chart_keys[table->chart]);
    add_flag(json, "chart_only", table->chart_only);
    add_number(json, "chart_rows", (double)table->chart_rows);
    add_flag(json, "log_axis", table->log_axis);
    add_string(json, "value_label", table->value_label);
    add_string(json, "across_label", table->across_label);
    add_columns(json, table, rows, options);
    add_rows(json, table, rows);
    if (options->add_to_table)
        options->add_to_table(json, table, rows);
    json_end_object(json);
}

static void write_section(struct json *json, const struct section *section,
                          const struct report_json_options *options)
{
    if (!section->paragraphs->len && !section->tables->len)
        return;
    begin_element(json, "key", section->key);
    add_string(json, "title", section->title);
    add_number(json, "summary_paragraphs", (double)section->summary_paragraphs);
    add_strings(json, "paragraphs", section->paragraphs);
    json_begin_array(json, "tables");
    for (guint i = 0; i < section->tables->len; i++)
        write_table(json, section->tables->pdata[i], options);
    json_end_array(json);
    json_end_object(json);
}

static void write_fact(struct json *json, const struct fact *fact)
{
    begin_element(json, "key", fact->key);
    add_string(json, "label", fact->label);
    add_string(json, "value", fact->value);
    json_end_object(json);
}

static void write_finding(struct json *json, const struct finding *finding)
{
    begin_element(json, "sentence", finding->sentence);
    json_real(json, "seconds", finding->seconds);
    add_string(json, "section", finding->section);
    json_end_object(json);
}

void report_write_json(struct json *json, const char *key, const struct report *report,
                       const struct report_json_options *options)
{
    static const struct report_json_options everything = {0};
    json_begin_object(json, key);
    json_string(json, "title", report->title);
    add_string(json, "subject", report->subject);
    add_string(json, "verdict", report->verdict);
    json_begin_array(json, "facts");
    for (guint i = 0; i < report->facts->len; i++)
        write_fact(json, &g_array_index(report->facts, struct fact, i));
    json_end_array(json);
    json_begin_array(json, "findings");
    for (guint i = 0; i < report->findings->len; i++)
        write_finding(json, &g_array_index(report->findings, struct finding, i));
    json_end_array(json);
    add_strings(json, "health", report->health);
    json_break_line(json);
    json_begin_array(json, "sections");
    for (guint i = 0; i < report->sections->len; i++)
        write_section(json, report->sections->pdata[i], options ? options : &everything);
    json_end_array(json);
    json_end_object(json);
}
