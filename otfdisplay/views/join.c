#include "otfdisplay/views/join.h"

#include <math.h>

#include "otfdisplay/views/output.h"
#include "util/i18n.h"

/* One row of the result.  */
struct joined {
    double place;  /* rows ascend by it */
    unsigned side; /* the first that has it */
    size_t rows[]; /* by side; SIZE_MAX where it has none */
};

struct join {
    const struct session *session;
    const struct table *const *tables;
    unsigned sides;
    enum comparison comparison;
    const struct table *model; /* gives the columns */
    size_t first_number;       /* the columns before it are keys */
    bool is_ranking;           /* every table descends by that column */
    GPtrArray *rows;           /* struct joined */
};

/* Our own words, such as a pattern, tell rows apart wherever they stand.  A name after the numbers
   is a result, such as the process that waits most.  */
static bool is_key(const struct join *join, size_t index)
{
    const struct column *column = table_column_at(join->model, index);
    return index < join->first_number || column->kind == KIND_TEXT ||
           g_str_has_suffix(column->key, "_function");
}

static const struct cell *cell_of(const struct join *join, unsigned side, size_t row, size_t column)
{
    return table_find_cell(join->tables[side], row, table_column_at(join->model, column)->key);
}

static bool is_ranking(const struct join *join)
{
    for (unsigned side = 0; side < join->sides; side++)
        for (size_t row = 0; join->tables[side] && row < table_row_count(join->tables[side]); row++)
            if (table_depth(join->tables[side], row) ||
                (row && cell_of(join, side, row, join->first_number)->number >
                            cell_of(join, side, row - 1, join->first_number)->number))
                return false;
    const struct column *first = table_column_at(join->model, 0);
    return first->kind != KIND_INTEGER &&
           strcmp(table_column_at(join->model, join->first_number)->key, "begin") != 0;
}

/* Free the result with g_free.  SEEN counts the keys of this side.  */
static char *key_of(const struct join *join, unsigned side, size_t row, GHashTable *seen)
{
    GString *key = g_string_new(NULL);
    for (size_t i = 0; i < table_column_count(join->model); i++) {
        const struct cell *cell = cell_of(join, side, row, i);
        const char *text = cell->type == CELL_TEXT ? cell->text : "";
        if (is_key(join, i))
            g_string_append_printf(key, "%zu:%s%a;", strlen(text), text, cell->number);
    }
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key->str)) + 1;
    g_hash_table_insert(seen, g_strdup(key->str), GUINT_TO_POINTER(count));
    g_string_append_printf(key, "%u", count);
    return g_string_free(key, FALSE);
}

/* A row that earlier sides lack follows the one that it follows in its own table.  */
static void add_side(struct join *join, unsigned side, GHashTable *known)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double place = 0;
    bool is_first = !join->rows->len;
    for (size_t row = 0; row < table_row_count(join->tables[side]); row++) {
        g_autofree char *key = key_of(join, side, row, seen);
        struct joined *joined = g_hash_table_lookup(known, key);
        if (!joined) {
            joined = g_malloc(sizeof *joined + join->sides * sizeof *joined->rows);
            joined->place = is_first ? (double)row + 1 : place;
            joined->side = side;
            memset(joined->rows, 0xff, join->sides * sizeof *joined->rows);
            g_hash_table_insert(known, g_steal_pointer(&key), joined);
            g_ptr_array_add(join->rows, joined);
        }
        joined->rows[side] = row;
        place = joined->place;
    }
}

/* A ranking that is complete has 0 of what it does not list.  */
static double number_of(const struct join *join, const struct joined *joined, unsigned side,
                        size_t column)
{
    const struct table *table = join->tables[side];
    if (joined->rows[side] != SIZE_MAX)
        return cell_of(join, side, joined->rows[side], column)->number;
    return table && join->is_ranking && !table->omitted_rows ? 0 : NAN;
}

/* As in other views: by the largest value, or by the largest change.  */
static void rank(struct join *join, struct joined *joined)
{
    double reference = number_of(join, joined, 0, join->first_number);
    if (join->comparison < COMPARE_DELTA || isnan(reference))
        reference = 0;
    joined->place = 0;
    for (unsigned side = 0; side < join->sides; side++)
        joined->place = fmin(joined->place,
                             -fabs(number_of(join, joined, side, join->first_number) - reference));
}

static int compare_places(const void *a, const void *b)
{
    return COMPARE((*(struct joined *const *)a)->place, (*(struct joined *const *)b)->place);
}

