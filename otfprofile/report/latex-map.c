/* Heat maps and trees: rules in LaTeX's own picture environment.  */
#include <math.h>

#include "otfprofile/report/latex-drawing.h"
#include "util/i18n.h"

#define WIDEST_LABEL 140.0
#define LARGEST_CELL 20.0
/* So that two share a page.  */
#define LARGEST_MAP 215.0
#define TITLE_ROOM 16.0
#define LABEL_GAP 3.0
#define LEGEND_WIDTH 280.0
#define LEGEND_ROOM 48.0
#define LEGEND_STEPS 70

#define TREE_LEVELS 16
#define LEVEL_HEIGHT 15.0
#define NARROWEST_BOX 1.0
/* For a name that must be cut: a few letters of it would say nothing.  */
#define NARROWEST_LABEL 45.0

static void put(FILE *stream, double x, double y)
{
    latex_printf(stream, "\\put(%s,%s)", latex_real(x).text, latex_real(y).text);
}

/* SIDE is the side of the label that touches the point: "l", "r", or "" for its middle.  */
static void put_label(FILE *stream, double x, double y, const char *side, bool upright,
                      const char *text, double width)
{
    put(stream, x, y);
    latex_printf(stream, "{\\%s{%s}", upright ? "upright" : "level", side);
    latex_label(stream, text, LABEL_SIZE, width);
    latex_printf(stream, "}\n");
}

static void start_picture(FILE *stream, double width, double height)
{
    latex_printf(stream, "\\begin{chart}\\begin{picture}(%s,%s)\n", latex_real(width).text,
                 latex_real(height).text);
}

static void end_picture(FILE *stream)
{
    latex_printf(stream, "\\end{picture}\\end{chart}\n");
}

/* From pale yellow to dark blue.  It darkens steadily, so it reads in grey and without red or
   green vision too.  */
static void write_heat(FILE *stream, double position)
{
    static const double stops[][3] = {
        {250, 245, 190}, {165, 215, 175}, {70, 175, 195}, {40, 105, 175}, {20, 35, 100}};
    double scaled = position * 4;
    size_t stop = MIN((size_t)scaled, 3);
    latex_printf(stream, "\\heat{");
    for (size_t i = 0; i < 3; i++) {
        double level =
            stops[stop][i] + (stops[stop + 1][i] - stops[stop][i]) * (scaled - (double)stop);
        latex_printf(stream, "%s%s", i ? " " : "", latex_real(level / 255).text);
    }
    latex_printf(stream, "}");
}

struct map {
    double cell;
    double row_labels, column_labels; /* their widths */
    bool upright;                     /* the columns' labels */
    double width, height;             /* of the cells */
    double left, top;                 /* of the cells, in the picture */
    double total_height;
};

static struct map lay_out_map(const struct chart_data *data)
{
    struct map map = {.row_labels = row_labels_width(data, WIDEST_LABEL)};
    for (size_t i = 0; i < data->series_count; i++)
        map.column_labels =
            fmax(map.column_labels, latex_width(chart_series_name(data, i), LABEL_SIZE));
    map.column_labels = fmin(map.column_labels, WIDEST_LABEL);
    map.cell = fmin(LARGEST_CELL, LARGEST_MAP / (double)MAX(data->rows, data->series_count));
    map.upright = map.column_labels + LABEL_GAP > map.cell;
    map.width = map.cell * (double)data->series_count;
    map.height = map.cell * (double)data->rows;
    map.left = fmax((LATEX_LINE_WIDTH - map.width) / 2, TITLE_ROOM + map.row_labels + LABEL_GAP);
    map.top = LEGEND_ROOM + map.height;
    map.total_height = map.top + LABEL_GAP + (map.upright ? map.column_labels : LABEL_PITCH) +
                       (data->table->across_label ? TITLE_ROOM : 0);
    return map;
}

double heat_map_height(const struct chart_data *data)
{
    return lay_out_map(data).total_height;
}

