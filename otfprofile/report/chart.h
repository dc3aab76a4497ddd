/* What a table's chart shows, in no particular format: its series, and an axis with round numbers.
 */
#pragma once

#include "view/units.h"

#define CHART_MOST_TICKS 9
#define CHART_MOST_SERIES 64

struct axis {
    bool logarithmic;
    double low, high; /* for a logarithmic axis, their logarithms */
    const char *unit; /* "" if there is none, or if each label has its own */
    size_t tick_count;
    struct {
        double position;
        struct quantity label;
    } ticks[CHART_MOST_TICKS];
};

struct chart_data {
    const struct table *table;
    size_t rows;
    size_t series_count;
    size_t omitted_series;
    size_t role_counts[PLOT_ROLES];
    size_t columns[PLOT_ROLES][CHART_MOST_SERIES];
    enum kind kind;
    const char *unit; /* of KIND_NUMBER, or "" */
};

/* The first MOST_ROWS rows and MOST_SERIES series, at most.  */
struct chart_data chart_data_of(const struct table *table, size_t most_rows, size_t most_series);

/* NAN if the cell is blank, or no column has the role.  */
double chart_number(const struct chart_data *data, size_t row, size_t series, enum plot role);

const char *chart_series_name(const struct chart_data *data, size_t series);

/* Free these with g_free.  */
char *chart_row_label(const struct chart_data *data, size_t row);
char *chart_axis_title(const struct chart_data *data, const struct axis *axis);

/* An axis for all the numbers, with 2 to MOST_TICKS ticks; MOST_TICKS is 3 or more.  */
struct axis chart_axis(const struct chart_data *data, size_t most_ticks);

/* From 0 to 1.  Writers draw only these, so no number is ever too large for them.  */
double axis_position(const struct axis *axis, double number);
