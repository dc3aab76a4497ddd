#include "otfprofile/report/latex-table.h"

#include <math.h>
#include <string.h>

#include "otfprofile/report/latex-text.h"

/* Twenty pages: nobody reads on, and TeX would take its time.  */
#define MOST_ROWS 1000
#define START_ROWS 10
#define HEADINGS_HEIGHT 62.0
#define ROW_HEIGHT 11.0
#define INDENT 7.0
#define NARROW_BAR 28.0
#define WIDE_BAR 90.0
#define NARROW_FIRST_TEXT 120.0
#define NARROW_TEXT 72.0
#define WIDEST_HEADING 80.0
/* Of a column that is too narrow for its tree.  */
#define MOST_INDENT 0.4
#define BAR_GAP 4.0

static const struct style {
    const char *font;
    double size; /* for estimates: the smaller font is a little wider in proportion */
    double gap;
} styles[] = {{"\\small", 9, 11}, {"\\footnotesize", 8.3, 7}};

struct field {
    size_t index;
    const struct column *column;
    struct scale scale;
    bool is_tree;
    double least;  /* width, with lines broken */
    double wanted; /* width, with the cells unbroken */
    double whole;  /* width, with the heading unbroken too */
    double width;
    double bar_width;
    double bar_full;
};

struct layout {
    FILE *stream;
    const struct table *table;
    size_t rows;
    const struct style *style;
    struct field *fields;
    size_t count;
};

static double width_in_two_lines(const char *text, double size)
{
    double whole = latex_width(text, size);
    double best = whole;
    for (const char *space = strchr(text, ' '); space; space = strchr(space + 1, ' ')) {
        double second = latex_width(space + 1, size);
        best = fmin(best, fmax(whole - second, second));
    }
    return fmin(best, WIDEST_HEADING);
}

static void measure(const struct layout *layout, struct field *field)
{
    double size = layout->style->size;
    double cells = 0;
    for (size_t row = 0; row < layout->rows; row++) {
        const struct cell *cell = table_cell(layout->table, row, field->index);
        double width = cell->type == CELL_TEXT
                           ? latex_width(cell->text, size)
                           : latex_width(scale_cell(&field->scale, cell).text, size);
        if (field->is_tree)
            width += INDENT * table_depth(layout->table, row);
        cells = fmax(cells, width);
    }
    double heading = fmax(width_in_two_lines(field->column->title, size),
                          width_in_two_lines(field->scale.unit, size) + latex_width("()", size));
    /* Kerning can widen a text a little.  */
    field->wanted = fmax(cells, heading) * 1.01 + 2;
    field->whole = fmax(field->wanted, latex_width(field->column->title, size) + 2);
    field->least = field->wanted;
    if (kind_is_text(field->column->kind))
        field->least = fmin(field->wanted,
                            field->is_tree ? NARROW_FIRST_TEXT : fmax(NARROW_TEXT, heading + 2));
    field->width = field->least;
    field->bar_width = field->column->bar ? NARROW_BAR : 0;
}

static double spare_width(const struct layout *layout)
{
    double spare = LATEX_LINE_WIDTH + layout->style->gap;
    for (size_t i = 0; i < layout->count; i++) {
        const struct field *field = &layout->fields[i];
        spare -= layout->style->gap + field->width;
        if (field->column->bar)
            spare -= BAR_GAP + field->bar_width;
    }
    return spare;
}

enum growth {
    GROW_CELLS,
    GROW_HEADINGS,
    GROW_BARS,
    GROW_FIRST,
    GROWTHS
};

/* Widens FIELD by a point, if that serves the aim.  */
static bool grow(struct field *field, enum growth aim)
{
    if (aim == GROW_BARS) {
        bool grows = field->column->bar && field->bar_width < WIDE_BAR;
        field->bar_width += grows;
        return grows;
    }
    bool grows = aim == GROW_FIRST
                     ? field->is_tree
                     : field->width < (aim == GROW_CELLS ? field->wanted : field->whole);
    field->width += grows;
    return grows;
}

static void share_spare_width(const struct layout *layout)
{
    double spare = spare_width(layout);
    for (enum growth aim = 0; aim < GROWTHS; aim++) {
        /* In a table that is far narrower than the page, the eye would lose the row.  */
        if (aim == GROW_FIRST && spare > LATEX_LINE_WIDTH / 3)
            break;
        for (bool grown = true; grown;) {
            grown = false;
            for (size_t i = 0; i < layout->count && spare >= 1; i++)
                if (grow(&layout->fields[i], aim)) {
                    grown = true;
                    spare--;
                }
        }
    }
}

static void write_columns(const struct layout *layout)
{
    latex_printf(layout->stream, "{%s\\setlength\\tabcolsep{%spt}\n\\begin{longtable}[l]{@{}",
                 layout->style->font, latex_real(layout->style->gap / 2).text);
    for (size_t i = 0; i < layout->count; i++) {
        const struct field *field = &layout->fields[i];
        if (kind_is_text(field->column->kind))
            latex_printf(layout->stream, "T{%spt}", latex_real(field->width).text);
        else
            latex_printf(layout->stream, "r");
        if (field->column->bar)
            latex_printf(layout->stream, "@{\\hspace{%spt}}l", latex_real(BAR_GAP).text);
    }
    latex_printf(layout->stream, "@{}}\n");
}

