/* The calls whose place in the source was recorded.  */
#pragma once

#include "metric/collector.h"

/* The calls of one row that were made from one line.  Rows ascend by row, then line.  */
struct site_row {
    uint32_t row, source_line;
    uint64_t calls, inclusive, exclusive;
    /* The part of "inclusive" that is not within a call of the same function from the same line. */
    uint64_t outermost;
};

extern const struct collector site_collector;