/* People are spared the details, and the names that each input would add to a row.  */
static bool is_shown(const struct join *join, size_t index)
{
    const struct column *column = table_column_at(join->model, index);
    return !output_is_text(join->session) ||
           (!column->detail && (is_key(join, index) || !kind_is_text(column->kind)));
}

/* The first side, and names, are never shown as a change.  */
static enum comparison comparison_of(const struct join *join, size_t column, unsigned side)
{
    return side && !kind_is_text(table_column_at(join->model, column)->kind) ? join->comparison
                                                                             : COMPARE_ON;
}

static void add_columns(const struct join *join, struct table *table, size_t index)
{
    static const char *const suffixes[] = {"", "", ":delta", ":ratio"};
    const struct column *model = table_column_at(join->model, index);
    if (is_key(join, index)) {
        table_column(table, model->key, model->title, model->kind);
        return;
    }
    for (unsigned side = 0; side < join->sides; side++) {
        const char *label = join->session->catalog->members[side].input->label;
        enum comparison comparison = comparison_of(join, index, side);
        struct column *column = table_column(
            table, table_format(table, "%s:%s%s", model->key, label, suffixes[comparison]),
            model->title, comparison == COMPARE_RATIO ? KIND_RATIO : model->kind);
        column->subtitle = label;
        column->unit = model->unit ? table_format(table, "%s", model->unit) : NULL;
        column->is_change = comparison == COMPARE_DELTA;
    }
}

static void add_cells(const struct join *join, struct table *table, const struct joined *joined,
                      size_t column)
{
    if (is_key(join, column)) {
        table_copy_cell(table, cell_of(join, joined->side, joined->rows[joined->side], column));
        return;
    }
    double reference = number_of(join, joined, 0, column);
    for (unsigned side = 0; side < join->sides; side++) {
        enum comparison comparison = comparison_of(join, column, side);
        if (comparison == COMPARE_DELTA)
            table_number(table, number_of(join, joined, side, column) - reference);
        else if (comparison == COMPARE_RATIO)
            table_number(table, number_of(join, joined, side, column) / reference);
        else if (joined->rows[side] == SIZE_MAX)
            table_blank(table);
        else
            table_copy_cell(table, cell_of(join, side, joined->rows[side], column));
    }
}

static void fill_table(const struct join *join, struct table *table)
{
    size_t columns = table_column_count(join->model);
    for (size_t column = 0; column < columns; column++)
        if (is_shown(join, column))
            add_columns(join, table, column);
    guint shown = output_limit(join->session, table, join->rows->len);
    for (guint i = 0; i < shown; i++) {
        const struct joined *joined = join->rows->pdata[i];
        table_row(table)->depth =
            table_depth(join->tables[joined->side], joined->rows[joined->side]);
        for (size_t column = 0; column < columns; column++)
            if (is_shown(join, column))
                add_cells(join, table, joined, column);
    }
}

static void describe(const struct join *join, struct table *table)
{
    bool is_cut = false;
    for (unsigned side = 0; side < join->sides; side++)
        is_cut |= join->tables[side] && join->tables[side]->omitted_rows;
    const char *caption = join->model->caption;
    if (caption || is_cut)
        table->caption = table_format(
            table, "%s%s%s", caption ? caption : "", caption && is_cut ? " " : "",
            is_cut ? _("A report keeps only the largest rows, so a blank need not be 0.") : "");
}

void join_tables(const struct session *session, const struct table *const *tables,
                 struct section *section)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    struct join join = {.session = session,
                        .tables = tables,
                        .sides = session->catalog->member_count,
                        .comparison = MAX(session->settings.comparison, COMPARE_ON),
                        .rows = rows};
    /* An older profile may have fewer columns.  */
    for (unsigned side = 0; side < join.sides; side++)
        if (tables[side] &&
            (!join.model || table_column_count(tables[side]) > table_column_count(join.model)))
            join.model = tables[side];
    g_assert(join.model);
    for (; join.first_number < table_column_count(join.model); join.first_number++) {
        enum kind kind = table_column_at(join.model, join.first_number)->kind;
        if (!kind_is_text(kind) && kind != KIND_INTEGER)
            break;
    }
    join.is_ranking = join.first_number < table_column_count(join.model) && is_ranking(&join);

    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned side = 0; side < join.sides; side++)
        if (tables[side])
            add_side(&join, side, known);
    for (guint i = 0; join.is_ranking && i < rows->len; i++)
        rank(&join, rows->pdata[i]);
    g_ptr_array_sort(rows, compare_places);

    struct table *table = section_table(section, join.model->key, join.model->title);
    describe(&join, table);
    fill_table(&join, table);
}
