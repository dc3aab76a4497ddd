#include "view/table.h"

#include <math.h>

#include "util/i18n.h"
#include "view/units.h"

static const struct cell blank = {.type = CELL_BLANK, .number = NAN};

struct table *table_new(const char *key, const char *title)
{
    struct table *table = g_new0(struct table, 1);
    table->columns = g_ptr_array_new_with_free_func(g_free);
    table->rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    table->cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    table->strings = g_string_chunk_new(1024);
    table->key = g_string_chunk_insert(table->strings, key);
    table->title = g_string_chunk_insert(table->strings, title);
    return table;
}

void table_free(struct table *table)
{
    if (!table)
        return;
    g_ptr_array_unref(table->columns);
    g_array_unref(table->rows);
    g_array_unref(table->cells);
    g_string_chunk_free(table->strings);
    g_free(table);
}

const char *table_format(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(table->strings, text);
}

struct column *table_column(struct table *table, const char *key, const char *title, enum kind kind)
{
    struct column *column = g_new0(struct column, 1);
    column->key = g_string_chunk_insert(table->strings, key);
    column->title = g_string_chunk_insert(table->strings, title);
    column->kind = kind;
    g_ptr_array_add(table->columns, column);
    return column;
}

struct row *table_row(struct table *table)
{
    struct row row = {.first_cell = table->cells->len};
    g_array_append_val(table->rows, row);
    return &g_array_index(table->rows, struct row, table->rows->len - 1);
}

static size_t first_cell(const struct table *table, size_t row)
{
    return row < table->rows->len ? g_array_index(table->rows, struct row, row).first_cell
                                  : table->cells->len;
}

static void add_cell(struct table *table, struct cell cell)
{
    g_assert(table->rows->len > 0);
    g_assert(table->cells->len - first_cell(table, table->rows->len - 1) < table->columns->len);
    g_array_append_val(table->cells, cell);
}

void table_blank(struct table *table)
{
    add_cell(table, blank);
}

void table_text(struct table *table, const char *text)
{
    struct cell cell = blank;
    if (text) {
        cell.type = CELL_TEXT;
        cell.text = g_string_chunk_insert(table->strings, text);
    }
    add_cell(table, cell);
}

void table_printf(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_text(table, text);
}

void table_integer(struct table *table, uint128 value)
{
    add_cell(table, (struct cell){.type = CELL_INTEGER, .number = (double)value, .integer = value});
}

void table_number(struct table *table, double value)
{
    add_cell(table, isfinite(value) ? (struct cell){.type = CELL_REAL, .number = value} : blank);
}

void table_copy_cell(struct table *table, const struct cell *cell)
{
    if (cell->type == CELL_TEXT)
        table_text(table, cell->text);
    else
        add_cell(table, *cell);
}

size_t table_column_count(const struct table *table)
{
    return table->columns->len;
}

size_t table_row_count(const struct table *table)
{
    return table->rows->len;
}

const struct column *table_column_at(const struct table *table, size_t column)
{
    return table->columns->pdata[column];
}

const struct cell *table_cell(const struct table *table, size_t row, size_t column)
{
    size_t first = first_cell(table, row);
    return column < first_cell(table, row + 1) - first
               ? &g_array_index(table->cells, struct cell, first + column)
               : &blank;
}

const struct cell *table_find_cell(const struct table *table, size_t row, const char *key)
{
    for (size_t column = 0; column < table_column_count(table); column++)
        if (strcmp(table_column_at(table, column)->key, key) == 0)
            return table_cell(table, row, column);
    return &blank;
}

unsigned table_depth(const struct table *table, size_t row)
{
    return g_array_index(table->rows, struct row, row).depth;
}

double table_bar_full(const struct table *table, size_t column, size_t rows)
{
    double full = table_column_at(table, column)->bar_full;
    if (full > 0)
        return full;
    for (size_t row = 0; row < rows; row++)
        full = fmax(full, fabs(table_cell(table, row, column)->number));
    return full;
}

double cell_bar_share(const struct cell *cell, double full)
{
    return full > 0 && !isnan(cell->number) ? fmin(fabs(cell->number) / full, 1) : 0;
}

char *table_omission_note(const struct table *table, size_t rows)
{
    size_t omitted = table_row_count(table) - rows + table->omitted_rows;
    if (omitted == 0)
        return NULL;
    return g_strdup_printf(P_("%s more row is not shown.", "%s more rows are not shown.", omitted),
                           units_count(omitted).text);
}
