#include "view/terminal.h"

#include <libsmartcols.h>
#include <math.h>

#include "view/terminal-text.h"
#include "view/units.h"

#define GAP "  "
#define WIDE_BAR 20
#define INDENT 2
/* Deeper rows give their depth as a number.  This also bounds the recursion in libsmartcols.  */
#define DEEPEST 40
#define NAME_ROOM 16

/* A column on the screen: a table's column, or the bar beside it.  */
struct field {
    size_t column;
    enum {
        FIELD_TEXT,
        FIELD_NUMBER,
        FIELD_BAR
    } type;
    bool is_tree;
    size_t width; /* 0: left out */
    struct scale scale;
    double bar_full;
};

struct layout {
    const struct terminal *terminal;
    const struct table *table;
    size_t rows;
    struct field *fields;
    size_t field_count;
    unsigned deepest;
    GString *text; /* of the cell in hand */
};

static void put_heading(const struct layout *layout, const struct field *field)
{
    const struct column *column = table_column_at(layout->table, field->column);
    g_string_truncate(layout->text, 0);
    if (field->type == FIELD_BAR)
        return;
    shown_append(layout->text, layout->terminal, column->title);
    if (column->kind == KIND_NUMBER && *field->scale.unit) {
        g_string_append(layout->text, " (");
        shown_append(layout->text, layout->terminal, field->scale.unit);
        g_string_append_c(layout->text, ')');
    }
}

static void put_bar(const struct layout *layout, const struct field *field, const struct cell *cell)
{
    static const char *const eighths[] = {"",       "\u258f", "\u258e", "\u258d", "\u258c",
                                          "\u258b", "\u258a", "\u2589", "\u2588"};
    bool unicode = layout->terminal->unicode;
    long length = lround(cell_bar_share(cell, field->bar_full) * (double)field->width * 8);
    for (; length >= 8; length -= 8)
        g_string_append(layout->text, unicode ? eighths[8] : "#");
    if (unicode)
        g_string_append(layout->text, eighths[length]);
    else if (length >= 4)
        g_string_append_c(layout->text, '#');
}

static void put_number(const struct layout *layout, const struct field *field,
                       const struct cell *cell)
{
    shown_append(layout->text, layout->terminal, scale_cell(&field->scale, cell).text);
    if (*field->scale.unit && table_column_at(layout->table, field->column)->kind != KIND_NUMBER) {
        g_string_append_c(layout->text, ' ');
        shown_append(layout->text, layout->terminal, field->scale.unit);
    }
}

/* Returns the width of the tree's branches before the text.  */
static size_t put_cell(const struct layout *layout, const struct field *field, size_t row)
{
    const struct cell *cell = table_cell(layout->table, row, field->column);
    unsigned depth = field->is_tree ? table_depth(layout->table, row) : 0;
    g_string_truncate(layout->text, 0);
    if (depth > layout->deepest)
        g_string_append_printf(layout->text, "[%u] ", depth);
    if (field->type == FIELD_BAR)
        put_bar(layout, field, cell);
    else if (cell->type == CELL_TEXT)
        shown_append(layout->text, layout->terminal, cell->text);
    else if (cell->type != CELL_BLANK)
        put_number(layout, field, cell);
    return (size_t)INDENT * MIN(depth, layout->deepest);
}

static void measure(const struct layout *layout, struct field *field)
{
    put_heading(layout, field);
    field->width = MAX(1, shown_width(layout->text->str));
    for (size_t row = 0; row < layout->rows; row++) {
        size_t width = put_cell(layout, field, row);
        width += shown_width(layout->text->str);
        field->width = MAX(field->width, width);
    }
}

static void choose_fields(struct layout *layout, bool summary)
{
    const struct table *table = layout->table;
    bool has_tree = false;
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        if (summary && column->detail)
            continue;
        bool is_text = kind_is_text(column->kind);
        layout->fields[layout->field_count++] = (struct field){
            .column = i,
            .type = is_text ? FIELD_TEXT : FIELD_NUMBER,
            .is_tree = is_text && !has_tree,
            .width = 1,
            .scale = scale_for_column(table, i, layout->rows),
        };
        has_tree |= is_text;
        if (column->bar)
            layout->fields[layout->field_count++] = (struct field){
                .column = i,
                .type = FIELD_BAR,
                .width = WIDE_BAR,
                .bar_full = table_bar_full(table, i, layout->rows),
            };
    }
}

static size_t total_width(const struct layout *layout)
{
    size_t total = 0;
    for (size_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].width)
            total += layout->fields[i].width + (total ? strlen(GAP) : 0);
    return total;
}

static void limit_fields(struct layout *layout, unsigned type, size_t limit)
{
    for (size_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].type == type)
            layout->fields[i].width = MIN(layout->fields[i].width, limit);
}