/* A cell with nothing in it stays white, so that a pattern of neighbours stands out.  */
static void write_cells(FILE *stream, const struct chart_data *data, const struct map *map,
                        const struct axis *axis)
{
    latex_printf(stream, "\\cellsize{%spt}{%spt}%%\n", latex_real(map->cell).text,
                 latex_real(map->cell).text);
    for (size_t row = 0; row < data->rows; row++) {
        put(stream, map->left, map->top - map->cell * (double)(row + 1));
        latex_printf(stream, "{%%\n");
        for (size_t column = 0; column < data->series_count; column++) {
            double number = chart_number(data, row, column, PLOT_VALUE);
            if (isnan(number) || number == 0)
                latex_printf(stream, "\\cold");
            else
                write_heat(stream, axis_position(axis, number));
        }
        latex_printf(stream, "}\n");
    }
    put(stream, map->left, LEGEND_ROOM);
    latex_printf(stream, "{\\color{muted}\\framebox(%s,%s){}}\n", latex_real(map->width).text,
                 latex_real(map->height).text);
}

static void write_map_labels(FILE *stream, const struct chart_data *data, const struct map *map)
{
    size_t step = (size_t)ceil((LABEL_PITCH - 1) / map->cell);
    for (size_t row = 0; row < data->rows; row += step) {
        g_autofree char *label = chart_row_label(data, row);
        put_label(stream, map->left - LABEL_GAP, map->top - map->cell * ((double)row + 0.5), "r",
                  false, label, map->row_labels);
    }
    for (size_t column = 0; column < data->series_count; column += step)
        put_label(stream, map->left + map->cell * ((double)column + 0.5),
                  map->top + LABEL_GAP + (map->upright ? 0 : LABEL_PITCH / 2),
                  map->upright ? "l" : "", map->upright, chart_series_name(data, column),
                  map->column_labels);
    put_label(stream, map->left - LABEL_GAP - map->row_labels - LABEL_PITCH,
              map->top - map->height / 2, "", true, table_column_at(data->table, 0)->title,
              map->height + LEGEND_ROOM);
    if (data->table->across_label)
        put_label(stream, map->left + map->width / 2, map->total_height - LABEL_PITCH / 2, "",
                  false, data->table->across_label, LEGEND_WIDTH);
}

static void write_map_legend(FILE *stream, const struct chart_data *data, const struct axis *axis,
                             double middle)
{
    double left = middle - LEGEND_WIDTH / 2;
    double bottom = LEGEND_ROOM - 20;
    put(stream, left, bottom);
    latex_printf(stream, "{\\cellsize{%spt}{7pt}", latex_real(LEGEND_WIDTH / LEGEND_STEPS).text);
    for (int step = 0; step < LEGEND_STEPS; step++)
        write_heat(stream, (step + 0.5) / LEGEND_STEPS);
    latex_printf(stream, "}\n");
    for (size_t i = 0; i < axis->tick_count; i++) {
        double x = left + LEGEND_WIDTH * axis->ticks[i].position;
        put(stream, x, bottom - 2);
        latex_printf(stream, "{\\line(0,1){2}}\n");
        put_label(stream, x, bottom - 8, "", false, axis->ticks[i].label.text, WIDEST_LABEL);
    }
    g_autofree char *title = chart_axis_title(data, axis);
    put_label(stream, middle, LABEL_PITCH / 2, "", false, title, LEGEND_WIDTH);
}

void draw_heat_map(FILE *stream, const struct chart_data *data)
{
    struct map map = lay_out_map(data);
    struct axis axis = axis_along(data, LEGEND_WIDTH);
    start_picture(stream, LATEX_LINE_WIDTH, map.total_height);
    write_cells(stream, data, &map, &axis);
    write_map_labels(stream, data, &map);
    write_map_legend(stream, data, &axis, map.left + map.width / 2);
    end_picture(stream);
}

