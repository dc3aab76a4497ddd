/* The numbers of a table, in LaTeX.  */
#pragma once

#include <stdio.h>

#include "view/table.h"

enum table_part {
    PART_WHOLE,
    PART_START,   /* the first few rows */
    PART_SUMMARY, /* the rows and columns meant for a summary */
};

/* It breaks over pages.  If it is too wide even in a smaller font, it is set in several parts, each
   with the first column.  */
void latex_table(FILE *stream, const struct table *table, enum table_part part);

/* How much of a table with ROWS rows must fit on the page where it starts, in points.  */
double latex_table_start_height(size_t rows);