static void fit(struct layout *layout)
{
    /* What gives way, in this order, and how far.  */
    static const struct {
        unsigned type;
        size_t least;
    } steps[] = {{FIELD_BAR, 10},  {FIELD_TEXT, 24}, {FIELD_BAR, 5},
                 {FIELD_TEXT, 18}, {FIELD_BAR, 0},   {FIELD_TEXT, 10}};
    size_t width = layout->terminal->width;
    for (size_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].type != FIELD_BAR)
            measure(layout, &layout->fields[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        for (size_t limit = width + 1; limit-- > steps[i].least && total_width(layout) > width;)
            limit_fields(layout, steps[i].type, limit);
}

/* Makes room for names in a tree that had to shrink.  */
static void limit_depth(struct layout *layout, const struct field *tree)
{
    for (size_t row = 0; row < layout->rows; row++)
        if (put_cell(layout, tree, row) + MIN(shown_width(layout->text->str), NAME_ROOM) >
            tree->width) {
            size_t room = tree->width - MIN(tree->width, NAME_ROOM);
            layout->deepest = (unsigned)CLAMP(room / INDENT, 1, DEEPEST);
            return;
        }
}

static void add_columns(struct layout *layout, struct libscols_table *screen)
{
    bool nested = false;
    for (size_t row = 0; row < layout->rows; row++)
        nested |= table_depth(layout->table, row) > 0;
    for (size_t i = 0; i < layout->field_count; i++) {
        const struct field *field = &layout->fields[i];
        if (!field->width)
            continue;
        int flags = field->type == FIELD_NUMBER ? SCOLS_FL_RIGHT : 0;
        if (field->is_tree && nested) {
            flags |= SCOLS_FL_TREE;
            limit_depth(layout, field);
        }
        put_heading(layout, field);
        shown_cut(layout->text, layout->terminal, field->width);
        scols_table_new_column(screen, layout->text->str, 0, flags);
    }
}

static void add_lines(const struct layout *layout, struct libscols_table *screen)
{
    struct libscols_line *ancestors[DEEPEST + 1];
    unsigned known = 0;
    for (size_t row = 0; row < layout->rows; row++) {
        unsigned depth = MIN(table_depth(layout->table, row), MIN(layout->deepest, known));
        struct libscols_line *line =
            scols_table_new_line(screen, depth ? ancestors[depth - 1] : NULL);
        ancestors[depth] = line;
        known = depth + 1;
        size_t position = 0;
        for (size_t i = 0; i < layout->field_count; i++) {
            const struct field *field = &layout->fields[i];
            if (!field->width)
                continue;
            size_t branches = put_cell(layout, field, row);
            if (field->type == FIELD_TEXT)
                shown_cut(layout->text, layout->terminal, field->width - branches);
            scols_line_set_data(line, position++, layout->text->str);
        }
    }
}

static void print(struct layout *layout)
{
    bool unicode = layout->terminal->unicode;
    struct libscols_symbols *symbols = scols_new_symbols();
    scols_symbols_set_branch(symbols, unicode ? "\u251c\u2500" : "|-");
    scols_symbols_set_vertical(symbols, unicode ? "\u2502 " : "| ");
    scols_symbols_set_right(symbols, unicode ? "\u2514\u2500" : "`-");
    struct libscols_table *screen = scols_new_table();
    scols_table_set_symbols(screen, symbols);
    scols_table_set_stream(screen, layout->terminal->stream);
    scols_table_set_column_separator(screen, GAP);
    /* The cells are already safe and cut; the library would cut off their ends.  */
    scols_table_set_termforce(screen, SCOLS_TERMFORCE_NEVER);
    scols_table_enable_noencoding(screen, true);
    add_columns(layout, screen);
    add_lines(layout, screen);
    scols_print_table(screen);
    scols_unref_table(screen);
    scols_unref_symbols(symbols);
}

static void write_table(const struct terminal *terminal, const struct table *table, size_t rows,
                        bool summary)
{
    g_autofree struct field *fields = g_new(struct field, 2 * table_column_count(table));
    g_autoptr(GString) text = g_string_new(NULL);
    struct layout layout = {terminal, table, rows, fields, 0, DEEPEST, text};
    choose_fields(&layout, summary);
    if (terminal->width) {
        fit(&layout);
    } else {
        for (size_t i = 0; i < layout.field_count; i++)
            if (fields[i].type != FIELD_BAR)
                fields[i].width = SIZE_MAX;
    }
    print(&layout);
}

void terminal_table(const struct terminal *terminal, const struct table *table)
{
    write_table(terminal, table, table_row_count(table), false);
    g_autofree char *note = table_omission_note(table, table_row_count(table));
    if (note)
        terminal_paragraph(terminal, "", note);
}

void terminal_summary_table(const struct terminal *terminal, const struct table *table)
{
    write_table(terminal, table, MIN(table_row_count(table), table->summary_rows), true);
}
