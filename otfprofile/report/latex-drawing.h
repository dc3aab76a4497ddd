/* The kinds of chart, and what they share.  Lengths are in points.  */
#pragma once

#include "otfprofile/report/chart.h"
#include "otfprofile/report/latex-text.h"

/* For estimates of labels, which are set in \footnotesize.  */
#define LABEL_SIZE 8.3
/* From one line of labels to the next.  */
#define LABEL_PITCH 10.0
/* The preamble has the colours series0 and so on.  */
#define SERIES_COLOURS 8

/* With pgfplots, in latex-plot.c.  */
void draw_bars(FILE *stream, const struct chart_data *data);
double bars_height(const struct chart_data *data);
void draw_histogram(FILE *stream, const struct chart_data *data);
double histogram_height(const struct chart_data *data);

/* With rules, which are many times faster, in latex-map.c.  */
void draw_heat_map(FILE *stream, const struct chart_data *data);
double heat_map_height(const struct chart_data *data);
void draw_tree(FILE *stream, const struct chart_data *data);
double tree_height(const struct chart_data *data);
void draw_over_time(FILE *stream, const struct chart_data *data);
double over_time_height(const struct chart_data *data);

/* The series and their colours, if there are several.  */
void write_legend(FILE *stream, const struct chart_data *data);

/* The widest label of a row, or LIMIT if that is less.  */
double row_labels_width(const struct chart_data *data, double limit);

double tick_labels_width(const struct axis *axis);

/* An axis whose labels fit side by side in LENGTH.  */
struct axis axis_along(const struct chart_data *data, double length);
