/* The numbers of a table, in LaTeX.  */
#pragma once

#include <stdio.h>

#include "view/table.h"

/* It breaks over pages.  If it is too wide even in a smaller font, it is set in several parts, each
   with the first column.  With SUMMARY, it has only the rows and columns meant for a summary.  */
void latex_table(FILE *stream, const struct table *table, bool summary);
