#include "otfdisplay/views/output.h"

#include <math.h>

#include "util/error.h"
#include "util/i18n.h"
#include "view/csv.h"
#include "view/json.h"
#include "view/markdown.h"
#include "view/terminal.h"
#include "view/units.h"

enum {
    /* Of the JSON.  It rises only if a member goes or changes its meaning.  */
    OUTPUT_VERSION = 1,
    /* Of a view's heading in markdown.  Larger ones are too loud in a comment.  */
    TITLE_LEVEL = 3
};

bool output_check(const struct session *session, GError **error)
{
    return session->settings.format != FORMAT_FOLDED ||
           fail(error, _("only 'functions' and 'calltree' can be printed in the folded format"));
}

/* Data has percentages, where a table has fractions.  */
static struct cell data_cell(const struct table *table, size_t row, size_t column)
{
    struct cell cell = *table_cell(table, row, column);
    /* A share of exactly 1 is an integer once it has been saved.  */
    if (table_column_at(table, column)->kind == KIND_PERCENT && !isnan(cell.number))
        cell = (struct cell){.type = CELL_REAL, .number = 100 * cell.number};
    return cell;
}

static void write_csv_text(const char *text)
{
    g_autofree char *quoted = csv_quote(text);
    (void)fputs_unlocked(quoted, stdout);
}

static void write_csv(const struct table *table)
{
    size_t columns = table_column_count(table);
    for (size_t column = 0; column < columns; column++) {
        write_csv_text(table_column_at(table, column)->key);
        (void)putchar_unlocked(column + 1 < columns ? ';' : '\n');
    }
    for (size_t row = 0; row < table_row_count(table); row++) {
        for (size_t column = 0; column < columns; column++) {
            struct cell cell = data_cell(table, row, column);
            if (cell.type == CELL_TEXT)
                write_csv_text(cell.text);
            else if (cell.type != CELL_BLANK)
                (void)fputs_unlocked(cell.type == CELL_INTEGER ? number_decimal(cell.integer).text
                                                               : number_real(cell.number).text,
                                     stdout);
            (void)putchar_unlocked(column + 1 < columns ? ';' : '\n');
        }
    }
}

/* On one line, so that several views are JSON Lines.  NOTES may be NULL.  */
static void write_json(const struct table *table, const GPtrArray *notes)
{
    struct json json = json_to_stream(stdout);
    json_begin_object(&json, NULL);
    json_integer(&json, "version", OUTPUT_VERSION);
    json_string(&json, "view", table->key);
    json_begin_array(&json, "columns");
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        json_begin_object(&json, NULL);
        json_string(&json, "key", column->key);
        json_string(&json, "kind",
                    column->kind == KIND_PERCENT ? "percent" : json_kind_key(column->kind));
        json_end_object(&json);
    }
    json_end_array(&json);
    json_begin_array(&json, "rows");
    for (size_t row = 0; row < table_row_count(table); row++) {
        json_begin_array(&json, NULL);
        for (size_t column = 0; column < table_column_count(table); column++) {
            struct cell cell = data_cell(table, row, column);
            json_cell(&json, NULL, &cell);
        }
        json_end_array(&json);
    }
    json_end_array(&json);
    json_integer(&json, "omitted_rows", table->omitted_rows);
    if (notes && notes->len) {
        json_begin_array(&json, "notes");
        for (guint i = 0; i < notes->len; i++)
            json_string(&json, NULL, notes->pdata[i]);
        json_end_array(&json);
    }
    json_end_object(&json);
    json_finish(&json);
    (void)putchar('\n');
}

static char *record_label(const struct column *column)
{
    return column->subtitle ? g_strdup_printf("%s, %s", column->title, column->subtitle)
                            : g_strdup(column->title);
}

static char *record_value(const struct column *column, const struct cell *cell)
{
    if (cell->type == CELL_TEXT)
        return g_strdup(cell->text);
    bool exact = cell->type == CELL_INTEGER && column->kind != KIND_BYTES;
    return g_strdup_printf("%s%s%s%s", column->is_change && cell->number > 0 ? "+" : "",
                           exact ? units_count(cell->integer).text
                                 : units_quantity(column->kind, cell->number).text,
                           column->unit ? " " : "", column->unit ? column->unit : "");
}

static void write_record(const struct terminal *terminal, const struct table *table, size_t row)
{
    size_t width = 0;
    for (size_t i = 0; i < table_column_count(table); i++) {
        g_autofree char *label = record_label(table_column_at(table, i));
        width = MAX(width, terminal_text_width(terminal, label) + 2);
    }
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        const struct cell *cell = table_cell(table, row, i);
        if (cell->type == CELL_BLANK)
            continue;
        g_autofree char *label = record_label(column);
        g_autofree char *value = record_value(column, cell);
        g_auto(GStrv) lines = g_strsplit(value, "\n", column->kind == KIND_TEXT ? -1 : 1);
        for (char **line = lines; *line; line++, *label = '\0') {
            g_autofree char *lead = g_strdup_printf(
                "%s%*s", label, (int)(width - terminal_text_width(terminal, label)), "");
            terminal_paragraph(terminal, lead, *line);
        }
    }
}