static double tree_value(const struct chart_data *data, size_t row)
{
    return fmax(chart_number(data, row, 0, PLOT_VALUE), 0);
}

static double tree_total(const struct chart_data *data)
{
    double total = 0;
    for (size_t row = 0; row < data->rows; row++)
        if (table_depth(data->table, row) == 0)
            total += tree_value(data, row);
    return total;
}

/* Those with a box that is wide enough to see.  */
static unsigned tree_levels(const struct chart_data *data)
{
    double narrowest = tree_total(data) * NARROWEST_BOX / LATEX_LINE_WIDTH;
    unsigned levels = 1;
    for (size_t row = 0; row < data->rows; row++)
        if (tree_value(data, row) >= narrowest)
            levels = MAX(levels, table_depth(data->table, row) + 1);
    return levels;
}

double tree_height(const struct chart_data *data)
{
    return MIN(tree_levels(data), TREE_LEVELS) * LEVEL_HEIGHT;
}

/* A name has the same colour wherever it stands.  */
static void write_tree_box(FILE *stream, const struct chart_data *data, size_t row, double x,
                           double y, double width)
{
    g_autofree char *label = chart_row_label(data, row);
    put(stream, x, y);
    latex_printf(stream, "{\\color{series%u!50}\\rule{%spt}{%spt}}\n",
                 g_str_hash(label) % (SERIES_COLOURS - 1), latex_real(width - 0.6).text,
                 latex_real(LEVEL_HEIGHT - 0.8).text);
    double room = width - 2 * LABEL_GAP;
    if (room < fmin(NARROWEST_LABEL, latex_width(label, LABEL_SIZE)))
        return;
    g_autofree char *with_value =
        g_strdup_printf("%s (%s)", label, units_quantity(data->kind, tree_value(data, row)).text);
    put_label(stream, x + LABEL_GAP, y + LEVEL_HEIGHT / 2, "l", false,
              latex_width(with_value, LABEL_SIZE) <= room ? with_value : label, room);
}

void draw_tree(FILE *stream, const struct chart_data *data)
{
    double total = tree_total(data);
    double height = tree_height(data);
    /* For each level, where its next box starts and where its parent ends.  */
    double next[TREE_LEVELS + 1] = {0};
    double end[TREE_LEVELS + 1] = {LATEX_LINE_WIDTH};
    start_picture(stream, LATEX_LINE_WIDTH, height);
    for (size_t row = 0; total > 0 && row < data->rows; row++) {
        unsigned depth = table_depth(data->table, row);
        if (depth >= TREE_LEVELS)
            continue;
        double x = next[depth];
        double width = fmin(tree_value(data, row) / total * LATEX_LINE_WIDTH, end[depth] - x);
        next[depth + 1] = x;
        next[depth] = end[depth + 1] = x + width;
        if (width >= NARROWEST_BOX)
            write_tree_box(stream, data, row, x, height - (depth + 1) * LEVEL_HEIGHT, width);
    }
    end_picture(stream);
    if (tree_levels(data) <= TREE_LEVELS)
        return;
    g_autofree char *note = g_strdup_printf(P_("The chart shows the first %d level.",
                                               "The chart shows the first %d levels.", TREE_LEVELS),
                                            TREE_LEVELS);
    latex_text_between(stream, "\\note{", note, "}\n");
}

#define OVER_TIME_HEIGHT 72.0
#define OVER_TIME_LEFT 34.0
#define OVER_TIME_WIDTH (LATEX_LINE_WIDTH - OVER_TIME_LEFT - 16)
#define OVER_TIME_BOTTOM 14.0
#define BAND_HEIGHT 12.0

double over_time_height(const struct chart_data *data)
{
    (void)data;
    return OVER_TIME_BOTTOM + OVER_TIME_HEIGHT + BAND_HEIGHT + 2 * LABEL_PITCH;
}

static double bin_left(const struct chart_data *data, size_t row)
{
    return OVER_TIME_LEFT + OVER_TIME_WIDTH * (double)row / (double)data->rows;
}