static void write_heading_line(const struct layout *layout, bool units)
{
    FILE *stream = layout->stream;
    for (size_t i = 0; i < layout->count; i++) {
        const struct field *field = &layout->fields[i];
        g_autofree char *unit =
            *field->scale.unit ? g_strdup_printf("(%s)", field->scale.unit) : g_strdup("");
        latex_printf(stream, "%s\\heading{%spt}{\\ragged%s}{%s", i ? " & " : "",
                     latex_real(field->width).text,
                     kind_is_text(field->column->kind) ? "right" : "left",
                     units ? "\\color{muted}" : "");
        latex_text_narrow(stream, units ? unit : field->column->title, layout->style->size,
                          field->width);
        latex_printf(stream, "}");
        if (field->column->bar)
            latex_printf(stream, " & \\hspace*{%spt}", latex_real(field->bar_width).text);
    }
    latex_printf(stream, " \\\\\n");
}

static void write_headings(const struct layout *layout)
{
    bool has_units = false;
    for (size_t i = 0; i < layout->count; i++)
        has_units |= *layout->fields[i].scale.unit != '\0';
    latex_printf(layout->stream, "\\toprule\n");
    write_heading_line(layout, false);
    if (has_units)
        write_heading_line(layout, true);
    latex_printf(layout->stream, "\\midrule\\endhead\n\\bottomrule\\endfoot\n");
}

/* Rows that are too deep to indent give their depth as a number.  */
static void write_text(const struct layout *layout, const struct field *field, size_t row,
                       const char *text)
{
    unsigned depth = field->is_tree ? table_depth(layout->table, row) : 0;
    double indent = INDENT * depth;
    double deepest = INDENT * floor(field->width * MOST_INDENT / INDENT);
    bool too_deep = field->width < field->wanted && indent > deepest;
    if (too_deep)
        indent = deepest;
    if (indent > 0)
        latex_printf(layout->stream, "\\nested{%spt}", latex_real(indent).text);
    if (too_deep)
        latex_printf(layout->stream, "\\textcolor{muted}{[%u]} ", depth);
    latex_text_narrow(layout->stream, text, layout->style->size, field->width - indent - 1);
}

static void write_row(const struct layout *layout, size_t row)
{
    for (size_t i = 0; i < layout->count; i++) {
        const struct field *field = &layout->fields[i];
        const struct cell *cell = table_cell(layout->table, row, field->index);
        if (i > 0)
            latex_printf(layout->stream, " & ");
        if (cell->type == CELL_TEXT)
            write_text(layout, field, row, cell->text);
        else
            latex_text(layout->stream, scale_cell(&field->scale, cell).text);
        if (field->column->bar)
            latex_printf(layout->stream, " & \\share{%spt}",
                         latex_real(cell_bar_share(cell, field->bar_full) * field->bar_width).text);
    }
    /* No page has fewer than three rows of the table.  */
    bool stays = row + 1 < layout->rows && (row < 2 || row + 3 >= layout->rows);
    latex_printf(layout->stream, " \\\\%s\n", stays ? "*" : "");
}

static void write_part(const struct layout *layout)
{
    share_spare_width(layout);
    write_columns(layout);
    write_headings(layout);
    for (size_t row = 0; row < layout->rows; row++)
        write_row(layout, row);
    latex_printf(layout->stream, "\\end{longtable}}\n");
}

static void write_parts(const struct layout *whole)
{
    g_autofree struct field *fields = g_new(struct field, whole->count);
    struct layout part = *whole;
    part.fields = fields;
    size_t next = 1;
    do {
        fields[0] = whole->fields[0];
        for (part.count = 1; next < whole->count; next++) {
            fields[part.count++] = whole->fields[next];
            if (part.count > 2 && spare_width(&part) < 0) {
                part.count--;
                break;
            }
        }
        write_part(&part);
    } while (next < whole->count);
}

static void choose_fields(struct layout *layout, bool summary)
{
    bool has_tree = false;
    for (size_t i = 0; i < table_column_count(layout->table); i++) {
        const struct column *column = table_column_at(layout->table, i);
        if (summary && column->detail)
            continue;
        layout->fields[layout->count++] = (struct field){
            .index = i,
            .column = column,
            .scale = scale_among_columns(layout->table, i, layout->rows),
            .is_tree = kind_is_text(column->kind) && !has_tree,
            .bar_full = table_bar_full(layout->table, i, layout->rows),
        };
        has_tree |= kind_is_text(column->kind);
    }
}

double latex_table_start_height(size_t rows)
{
    /* Up to five rows stay together, and each may take two lines.  */
    return HEADINGS_HEIGHT + 2 * ROW_HEIGHT * (double)(rows <= 5 ? rows : 3);
}

void latex_table(FILE *stream, const struct table *table, enum table_part part)
{
    bool summary = part == PART_SUMMARY;
    size_t most = summary              ? MIN(table->summary_rows, MOST_ROWS)
                  : part == PART_START ? START_ROWS
                                       : MOST_ROWS;
    g_autofree struct field *fields = g_new(struct field, table_column_count(table));
    struct layout layout = {stream, table, MIN(table_row_count(table), most), styles, fields, 0};
    choose_fields(&layout, summary);
    if (layout.count == 0)
        return;
    for (size_t style = 0; style < G_N_ELEMENTS(styles); style++) {
        layout.style = &styles[style];
        for (size_t i = 0; i < layout.count; i++)
            measure(&layout, &fields[i]);
        if (spare_width(&layout) >= 0)
            break;
    }
    write_parts(&layout);
    g_autofree char *note = part == PART_WHOLE ? table_omission_note(table, layout.rows) : NULL;
    if (note)
        latex_text_between(stream, "\\note{", note, "}\n");
}
