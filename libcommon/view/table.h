/* Typed tables: what an analysis yields, and what every writer renders.

       struct table *table = table_new("functions", _("Functions"));
       table_column(table, "function", _("Function"), KIND_NAME);
       table_column(table, "calls", _("Calls"), KIND_COUNT);
       table_column(table, "time", _("Time"), KIND_SECONDS)->bar = true;
       for (...) {
           table_row(table);
           table_text(table, name);
           table_integer(table, calls);
           table_number(table, seconds);
       }

   Keys are stable and never translated; all other strings arrive translated, as plain text.  Titles
   name no unit: the writers choose one.  Functions copy their strings.  Fields are set directly,
   to strings that outlive the table, such as those of _() and table_format.  */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "util/number.h"

enum kind {
    KIND_TEXT,      /* our own words */
    KIND_NAME,      /* any bytes from a trace */
    KIND_INTEGER,   /* an id or a line number: no separators between the digits */
    KIND_COUNT,     /* how many; a mean may have a fraction */
    KIND_SECONDS,   /* shown in s, ms, us or ns */
    KIND_TICKS,     /* exact, never scaled */
    KIND_BYTES,     /* shown in B, KiB, MiB... */
    KIND_PERCENT,   /* given as a fraction: 0.25 is shown as 25 % */
    KIND_RATIO,     /* a factor, such as 3.02 */
    KIND_BYTE_RATE, /* bytes per second */
    KIND_NUMBER,    /* anything else, in the column's unit */
};

/* A chart takes its labels from the first column, and its numbers from the columns that have a
   PLOT role, which are all of one kind.  Each PLOT_VALUE column is a series.  On paper, a table
   ends after 1,000 rows, bars after 256 rows and 8 series, and a tree's boxes after 16 levels.  */
enum chart {
    CHART_NONE,
    CHART_BARS,       /* a horizontal bar per row and series */
    CHART_RANGE_BARS, /* the same, with a line from PLOT_MIN to PLOT_MAX */
    CHART_HEAT_MAP,   /* a square per cell, up to 64 by 64; the series' titles label the columns */
    CHART_HISTOGRAM,  /* an upright bar per row and series; rows are bins in their order */
    CHART_BOX_PLOT,   /* PLOT_MIN, PLOT_LOW, PLOT_VALUE (the median), PLOT_HIGH, PLOT_MAX */
    CHART_TREE,       /* boxes under their parents, as wide as the (inclusive) PLOT_VALUE */
    /* Shares of a whole, on top of each other, for each bin of time.  The first column is a bin's
       begin, and a text in the last column names a stretch of bins that starts there.  */
    CHART_OVER_TIME,
};

/* With several series, the Nth column of each role belongs to the Nth series.  */
enum plot {
    PLOT_NONE,
    PLOT_VALUE,
    PLOT_MIN,
    PLOT_MAX,
    PLOT_LOW,  /* the first quartile */
    PLOT_HIGH, /* the third quartile */
    PLOT_ROLES,
};

struct column {
    const char *key;
    const char *title;
    enum kind kind;
    const char *unit; /* of KIND_NUMBER, or NULL; may come from a trace */
    enum plot plot;
    const char *series; /* in a chart's legend; NULL: the title */
    bool bar;           /* a bar stands beside each number */
    double bar_full;    /* the number that fills the bar; 0: the largest in the rows shown */
    bool detail;        /* left out of summaries */

    /* Only a terminal shows these.  */
    const char *subtitle;    /* a second line of the heading, or NULL; may come from a trace */
    const double *bar_fulls; /* a "bar_full" for each row, or NULL */
    bool is_change;          /* positive numbers have a sign too */
    int extra_digits;        /* beyond the usual three, as for a moment that people will look up */
};

enum cell_type {
    CELL_BLANK,
    CELL_TEXT,
    CELL_INTEGER,
    CELL_REAL,
};

struct cell {
    enum cell_type type;
    double number; /* of an integer too; NAN if there is none */
    union {
        const char *text;
        uint128 integer;
    };
};

struct row {
    unsigned depth; /* in a tree, whose rows are in pre-order: 0 for a root */
    size_t first_cell;
};

struct table {
    const char *key;
    const char *title;
    const char *caption; /* whole sentences on how to read it, or NULL */
    size_t omitted_rows; /* for the note "N more rows are not shown" */
    size_t summary_rows; /* if not 0, the summary has this many of the first rows */
    bool summary_only;   /* it is not repeated in its section */

    enum chart chart;
    bool chart_only;          /* people see the chart without the numbers */
    size_t chart_rows;        /* the chart has only this many of the first rows; 0: all */
    bool log_axis;            /* the numbers' axis, or a heat map's colours, go by powers of 2 */
    const char *value_label;  /* what the chart's numbers are; NULL: the title of a single series */
    const char *across_label; /* what a heat map's columns are, such as "Receiver", or NULL */

    /* Read these through the functions below.  */
    GPtrArray *columns;
    GArray *rows;
    GArray *cells;
    GStringChunk *strings;
};

struct table *table_new(const char *key, const char *title);
void table_free(struct table *table);

/* A string that TABLE owns.  */
const char *table_format(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a column.  The result stays valid as long as the table.  */
struct column *table_column(struct table *table, const char *key, const char *title,
                            enum kind kind);

/* Starts a row.  The result is valid until the next row.  */
struct row *table_row(struct table *table);

/* Each fills the row's next cell.  Cells that are never filled are blank, and so are a NULL text
   and a number that is not finite, such as 0.0 / 0.  Columns of any numeric kind take integers and
   numbers alike.  */
void table_text(struct table *table, const char *text);
void table_printf(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_integer(struct table *table, uint128 value);
void table_number(struct table *table, double value);
void table_blank(struct table *table);
void table_copy_cell(struct table *table, const struct cell *cell);

/* For writers.  */
size_t table_column_count(const struct table *table);
size_t table_row_count(const struct table *table);
const struct column *table_column_at(const struct table *table, size_t column);
const struct cell *table_cell(const struct table *table, size_t row, size_t column);
unsigned table_depth(const struct table *table, size_t row);

/* By the column's key.  The cell is blank if there is no such column.  */
const struct cell *table_find_cell(const struct table *table, size_t row, const char *key);

/* How much of a cell's bar is filled, from 0 to 1, given table_bar_full of the first ROWS rows.  */
double table_bar_full(const struct table *table, size_t column, size_t rows);
double cell_bar_share(const struct cell *cell, double full);

/* The sentence that says what is left out if only the first ROWS rows are shown, or NULL.  Free it
   with g_free.  */
char *table_omission_note(const struct table *table, size_t rows);

static inline bool kind_is_text(enum kind kind)
{
    return kind == KIND_TEXT || kind == KIND_NAME;
}