static void write_markdown_record(const struct table *table, size_t row)
{
    struct table *pairs = table_new(table->key, "");
    table_column(pairs, "label", "", KIND_TEXT);
    table_column(pairs, "value", _("Value"), KIND_TEXT);
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        const struct cell *cell = table_cell(table, row, i);
        if (cell->type == CELL_BLANK)
            continue;
        g_autofree char *label = record_label(column);
        g_autofree char *value = record_value(column, cell);
        g_auto(GStrv) lines = g_strsplit(value, "\n", column->kind == KIND_TEXT ? -1 : 1);
        for (char **line = lines; *line; line++, *label = '\0') {
            table_row(pairs);
            table_text(pairs, label);
            table_text(pairs, *line);
        }
    }
    markdown_table(stdout, pairs);
    table_free(pairs);
}

static bool is_markdown(const struct session *session)
{
    return session->settings.format == FORMAT_MARKDOWN;
}

static void write_title(const struct session *session, unsigned level, const char *title)
{
    struct terminal terminal = terminal_for(stdout);
    if (is_markdown(session))
        markdown_heading(stdout, level, title);
    else
        terminal_paragraph(&terminal, "", title);
}

static void write_paragraph(const struct session *session, const char *text)
{
    struct terminal terminal = terminal_for(stdout);
    if (is_markdown(session)) {
        (void)putchar('\n');
        markdown_paragraph(stdout, text);
    } else {
        terminal_paragraph(&terminal, "", text);
    }
}

/* The caption and the rows.  */
static void write_body(const struct session *session, const struct table *table, bool records)
{
    struct terminal terminal = terminal_for(stdout);
    if (table->caption)
        write_paragraph(session, table->caption);
    for (size_t row = 0; row < (records ? table_row_count(table) : MIN(table_row_count(table), 1));
         row++) {
        (void)putchar('\n');
        if (is_markdown(session) && records)
            write_markdown_record(table, row);
        else if (is_markdown(session))
            markdown_table(stdout, table);
        else if (records)
            write_record(&terminal, table, row);
        else
            terminal_table(&terminal, table);
    }
}

/* An empty line parts two views, except in JSON.  */
static void begin_block(struct session *session)
{
    if (session->has_printed && session->settings.format != FORMAT_JSON)
        (void)putchar('\n');
    session->has_printed = true;
}

static void write_data(struct session *session, const struct table *table, const GPtrArray *notes)
{
    begin_block(session);
    if (session->settings.format == FORMAT_CSV)
        write_csv(table);
    else
        write_json(table, notes);
}

static void write_table(struct session *session, const struct table *table, bool records)
{
    if (!output_is_text(session)) {
        write_data(session, table, NULL);
        return;
    }
    begin_block(session);
    write_title(session, TITLE_LEVEL, table->title);
    write_body(session, table, records);
}

void output_table(struct session *session, const struct table *table)
{
    write_table(session, table, false);
}

void output_records(struct session *session, const struct table *table)
{
    write_table(session, table, true);
}

static void write_section_data(struct session *session, const struct section *section)
{
    const GPtrArray *notes = section->paragraphs;
    for (guint i = 0; i < section->tables->len; i++)
        write_data(session, section->tables->pdata[i], i ? NULL : notes);
    if (session->settings.format == FORMAT_CSV) {
        (void)fflush(stdout);
        size_t count = section->tables->len ? section->summary_paragraphs : notes->len;
        for (size_t i = 0; i < MIN(count, notes->len); i++)
            program_complain("%s", (const char *)notes->pdata[i]);
    } else if (!section->tables->len) {
        struct table *empty = table_new(section->key, "");
        write_data(session, empty, notes);
        table_free(empty);
    }
}

static void write_section(struct session *session, const struct section *section)
{
    if (!output_is_text(session)) {
        write_section_data(session, section);
        return;
    }
    begin_block(session);
    write_title(session, TITLE_LEVEL, section->title);
    for (guint i = 0; i < section->paragraphs->len; i++)
        write_paragraph(session, section->paragraphs->pdata[i]);
    for (guint i = 0; i < section->tables->len; i++) {
        const struct table *table = section->tables->pdata[i];
        if (*table->title && !table_row_count(table))
            continue;
        if (*table->title) {
            (void)putchar('\n');
            write_title(session, TITLE_LEVEL + 1, table->title);
        }
        write_body(session, table, false);
    }
}

guint output_limit(const struct session *session, struct table *table, guint count)
{
    guint shown = session->settings.limit ? MIN(session->settings.limit, count) : count;
    table->omitted_rows += count - shown;
    return shown;
}

guint output_limit_evidence(const struct session *session, struct table *table, guint count,
                            guint usual)
{
    if (session->settings.limit_chosen || !output_is_text(session))
        return output_limit(session, table, count);
    table->omitted_rows += count - MIN(count, usual);
    return MIN(count, usual);
}

struct output output_begin(struct session *session)
{
    return (struct output){session, report_new("", NULL),
                           output_is_text(session) ? NULL : i18n_suspend()};
}

void output_end(struct output *output)
{
    report_free(output->report);
    if (output->language)
        i18n_resume(output->language);
}

void output_caveat(struct section *section, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_insert(section->paragraphs, (gint)section->summary_paragraphs++,
                       g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void output_print(const struct output *output)
{
    for (guint i = 0; i < output->report->sections->len; i++)
        write_section(output->session, output->report->sections->pdata[i]);
}
