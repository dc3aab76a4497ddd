/* How a later run differs from the reference, and why, in a few sentences.  */
#pragma once

#include "otfdisplay/compare/run.h"

struct change {
    const struct runs *runs;
    const struct run_stats *before, *after;
    double noise; /* seconds of run time */
};

/* How a function's time per core has changed.  The three parts add up to it.  */
struct function_change {
    double seconds;
    double by_calls, by_length, by_waiting;
};

struct function_change change_of_function(const struct change *change, uint32_t function);

/* By how much further the busiest process is above the mean, and whether that has changed more
   than the mean has.  */
double change_of_imbalance(const struct change *change, uint32_t function);
bool change_is_of_balance(const struct change *change, uint32_t function);

/* Whether the time of FUNCTION may hold waiting that is not known.  */
bool change_hides_waiting(const struct change *change, uint32_t function);

void verdict_write(const struct change *change, struct section *section);
