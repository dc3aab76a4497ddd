#include "saved/saved.h"

#include "view/json.h"

static const char *const chart_keys[] = {
    [CHART_BARS] = "bars",         [CHART_RANGE_BARS] = "range_bars",
    [CHART_HEAT_MAP] = "heat_map", [CHART_HISTOGRAM] = "histogram",
    [CHART_BOX_PLOT] = "box_plot", [CHART_TREE] = "tree",
};

static const char *const plot_keys[] = {
    [PLOT_VALUE] = "value", [PLOT_MIN] = "min",   [PLOT_MAX] = "max",
    [PLOT_LOW] = "low",     [PLOT_HIGH] = "high",
};

/* Each adds a member after the first, unless it is NULL, 0 or false.  */

static void add_string(FILE *out, const char *key, const char *text)
{
    if (!text)
        return;
    (void)fprintf(out, ",\"%s\":", key);
    json_write_string(out, text);
}

static void add_number(FILE *out, const char *key, double number)
{
    if (number == 0)
        return;
    (void)fprintf(out, ",\"%s\":", key);
    json_write_real(out, number);
}

static void add_flag(FILE *out, const char *key, bool flag)
{
    if (flag)
        (void)fprintf(out, ",\"%s\":true", key);
}

/* Starts the object at INDEX in an array, with its first member.  */
static void begin_element(FILE *out, size_t index, const char *key, const char *text)
{
    (void)fprintf(out, "%s\n{\"%s\":", index ? "," : "", key);
    json_write_string(out, text);
}

static void add_strings(FILE *out, const char *key, const GPtrArray *strings)
{
    (void)fprintf(out, ",\n\"%s\":[", key);
    for (guint i = 0; i < strings->len; i++) {
        (void)fputs(i ? ",\n" : "", out);
        json_write_string(out, strings->pdata[i]);
    }
    (void)fputc(']', out);
}

static void add_columns(FILE *out, const struct table *table)
{
    (void)fputs(",\"columns\":[", out);
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        begin_element(out, i, "key", column->key);
        add_string(out, "title", column->title);
        add_string(out, "kind", json_kind_key(column->kind));
        add_string(out, "unit", column->unit);
        add_string(out, "plot", plot_keys[column->plot]);
        add_string(out, "series", column->series);
        add_flag(out, "bar", column->bar);
        add_number(out, "bar_full", column->bar_full);
        add_flag(out, "detail", column->detail);
        (void)fputc('}', out);
    }
    (void)fputc(']', out);
}

static void add_rows(FILE *out, const struct table *table)
{
    bool nested = false;
    (void)fputs(",\"rows\":[", out);
    for (size_t row = 0; row < table_row_count(table); row++) {
        (void)fputs(row ? ",\n[" : "\n[", out);
        for (size_t column = 0; column < table_column_count(table); column++) {
            if (column)
                (void)putc_unlocked(',', out);
            json_write_cell(out, table_cell(table, row, column));
        }
        (void)fputc(']', out);
        nested |= table_depth(table, row) > 0;
    }
    for (size_t row = 0; nested && row < table_row_count(table); row++)
        (void)fprintf(out, "%s%u", row ? "," : "],\n\"depths\":[", table_depth(table, row));
    (void)fputc(']', out);
}

static void write_table(FILE *out, size_t index, const struct table *table)
{
    begin_element(out, index, "key", table->key);
    add_string(out, "title", table->title);
    add_string(out, "caption", table->caption);
    add_number(out, "omitted_rows", (double)table->omitted_rows);
    add_number(out, "summary_rows", (double)table->summary_rows);
    add_flag(out, "summary_only", table->summary_only);
    add_string(out, "chart", chart_keys[table->chart]);
    add_flag(out, "chart_only", table->chart_only);
    add_number(out, "chart_rows", (double)table->chart_rows);
    add_flag(out, "log_axis", table->log_axis);
    add_string(out, "value_label", table->value_label);
    add_string(out, "across_label", table->across_label);
    add_columns(out, table);
    add_rows(out, table);
    (void)fputc('}', out);
}

static void add_sections(FILE *out, const struct report *report)
{
    (void)fputs(",\n\"sections\":[", out);
    for (guint i = 0, written = 0; i < report->sections->len; i++) {
        const struct section *section = report->sections->pdata[i];
        if (!section->paragraphs->len && !section->tables->len)
            continue;
        begin_element(out, written++, "key", section->key);
        add_string(out, "title", section->title);
        add_number(out, "summary_paragraphs", (double)section->summary_paragraphs);
        add_strings(out, "paragraphs", section->paragraphs);
        (void)fputs(",\"tables\":[", out);
        for (guint table = 0; table < section->tables->len; table++)
            write_table(out, table, section->tables->pdata[table]);
        (void)fputs("]}", out);
    }
    (void)fputc(']', out);
}

void saved_write_report(FILE *out, const struct report *report)
{
    (void)fputs("{\"title\":", out);
    json_write_string(out, report->title);
    add_string(out, "subject", report->subject);
    (void)fputs(",\"facts\":[", out);
    for (guint i = 0; i < report->facts->len; i++) {
        const struct fact *fact = &g_array_index(report->facts, struct fact, i);
        begin_element(out, i, "key", fact->key);
        add_string(out, "label", fact->label);
        add_string(out, "value", fact->value);
        (void)fputc('}', out);
    }
    (void)fputs("],\"findings\":[", out);
    for (guint i = 0; i < report->findings->len; i++) {
        const struct finding *finding = &g_array_index(report->findings, struct finding, i);
        begin_element(out, i, "sentence", finding->sentence);
        (void)fputs(",\"seconds\":", out);
        json_write_real(out, finding->seconds);
        add_string(out, "section", finding->section);
        (void)fputc('}', out);
    }
    (void)fputc(']', out);
    add_strings(out, "health", report->health);
    add_sections(out, report);
    (void)fputc('}', out);
}
