#include "view/terminal.h"

#include <math.h>
#include <string.h>

#include "view/terminal-text.h"
#include "view/units.h"

#define GAP 2
#define WIDE_BAR 20
#define INDENT 2
/* Deeper rows give their depth as a number.  */
#define DEEPEST 40
#define NAME_ROOM 16
#define LARGEST_SPARED 1e11
#define SUBTITLE_ROOM 20
/* Rather than cut the texts further, a table continues below with its other numbers.  */
#define TEXT_ROOM 18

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
    struct quantity unit; /* as it follows each number */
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
    GString *line;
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

static void put_subtitle(const struct layout *layout, const struct field *field)
{
    const char *subtitle = table_column_at(layout->table, field->column)->subtitle;
    g_string_truncate(layout->text, 0);
    if (subtitle && field->type != FIELD_BAR)
        shown_append(layout->text, layout->terminal, subtitle);
    if (layout->terminal->width)
        shown_cut(layout->text, layout->terminal, SUBTITLE_ROOM);
}

static void put_bar(const struct layout *layout, const struct field *field, size_t row)
{
    static const char *const eighths[] = {"",       "\u258f", "\u258e", "\u258d", "\u258c",
                                          "\u258b", "\u258a", "\u2589", "\u2588"};
    bool unicode = layout->terminal->unicode;
    const double *fulls = table_column_at(layout->table, field->column)->bar_fulls;
    double share = cell_bar_share(table_cell(layout->table, row, field->column),
                                  fulls ? fulls[row] : field->bar_full);
    long length = lround(share * (double)field->width * 8);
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
    const struct column *column = table_column_at(layout->table, field->column);
    struct quantity number = scale_cell(&field->scale, cell);
    if (column->is_change && cell->number > 0 && g_ascii_isdigit(*number.text))
        g_string_append_c(layout->text, '+');
    shown_append(layout->text, layout->terminal, number.text);
    g_string_append(layout->text, field->unit.text);
}

