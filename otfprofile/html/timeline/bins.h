/* Time bins: how long each function group was on top of the stack, in each stretch of the run.

   A bin is a power of two wide and aligned on absolute ticks, and a process doubles its bins' width
   when they are full.  So the bins of all processes merge exactly, whoever read them.  */
#pragma once

#include "metric/profile.h"

enum {
    BIN_TABLES = 2
};

/* Consecutive bins of one series.  */
struct bin_run {
    uint64_t first;
    uint32_t series;
    uint32_t shift, count;
};

struct bin_settings {
    uint32_t capacity; /* for a process; a power of two, and at least bins_least_capacity */
    /* If this is not empty, bins of 2^shift ticks cover it exactly, and nothing else.  */
    struct tick_range window;
    unsigned shift;
};

extern const struct collector bin_collector;

uint32_t bins_least_capacity(const struct definitions *definitions);

/* The bins that all processes share.  The first and the last may reach beyond the profile.  */
struct bin_axis {
    uint64_t first; /* bin N starts at the time stamp (first + N) << shift */
    unsigned shift;
    uint32_t count;
};

struct bin_axis bin_axis_of(const struct profile *profile);

/* A series is a function group, or start-up, which comes after the last group.  */
static inline uint32_t bin_startup_series(const struct definitions *definitions)
{
    return definitions->group_count;
}

/* Adds the time of all processes to TOTALS[series].  */
void bins_total_series(const struct collection *bins, uint128 *totals);

/* The bins of PROCESS are 2 to the power of this wide.  */
unsigned bins_shift(const struct collection *bins, uint32_t process);

/* The time of one series in each bin of an axis.  */
struct binned_series {
    uint32_t series;
    uint64_t *ticks;
};

/* The struct binned_series that PROCESS has on AXIS, whose bins must be no narrower than its own.
   Unref the array.  */
GArray *bins_extract(const struct collection *bins, const struct bin_axis *axis, uint32_t process);

/* Adds the time of PROCESS to TICKS[PLACES[series] * axis->count + bin].  */
void bins_add_process(const struct collection *bins, const struct bin_axis *axis, uint32_t process,
                      const uint32_t *places, uint128 *ticks);
