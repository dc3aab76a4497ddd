/* The calls of a trace that otfshrink cut to a sample of the run: each window's time counts as
   often as its weight says.  */
#pragma once

#include "metric/collector.h"
#include "trace/cut/cut.h"

/* One for each of the process's calls, in their order, and a last for the time outside any call.
   That has only exclusive ticks.  */
struct weighted_row {
    uint64_t calls, inclusive, exclusive;
};

/* The time between the windows of CUT is no work.  Moves it to start-up in the LIFETIMES, since
   shares and efficiencies leave that out.  */
void weighted_exclude_gaps(const struct cut *cut, struct process_table *lifetimes);

/* Its settings are a struct cut.  */
extern const struct collector weighted_collector;
