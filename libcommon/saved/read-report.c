#include "saved/read-report.h"

#include <math.h>

#include "view/json.h"

static const char *text_of(const struct node *object, const char *key)
{
    return node_text(node_member(object, key));
}

/* 0 if NODE is no integer.  */
static unsigned to_count(const struct node *node)
{
    return node->type == NODE_INTEGER ? (unsigned)MIN(node->integer, UINT_MAX) : 0;
}

static bool is_true(const struct node *object, const char *key)
{
    const struct node *flag = node_member(object, key);
    return flag->type == NODE_BOOL && flag->integer;
}

static const char *copy_text(struct table *table, const struct node *object, const char *key)
{
    return text_of(object, key) ? table_format(table, "%s", text_of(object, key)) : NULL;
}

static bool read_column(struct table *table, const struct node *node)
{
    enum kind kind = 0;
    while (kind < KIND_NUMBER && g_strcmp0(json_kind_key(kind), text_of(node, "kind")) != 0)
        kind++;
    if (!text_of(node, "key") || !text_of(node, "title"))
        return false;
    struct column *column = table_column(table, text_of(node, "key"), text_of(node, "title"), kind);
    column->unit = copy_text(table, node, "unit");
    column->plot = g_strcmp0(text_of(node, "plot"), "value") == 0 ? PLOT_VALUE : PLOT_NONE;
    column->bar = is_true(node, "bar");
    column->bar_full = fmax(node_number(node_member(node, "bar_full")), 0);
    column->detail = is_true(node, "detail");
    return true;
}

static bool read_rows(struct table *table, const struct node *rows, const struct node *depths)
{
    const struct node *depth = depths + 1;
    FOR_EACH_ELEMENT (row, rows) {
        if (row->type != NODE_ARRAY || node_length(row) != table_column_count(table))
            return false;
        struct row *added = table_row(table);
        if (depth < node_next(depths))
            added->depth = to_count(depth++);
        FOR_EACH_ELEMENT (cell, row) {
            if (cell->type == NODE_INTEGER)
                table_integer(table, cell->integer);
            else if (cell->type == NODE_STRING)
                table_text(table, cell->text);
            else
                table_number(table, node_number(cell));
        }
    }
    return true;
}

static bool read_table(struct section *section, const struct node *node)
{
    if (!text_of(node, "key") || !text_of(node, "title"))
        return false;
    struct table *table = section_table(section, text_of(node, "key"), text_of(node, "title"));
    table->caption = copy_text(table, node, "caption");
    table->omitted_rows = to_count(node_member(node, "omitted_rows"));
    table->summary_only = is_true(node, "summary_only");
    table->chart = g_strcmp0(text_of(node, "chart"), "heat_map") == 0 ? CHART_HEAT_MAP : CHART_NONE;
    table->chart_only = is_true(node, "chart_only");
    const struct node *columns = node_member(node, "columns");
    FOR_EACH_ELEMENT (column, columns)
        if (!read_column(table, column))
            return false;
    return table_column_count(table) &&
           read_rows(table, node_member(node, "rows"), node_member(node, "depths"));
}

static bool read_section(struct report *report, const struct node *node)
{
    if (!text_of(node, "key") || !text_of(node, "title"))
        return false;
    struct section *section = report_section(report, text_of(node, "key"), text_of(node, "title"));
    section->summary_paragraphs = to_count(node_member(node, "summary_paragraphs"));
    const struct node *paragraphs = node_member(node, "paragraphs");
    FOR_EACH_ELEMENT (paragraph, paragraphs) {
        if (!node_text(paragraph))
            return false;
        section_paragraph(section, "%s", paragraph->text);
    }
    const struct node *tables = node_member(node, "tables");
    FOR_EACH_ELEMENT (table, tables)
        if (!read_table(section, table))
            return false;
    return true;
}

/* They are in the order of their rank already, which their seconds alone do not give.  */
static bool read_findings(struct report *report, const struct node *findings)
{
    FOR_EACH_ELEMENT (node, findings) {
        if (!text_of(node, "sentence"))
            return false;
        double seconds = node_number(node_member(node, "seconds"));
        const char *section = text_of(node, "section");
        struct finding finding = {
            .sentence = g_string_chunk_insert(report->strings, text_of(node, "sentence")),
            .seconds = isnan(seconds) ? INFINITY : seconds,
            .section = section ? g_string_chunk_insert(report->strings, section) : NULL,
            .worst = {.process = NO_INDEX, .function = NO_INDEX},
        };
        g_array_append_val(report->findings, finding);
    }
    return findings->type == NODE_ARRAY;
}

struct report *saved_read_report(const struct node *node)
{
    struct report *report = report_new(text_of(node, "title"), text_of(node, "subject"));
    if (text_of(node, "verdict"))
        report_verdict(report, "%s", text_of(node, "verdict"));
    const struct node *sections = node_member(node, "sections");
    bool sound = read_findings(report, node_member(node, "findings"));
    FOR_EACH_ELEMENT (section, sections)
        sound = sound && read_section(report, section);
    if (!sound)
        g_clear_pointer(&report, report_free);
    return report;
}
