/* What sets some iterations of a loop apart.  Private to phases/.  */
#pragma once

#include "phases/measure.h"

/* Sets the median, the unusual iterations, the recurrences and the trend of LOOP, whose iterations
   have their times.  They are the segments from FIRST_SEGMENT on in TABLES.  */
void patterns_find(struct phase *loop, uint32_t first_segment, const struct process_table *tables);
