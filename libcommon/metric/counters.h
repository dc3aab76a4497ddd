/* What each process's counters did, overall and within calls.  */
#pragma once

#include "metric/collector.h"

/* One counter on one process.  Rows ascend by counter.  */
struct counter_row {
    uint32_t counter;
    bool is_level;  /* it claims to accumulate, but keeps going down */
    uint64_t falls; /* the steps down of an unsigned counter that claims to accumulate */
    uint64_t samples;
    uint64_t ticks; /* from the first sample to the last */
    double growth;  /* of an accumulating counter, over that time */
    /* Of the samples.  The mean is over time, unless samples speak only of their instant.  */
    double minimum, mean, maximum, last;
};

/* The growth of an accumulating counter in the measured calls of one row: those with a sample at
   both their time stamps.  The exclusive figures leave out the measured calls within them.
   Rows ascend by row, then counter.  */
struct counted_row {
    uint32_t row, counter;
    uint64_t inclusive_ticks, exclusive_ticks;
    double inclusive, exclusive;
};

enum counter_table {
    TABLE_COUNTERS,
    TABLE_COUNTED
};

extern const struct collector counter_collector;

struct trace;

/* Makes a level of each counter of TRACE that is one on any process, and takes its growth out of
   the collector's TABLES.  Warns of the other counters that go down.  If the samples are only a
   PART of the run's, those may be levels too, and get a note instead.  */
void counters_settle(struct trace *trace, struct process_table *tables, bool part,
                     struct diagnostics *diagnostics);
