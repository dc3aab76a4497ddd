/* How the work of one process varies from iteration to iteration.  Private to phases/.  */
#pragma once

#include "phases/measure.h"

/* A function's time in the current iteration.  */
struct work {
    uint32_t function;
    uint64_t ticks;
};

/* The same for a past one.  Small ones are left out.  */
struct work_cell {
    uint32_t work, iteration;
    float ticks;
};

/* Sets the excess of the COUNT ITERATIONS of a loop from its CELLS, and returns its trend.  */
struct trend_row variation_of_loop(const GArray *cells, const struct work *works,
                                   uint32_t work_count, struct segment_row *iterations,
                                   uint32_t count);
