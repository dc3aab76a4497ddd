/* The report.  Its numbers are written out and its charts laid out here, by the code that serves
   the PDF and the terminal, so that the three cannot disagree.  */
#include <math.h>

#include "otfprofile/html/data.h"
#include "otfprofile/report/chart.h"
#include "util/i18n.h"

enum {
    MOST_ROWS = 1000,
    MOST_CHART_ROWS = 256,
    MOST_TICKS = 6,
    TOP_FUNCTIONS = 10,
    POSITION_DIGITS = 5,
    VALUE_DIGITS = 12
};

static const char *const chart_names[] = {
    [CHART_BARS] = "bars",           [CHART_RANGE_BARS] = "bars", [CHART_HEAT_MAP] = "heat",
    [CHART_HISTOGRAM] = "histogram", [CHART_BOX_PLOT] = "boxes",  [CHART_TREE] = "tree",
};

static const char *const plot_names[PLOT_ROLES] = {
    [PLOT_VALUE] = "value", [PLOT_MIN] = "min",   [PLOT_MAX] = "max",
    [PLOT_LOW] = "low",     [PLOT_HIGH] = "high",
};

/* The page has better views of these.  */
static const char *const replaced_tables[] = {"count_matrix", "byte_matrix", "top_functions", NULL};

static json_object *describe_mark(const struct chart_data *chart, const struct axis *axis,
                                  size_t row, size_t series)
{
    if (isnan(chart_number(chart, row, series, PLOT_VALUE)))
        return NULL;
    json_object *mark = json_object_new_object();
    for (enum plot role = PLOT_VALUE; role < PLOT_ROLES; role++) {
        double number = chart_number(chart, row, series, role);
        if (isnan(number))
            continue;
        json_object *point = put_array(mark, plot_names[role]);
        push(point, value_real(axis_position(axis, number), POSITION_DIGITS));
        push(point, value_take_text(g_strjoin(" ", units_quantity(chart->kind, number).text,
                                              *chart->unit ? chart->unit : NULL, NULL)));
    }
    return mark;
}

static void add_chart(json_object *object, const struct table *table)
{
    struct chart_data chart = chart_data_of(table, MOST_CHART_ROWS, CHART_MOST_SERIES);
    struct axis axis = chart_axis(&chart, MOST_TICKS);
    put_text(object, "kind", chart_names[table->chart]);
    put(object, "title", value_take_text(chart_axis_title(&chart, &axis)));
    put_text(object, "down", table_column_at(table, 0)->title);
    put_text(object, "across", table->across_label);
    put(object, "zero", value_real(axis_position(&axis, 0), POSITION_DIGITS));
    put(object, "note",
        table->chart_only ? value_take_text(table_omission_note(table, chart.rows)) : NULL);
    json_object *ticks = put_array(object, "ticks");
    for (size_t i = 0; i < axis.tick_count; i++) {
        json_object *tick = push_array(ticks);
        push(tick, value_real(axis.ticks[i].position, POSITION_DIGITS));
        push(tick, value_text(axis.ticks[i].label.text));
    }
    json_object *series = put_array(object, "series");
    for (size_t i = 0; i < chart.series_count; i++)
        push(series, value_text(chart_series_name(&chart, i)));
    json_object *labels = put_array(object, "labels"), *marks = put_array(object, "marks");
    for (size_t row = 0; row < chart.rows; row++) {
        push(labels, value_take_text(chart_row_label(&chart, row)));
        json_object *own = push_array(marks);
        for (size_t i = 0; i < chart.series_count; i++)
            push(own, describe_mark(&chart, &axis, row, i));
    }
}

static void add_column(json_object *object, const struct table *table, size_t index, size_t rows)
{
    const struct column *column = table_column_at(table, index);
    struct scale scale = scale_for_column(table, index, rows);
    put_text(object, "key", column->key);
    put_text(object, "title", column->title);
    put_text(object, "unit", scale.unit);
    put_flag(object, "detail", column->detail);
    json_object *texts = put_array(object, "texts");
    json_object *values = kind_is_text(column->kind) ? NULL : put_array(object, "values");
    json_object *bars = column->bar ? put_array(object, "bars") : NULL;
    double full = table_bar_full(table, index, rows);
    for (size_t row = 0; row < rows; row++) {
        const struct cell *cell = table_cell(table, row, index);
        push(texts, cell->type == CELL_TEXT ? value_text(cell->text)
                                            : value_text(scale_cell(&scale, cell).text));
        if (values)
            push(values, value_real(cell->number, VALUE_DIGITS));
        if (bars)
            push(bars, value_real(cell_bar_share(cell, full), POSITION_DIGITS));
    }
}

