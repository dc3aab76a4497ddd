/* A stretch of a run, "A:B", from its first event, in seconds unless a unit follows.  A is inside
   and B is not, so intervals that touch add up to the whole.  */
#pragma once

#include "util/number.h"

/* All zero is the whole run.  */
struct interval {
    bool has_from, has_to;
    double from, to;
};

/* The same in ticks, as the trace's clock shows them.  */
struct tick_range {
    uint64_t from, to;
};

bool interval_parse(const char *text, struct interval *interval, GError **error);

/* Rounds to the nearest tick.  Without an end, "to" is UINT64_MAX.  */
struct tick_range interval_ticks(const struct interval *interval, uint64_t origin,
                                 uint64_t ticks_per_second);
