/* The correction of each process's clock: an offset that is linear from one knot to the next, and
   constant before the first and after the last.  */
#pragma once

#include "util/number.h"

struct clock_knot {
    uint64_t time; /* as recorded */
    int64_t offset;
};

/* Threads and devices have the knots of their rank.  */
struct clock_range {
    uint32_t first, count;
};

/* All zero corrects nothing.  */
struct clocks {
    struct clock_range *of; /* by process */
    struct clock_knot *knots;
    uint32_t process_count, knot_count;
};

static inline bool clocks_are_corrected(const struct clocks *clocks)
{
    return clocks->knot_count != 0;
}

/* The offset at TIME, by COUNT KNOTS that ascend.  */
int64_t clock_offset(const struct clock_knot *knots, size_t count, uint64_t time);

/* Never decreases as TIME grows.  */
static inline uint64_t clocks_correct(const struct clocks *clocks, uint32_t process, uint64_t time)
{
    if (G_LIKELY(!clocks->knot_count))
        return time;
    struct clock_range range = clocks->of[process];
    int128 corrected = (int128)time + clock_offset(clocks->knots + range.first, range.count, time);
    return (uint64_t)CLAMP(corrected, 0, UINT64_MAX);
}

/* The inverse: the first recorded time that is corrected to TIME or later.  */
uint64_t clocks_recorded(const struct clocks *clocks, uint32_t process, uint64_t time);

void clocks_clear(struct clocks *clocks);