static json_object *describe_table(const struct table *table)
{
    size_t rows = MIN(table_row_count(table), MOST_ROWS);
    json_object *object = json_object_new_object();
    put_text(object, "key", table->key);
    put_text(object, "title", table->title);
    put_text(object, "caption", table->caption);
    put(object, "note", value_take_text(table_omission_note(table, rows)));
    put_integer(object, "summaryRows", table->summary_rows);
    put_flag(object, "summaryOnly", table->summary_only);
    put_flag(object, "chartOnly", table->chart_only);
    GString *depths = g_string_new(NULL);
    for (size_t row = 0; row < rows; row++)
        integers_add(depths, table_depth(table, row));
    put(object, "depths", value_integers(depths));

    json_object *columns = put_array(object, "columns");
    bool numbers = !(table->chart_only && table->chart == CHART_HEAT_MAP);
    for (size_t i = 0; numbers && i < table_column_count(table); i++)
        add_column(push_object(columns), table, i, rows);
    if (table->chart != CHART_NONE && rows > 0)
        add_chart(put_object(object, "chart"), table);
    return object;
}

static void add_texts(json_object *list, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        push(list, value_text(texts->pdata[i]));
}

static void add_section(json_object *object, const struct section *section)
{
    put_text(object, "key", section->key);
    put_text(object, "title", section->title);
    add_texts(put_array(object, "paragraphs"), section->paragraphs);
    put_integer(object, "summaryParagraphs", section->summary_paragraphs);
    json_object *tables = put_array(object, "tables");
    for (guint i = 0; i < section->tables->len; i++) {
        const struct table *table = section->tables->pdata[i];
        if (!g_strv_contains(replaced_tables, table->key))
            push(tables, describe_table(table));
    }
}

/* Where two of the TOP functions share their whole name, the short one tells them apart.  */
static char *full_name(const struct names *names, const struct ranking *top, size_t place)
{
    const char *whole = names_long(names, top->indexes[place]);
    const char *brief = names_short(names, top->indexes[place]);
    if (g_str_has_prefix(brief, whole))
        return g_strdup(brief);
    for (size_t i = 0; i < top->count; i++)
        if (i != place && strcmp(whole, names_long(names, top->indexes[i])) == 0)
            return g_strdup_printf("%s = %s", brief, whole);
    return g_strdup(whole);
}

/* Unlike the summary's, these have their full names.  */
static json_object *describe_top_functions(const struct page *page)
{
    const struct definitions *definitions = page->profile->definitions;
    struct ranking top = {.limit = TOP_FUNCTIONS};
    uint128 working = 0;
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        working += page->functions[i].exclusive.total;
        if (page->functions[i].used)
            ranking_offer(&top, i, (double)page->functions[i].exclusive.total);
    }
    struct table *table = table_new("top_ten", _("Top functions"));
    table->caption = _("Exclusive time, summed over processes.");
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "calls", _("Calls"), KIND_COUNT);
    table_column(table, "exclusive", _("Exclusive"), KIND_SECONDS);
    table_column(table, "share", _("Share"), KIND_PERCENT)->bar = true;
    table_column(table, "imbalance", _("Imbalance"), KIND_PERCENT);
    for (size_t i = 0; i < top.count; i++) {
        const struct total *total = &page->functions[top.indexes[i]];
        table_row(table);
        table_text(table, names_short(page->names, top.indexes[i]));
        table_integer(table, total->calls.total);
        table_number(table, definitions_seconds(definitions, total->exclusive.total));
        table_number(table, working ? (double)total->exclusive.total / (double)working : NAN);
        if (total->exclusive.processes > 1)
            table_number(table, spread_imbalance(&total->exclusive));
    }
    json_object *object = describe_table(table);
    json_object *full_names = put_array(object, "fullNames");
    for (size_t i = 0; i < top.count; i++)
        push(full_names, value_take_text(full_name(page->names, &top, i)));
    table_free(table);
    return object;
}

void data_add_report(json_object *data, const struct page *page)
{
    const struct report *report = page->report;
    json_object *object = put_object(data, "report");
    put_text(object, "title", report->title);
    put_text(object, "subject", report->subject);
    json_object *facts = put_array(object, "facts");
    for (guint i = 0; i < report->facts->len; i++) {
        const struct fact *fact = &g_array_index(report->facts, struct fact, i);
        json_object *entry = push_object(facts);
        put_text(entry, "key", fact->key);
        put_text(entry, "label", fact->label);
        put_text(entry, "value", fact->value);
    }
    json_object *findings = put_array(object, "findings");
    for (guint i = 0; i < report->findings->len; i++) {
        const struct finding *finding = &g_array_index(report->findings, struct finding, i);
        json_object *entry = push_object(findings);
        put_text(entry, "sentence", finding->sentence);
        put_text(entry, "section", finding->section);
    }
    add_texts(put_array(object, "health"), report->health);
    put(object, "top", describe_top_functions(page));
    json_object *sections = put_array(object, "sections");
    for (guint i = 0; i < report->sections->len; i++) {
        const struct section *section = report->sections->pdata[i];
        if (section->paragraphs->len || section->tables->len)
            add_section(push_object(sections), section);
    }
}
