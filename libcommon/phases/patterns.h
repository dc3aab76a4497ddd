/* What sets some iterations of a loop apart.  Private to phases/.  */
#pragma once

#include "phases/measure.h"

/* Sets the median and the unusual iterations of LOOP, whose iterations have their times.  They are
   the SEGMENTS from FIRST_SEGMENT on.  */
void patterns_find_unusual(struct phase *loop, uint32_t first_segment,
                           const struct process_table *segments);

/* Then sets the recurrences and the trend.  LOOP has that INDEX among the loops of TABLES.  */
void patterns_find(struct phase *loop, uint32_t index, const struct process_table *tables);
