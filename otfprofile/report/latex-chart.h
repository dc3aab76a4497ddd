/* A table's chart, in LaTeX.  */
#pragma once

#include <stdio.h>

#include "view/table.h"

/* Whether TABLE has a chart with anything in it.  */
bool latex_has_chart(const struct table *table);

/* About how much of a page the chart's first picture takes, in points.  */
double latex_chart_height(const struct table *table);

void latex_chart(FILE *stream, const struct table *table);
