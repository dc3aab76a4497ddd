/* Places worker threads under the call path that forked them.

   A rank's first thread is read before its workers, and lists when the caller of each parallel
   region changes.  A worker then keeps its time in one region apart by those callers.  */
#pragma once

#include "metric/collector.h"

/* From TIME on, the parallel region FUNCTION is forked by ANCHOR: see struct call_row.  */
struct fork_change {
    uint64_t time;
    uint32_t function, anchor;
};

/* Fills a table of struct fork_change, ascending by time, for the ranks.  */
extern const struct collector fork_collector;

/* Whether there are threads, and parallel regions for them to run.  */
bool forks_are_possible(const struct definitions *definitions);

/* Completes the anchors in CALLS, a table of struct call_row: threads that were created one by one
   get theirs, and a worker loses any that would give two of its rows one path.  */
void forks_settle(const struct definitions *definitions, struct process_table *calls);