static void write_rule(FILE *stream, const char *colour, double x, double y, double width,
                       double height)
{
    put(stream, x, y);
    latex_printf(stream, "{\\color{%s}\\rule{%spt}{%spt}}\n", colour, latex_real(width).text,
                 latex_real(height).text);
}

static void write_stack(FILE *stream, const struct chart_data *data, size_t row)
{
    double below = 0, left = bin_left(data, row);
    for (size_t series = 0; series < data->series_count; series++) {
        double share = fmin(fmax(chart_number(data, row, series, PLOT_VALUE), 0), 1 - below);
        g_autofree char *colour = g_strdup_printf("series%zu", series);
        /* The overlap keeps viewers from drawing seams.  */
        if (share * OVER_TIME_HEIGHT >= 0.05)
            write_rule(stream, colour, left, OVER_TIME_BOTTOM + below * OVER_TIME_HEIGHT,
                       bin_left(data, row + 1) - left + 0.2, share * OVER_TIME_HEIGHT);
        below += share;
    }
}

static void write_bands(FILE *stream, const struct chart_data *data)
{
    size_t column = table_column_count(data->table) - 1;
    double top = OVER_TIME_BOTTOM + OVER_TIME_HEIGHT;
    for (size_t row = data->rows, end = row; row-- > 0;) {
        const struct cell *cell = table_cell(data->table, row, column);
        if (cell->type != CELL_TEXT)
            continue;
        double left = bin_left(data, row), width = bin_left(data, end) - left;
        write_rule(stream, "accent!14", left, top + 1, width, BAND_HEIGHT - 1);
        write_rule(stream, "accent", left, OVER_TIME_BOTTOM, 0.6, OVER_TIME_HEIGHT + BAND_HEIGHT);
        if (latex_width(cell->text, LABEL_SIZE) <= width)
            put_label(stream, left + width / 2, top + BAND_HEIGHT / 2, "", false, cell->text,
                      width);
        end = row;
    }
}

static void write_over_time_axes(FILE *stream, const struct chart_data *data)
{
    enum {
        GAPS = 6
    };
    double first = table_cell(data->table, 0, 0)->number;
    double length = (table_cell(data->table, data->rows - 1, 0)->number - first) *
                    (double)data->rows / fmax((double)data->rows - 1, 1);
    struct scale scale = scale_for(KIND_SECONDS, first + length);
    /* A start within the first bin would be labelled "<0.1 s".  */
    first = first < length / (double)data->rows ? 0 : first;
    for (unsigned tick = 0; tick <= GAPS; tick++) {
        double x = OVER_TIME_LEFT + OVER_TIME_WIDTH * tick / GAPS;
        write_rule(stream, "muted", x, OVER_TIME_BOTTOM - 2, 0.4, 2);
        put_label(stream, x, OVER_TIME_BOTTOM - 8, "", false,
                  scale_quantity(&scale, first + length * tick / GAPS).text, WIDEST_LABEL);
    }
    scale = scale_for(KIND_PERCENT, 1);
    scale.decimals = 0;
    for (unsigned half = 0; half <= 2; half++)
        put_label(stream, OVER_TIME_LEFT - 3, OVER_TIME_BOTTOM + OVER_TIME_HEIGHT * half / 2, "r",
                  false, scale_quantity(&scale, half / 2.0).text, WIDEST_LABEL);
}

void draw_over_time(FILE *stream, const struct chart_data *data)
{
    start_picture(stream, LATEX_LINE_WIDTH, OVER_TIME_BOTTOM + OVER_TIME_HEIGHT + BAND_HEIGHT);
    for (size_t row = 0; row < data->rows; row++)
        write_stack(stream, data, row);
    write_bands(stream, data);
    write_over_time_axes(stream, data);
    latex_printf(stream, "\\end{picture}\\par\\nobreak\n");
    write_legend(stream, data);
    latex_printf(stream, "\\end{chart}\n");
}
