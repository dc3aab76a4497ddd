/* Charts of what the processes did, by group.  */
#pragma once

#include "analysis/topic.h"

enum {
    CHART_MOST_SERIES = 3
};

/* The least, mean and greatest of real numbers.  All zero is none.  */
struct range {
    uint32_t count;
    double minimum, sum, maximum;
};

void range_add(struct range *range, double value);

/* For each group of processes, a bar per series: the mean of the members that have a value, with a
   line from the least to the greatest.  */
struct group_chart {
    const char *key;
    const char *title; /* marked with N_, as are the next */
    const char *value_label;
    enum kind kind;
    struct {
        const char *key, *title;
    } series[CHART_MOST_SERIES];
    /* Sets PROCESS's value in each series.  Zero is no value.  */
    void (*measure)(const struct analysis *analysis, uint32_t process, unsigned variant,
                    double *values);
    bool collapses; /* to a single row, if all processes have the same values */
};

/* Adds CHART to SECTION and returns it, or NULL if no process has a value.  VARIANT is passed to
   its measure.  */
struct table *chart_groups(const struct analysis *analysis, struct section *section,
                           const struct group_chart *chart, unsigned variant);

/* Makes TABLE a heat map of CELLS, which has a row and a column for each part.  The rows are the
   senders, and 0 is blank.  */
void chart_matrix(const struct analysis *analysis, struct table *table,
                  const struct partition *partition, enum kind kind, const double *cells);

/* The same for a TABLE that has its first column, whatever its rows and columns stand for.  */
void chart_matrix_cells(struct table *table, const struct partition *partition, enum kind kind,
                        const double *cells);
