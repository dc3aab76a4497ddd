/* How the work of one process varies from iteration to iteration.  Private to phases/.  */
#pragma once

#include "phases/measure.h"

/* A function's time in one iteration.  Small ones are left out.  */
struct work_cell {
    uint32_t function, iteration;
    float ticks;
};

/* Sets the excess of the COUNT ITERATIONS of a loop from its CELLS, and returns
   its trend.  */
struct trend_row variation_of_loop(const GArray *cells, struct segment_row *iterations,
                                   uint32_t count);
