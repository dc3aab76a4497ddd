#include "otfdisplay/views/output.h"

#include "util/error.h"
#include "util/i18n.h"
#include "view/csv.h"
#include "view/json.h"
#include "view/terminal.h"
#include "view/units.h"

enum {
    /* Of the JSON.  It rises only if a member goes or changes its meaning.  */
    OUTPUT_VERSION = 1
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
    if (table_column_at(table, column)->kind == KIND_PERCENT)
        cell.number *= 100;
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

/* On one line, so that several views are JSON Lines.  */
static void write_json(const struct table *table)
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

static void write_text(const struct table *table, bool records)
{
    struct terminal terminal = terminal_for(stdout);
    terminal_paragraph(&terminal, "", table->title);
    if (table->caption)
        terminal_paragraph(&terminal, "", table->caption);
    for (size_t row = 0; row < (records ? table_row_count(table) : MIN(table_row_count(table), 1));
         row++) {
        (void)putchar('\n');
        if (records)
            write_record(&terminal, table, row);
        else
            terminal_table(&terminal, table);
    }
}

static void write_table(struct session *session, const struct table *table, bool records)
{
    enum format format = session->settings.format;
    if (session->has_printed && format != FORMAT_JSON)
        (void)putchar('\n');
    session->has_printed = true;
    if (format == FORMAT_CSV)
        write_csv(table);
    else if (format == FORMAT_JSON)
        write_json(table);
    else
        write_text(table, records);
}

void output_table(struct session *session, const struct table *table)
{
    write_table(session, table, false);
}

void output_records(struct session *session, const struct table *table)
{
    write_table(session, table, true);
}
