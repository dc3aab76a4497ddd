#include "view/markdown.h"

#include <math.h>

#include "util/text.h"
#include "view/units.h"

#define FIXED_BLANK "&nbsp;"

enum {
    BAR_WIDTH = 10,
    /* Deeper rows give their depth as a number.  */
    DEEPEST = 20
};

/* Whether the character AT, in TEXT, could start markup or a link.  */
static bool needs_backslash(const char *text, const char *at)
{
    /* Underscores within a word are no emphasis, and names are easier to read and copy so.  */
    if (*at == '_')
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (*at == '.')
        return at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0;
    return strchr("\\`*[]|~$#", *at) || g_str_has_prefix(at, "://");
}

static void write_text(FILE *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    const char *at = printable;
    for (; *at == ' '; at++)
        (void)fputs(FIXED_BLANK, out);
    for (; *at; at++) {
        if (*at == '<' || *at == '&')
            (void)fputs(*at == '<' ? "&lt;" : "&amp;", out);
        else if ((*at == '@' && g_ascii_isalnum(at[1])) || (*at == '#' && g_ascii_isdigit(at[1])))
            /* Only code is safe from mentions and references; a backslash does not stop them.  */
            (void)fprintf(out, "`%c`", *at);
        else
            (void)fprintf(out, "%s%c", needs_backslash(printable, at) ? "\\" : "", *at);
    }
}

void markdown_heading(FILE *out, unsigned level, const char *title)
{
    (void)fprintf(out, "%.*s ", (int)level, "######");
    write_text(out, title);
    (void)fputc('\n', out);
}

void markdown_paragraph(FILE *out, const char *text)
{
    /* What would start a list, a quotation or a rule.  */
    int digits = (int)strspn(text, "0123456789");
    if (text[digits] && strchr(digits ? ".)" : "-+>=", text[digits])) {
        (void)fprintf(out, "%.*s\\%c", digits, text, text[digits]);
        text += digits + 1;
        if (*text == ' ')
            (void)fputc(*text++, out);
    }
    write_text(out, text);
    (void)fputc('\n', out);
}

/* How a column's cells are shown.  */
struct style {
    struct scale scale;
    double bar_full;
    bool is_tree;
};

static void write_headings(FILE *out, const struct table *table)
{
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        (void)fputs("| ", out);
        write_text(out, column->title);
        if (column->subtitle) {
            (void)fputs(", ", out);
            write_text(out, column->subtitle);
        }
        (void)fputs(column->bar ? " | " : " ", out);
    }
    (void)fputs("|\n", out);
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        (void)fputs(kind_is_text(column->kind) ? "|---" : "|--:", out);
        (void)fputs(column->bar ? "|---" : "", out);
    }
    (void)fputs("|\n", out);
}

static void write_number(FILE *out, const struct column *column, const struct scale *scale,
                         const struct cell *cell)
{
    struct quantity number = scale_cell(scale, cell);
    if (column->is_change && cell->number > 0 && g_ascii_isdigit(*number.text))
        (void)fputc('+', out);
    write_text(out, number.text);
    if (*scale->unit) {
        (void)fputc(' ', out);
        write_text(out, scale->unit);
    }
}

static void write_cell(FILE *out, const struct table *table, size_t row, size_t index,
                       const struct style *style)
{
    const struct column *column = table_column_at(table, index);
    const struct cell *cell = table_cell(table, row, index);
    unsigned depth = style->is_tree ? table_depth(table, row) : 0;
    (void)fputs("| ", out);
    for (unsigned level = 0; level < MIN(depth, DEEPEST); level++)
        (void)fputs(FIXED_BLANK FIXED_BLANK, out);
    if (depth > DEEPEST)
        (void)fprintf(out, "\\[%u\\] ", depth);
    if (cell->type == CELL_TEXT)
        write_text(out, cell->text);
    else if (cell->type != CELL_BLANK)
        write_number(out, column, &style->scale, cell);
    if (column->bar) {
        double share =
            cell_bar_share(cell, column->bar_fulls ? column->bar_fulls[row] : style->bar_full);
        (void)fputs(" | ", out);
        for (long length = lround(share * BAR_WIDTH); length > 0; length--)
            (void)fputs("\u2588", out);
    }
    (void)fputc(' ', out);
}

void markdown_table(FILE *out, const struct table *table)
{
    size_t rows = table_row_count(table), columns = table_column_count(table);
    g_autofree struct style *styles = g_new(struct style, columns);
    bool has_tree = false;
    for (size_t i = 0; i < columns; i++) {
        bool is_text = kind_is_text(table_column_at(table, i)->kind);
        styles[i] = (struct style){scale_for_column(table, i, rows), table_bar_full(table, i, rows),
                                   is_text && !has_tree};
        has_tree |= is_text;
    }
    write_headings(out, table);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < columns; i++)
            write_cell(out, table, row, i, &styles[i]);
        (void)fputs("|\n", out);
    }
    g_autofree char *note = table_omission_note(table, rows);
    if (note) {
        (void)fputc('\n', out);
        markdown_paragraph(out, note);
    }
}