static struct quantity show_unit(const struct layout *layout, const struct field *field)
{
    struct quantity unit = {""};
    if (*field->scale.unit && table_column_at(layout->table, field->column)->kind != KIND_NUMBER) {
        shown_append(g_string_assign(layout->text, " "), layout->terminal, field->scale.unit);
        g_strlcpy(unit.text, layout->text->str, sizeof unit.text);
    }
    return unit;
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
        put_bar(layout, field, row);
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
    put_subtitle(layout, field);
    field->width = MAX(field->width, shown_width(layout->text->str));
    field->unit = show_unit(layout, field);
    /* A positive number between two that were measured is no wider, unless one has an exponent.  */
    double least = INFINITY, most = 0;
    for (size_t row = 0; row < layout->rows; row++) {
        double number = table_cell(layout->table, row, field->column)->number;
        if (number >= least && number <= most)
            continue;
        if (number > 0 && number < LARGEST_SPARED && !field->scale.scientific) {
            least = MIN(least, number);
            most = MAX(most, number);
        }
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
            total += layout->fields[i].width + (total ? GAP : 0);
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
    } steps[] = {{FIELD_BAR, 10},         {FIELD_TEXT, 24}, {FIELD_BAR, 5},
                 {FIELD_TEXT, TEXT_ROOM}, {FIELD_BAR, 0},   {FIELD_TEXT, 10}};
    size_t width = layout->terminal->width;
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

static void pad(GString *line, size_t width)
{
    size_t length = line->len;
    memset(g_string_set_size(line, length + width)->str + length, ' ', width);
}

/* Adds the text in hand to the line.  INDENT columns of the field are taken already.  */
static void place_text(const struct layout *layout, const struct field *field, size_t indent)
{
    size_t room = field->width - MIN(indent, field->width);
    size_t width = shown_width(layout->text->str);
    if (field->type == FIELD_TEXT && width > room) {
        shown_cut(layout->text, layout->terminal, room);
        width = shown_width(layout->text->str);
    }
    size_t spare = room - MIN(width, room);
    if (field->type == FIELD_NUMBER)
        pad(layout->line, spare);
    g_string_append_len(layout->line, layout->text->str, (gssize)layout->text->len);
    pad(layout->line, GAP + (field->type == FIELD_NUMBER ? 0 : spare));
}

static void end_line(const struct layout *layout)
{
    GString *line = layout->line;
    size_t length = line->len;
    while (length && line->str[length - 1] == ' ')
        length--;
    g_string_append_c(g_string_truncate(line, length), '\n');
    (void)fwrite(line->str, 1, line->len, layout->terminal->stream);
    g_string_truncate(line, 0);
}

static void print_headings(const struct layout *layout,
                           void (*put)(const struct layout *layout, const struct field *field))
{
    for (size_t i = 0; i < layout->field_count; i++) {
        if (layout->fields[i].width) {
            put(layout, &layout->fields[i]);
            place_text(layout, &layout->fields[i], 0);
        }
    }
    end_line(layout);
}

/* By row: bit N is set if the branch at depth N goes on below it.  */
static uint64_t *find_branches(const struct layout *layout)
{
    uint64_t *branches = g_new(uint64_t, layout->rows);
    uint64_t open = 0;
    for (size_t row = layout->rows; row-- > 0;) {
        uint64_t own = UINT64_C(1) << MIN(table_depth(layout->table, row), layout->deepest);
        branches[row] = open;
        open = (open & (own - 1)) | own;
    }
    return branches;
}

static void place_branches(const struct layout *layout, size_t depth, uint64_t branches)
{
    /* By whether it is Unicode, is the row's own, and goes on.  */
    static const char *const symbols[2][2][2] = {
        {{"  ", "| "}, {"`-", "|-"}}, {{"  ", "\u2502 "}, {"\u2514\u2500", "\u251c\u2500"}}};
    for (size_t level = 1; level <= depth; level++)
        g_string_append(layout->line,
                        symbols[layout->terminal->unicode][level == depth][branches >> level & 1]);
}

static void print(struct layout *layout)
{
    bool nested = false, subtitled = false;
    for (size_t row = 0; row < layout->rows; row++)
        nested |= table_depth(layout->table, row) > 0;
    for (size_t i = 0; i < layout->field_count; i++) {
        subtitled |= table_column_at(layout->table, layout->fields[i].column)->subtitle != NULL;
        if (layout->fields[i].is_tree && nested && layout->terminal->width)
            limit_depth(layout, &layout->fields[i]);
    }
    print_headings(layout, put_heading);
    if (subtitled)
        print_headings(layout, put_subtitle);
    g_autofree uint64_t *branches = find_branches(layout);
    for (size_t row = 0; row < layout->rows; row++) {
        for (size_t i = 0; i < layout->field_count; i++) {
            const struct field *field = &layout->fields[i];
            if (!field->width)
                continue;
            size_t indent = put_cell(layout, field, row);
            place_branches(layout, indent / INDENT, branches[row]);
            place_text(layout, field, indent);
        }
        end_line(layout);
    }
}

/* The field after the numbers that fit beside the texts, from the field FIRST on.  Columns with one
   title stay together if they can.  */
static size_t part_end(const struct layout *layout, size_t first)
{
    const struct field *fields = layout->fields;
    size_t width = 0, group = first;
    for (size_t i = 0; i < layout->field_count; i++)
        if (fields[i].type == FIELD_TEXT)
            width += MIN(fields[i].width, TEXT_ROOM) + GAP;
    const char *title = NULL;
    for (size_t i = first; i < layout->field_count; i++) {
        if (fields[i].type != FIELD_NUMBER)
            continue;
        const char *own = table_column_at(layout->table, fields[i].column)->title;
        if (title && strcmp(title, own) != 0)
            group = i;
        width += fields[i].width + GAP;
        if (title && width > layout->terminal->width + GAP)
            return group > first ? group : i;
        title = own;
    }
    return layout->field_count;
}

static void print_in_parts(const struct layout *layout)
{
    g_autofree struct field *fields = g_new(struct field, layout->field_count);
    for (size_t first = 0, end = 0; first < layout->field_count; first = end) {
        end = part_end(layout, first);
        struct layout part = *layout;
        part.fields = fields;
        part.field_count = 0;
        for (size_t i = 0; i < layout->field_count; i++)
            if (layout->fields[i].type == FIELD_TEXT || (i >= first && i < end))
                fields[part.field_count++] = layout->fields[i];
        if (first)
            end_line(layout);
        fit(&part);
        print(&part);
    }
}

static void write_table(const struct terminal *terminal, const struct table *table, size_t rows,
                        bool summary)
{
    g_autofree struct field *fields = g_new(struct field, 2 * table_column_count(table));
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    struct layout layout = {terminal, table, rows, fields, 0, DEEPEST, text, line};
    choose_fields(&layout, summary);
    for (size_t i = 0; i < layout.field_count; i++)
        if (fields[i].type != FIELD_BAR)
            measure(&layout, &fields[i]);
    if (terminal->width && !summary) {
        print_in_parts(&layout);
        return;
    }
    if (terminal->width)
        fit(&layout);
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
