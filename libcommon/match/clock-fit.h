/* Fits the correction of one clock to what others, already corrected, say of it.  Private to
   match/.  */
#pragma once

#include "match/clocks.h"
#include "match/vector.h"

/* What the clock's offset should be at a recorded time.  */
struct clock_point {
    uint64_t time;
    int64_t offset;
    enum point_kind {
        POINT_ABOUT,
        POINT_AT_LEAST,
        POINT_AT_MOST
    } kind;
};

/* Replaces KNOTS with the simplest correction that breaks few of the bounds among POINTS and
   follows the others.  Its first and last lines go on to FIRST and LAST.  Sorts POINTS.  */
void clock_fit(struct vector *points, uint64_t first, uint64_t last, struct vector *knots);
