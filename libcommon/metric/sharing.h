/* How the ranks of a job divide a trace, and bring their results together.  */
#pragma once

#include "metric/collector.h"
#include "trace/trace.h"
#include "util/ranks.h"

/* Deals STREAMS, indexes from the largest down, so that all ranks get about as many bytes.
   Leaves those of this rank in STREAMS, and sets READERS, by process, to its rank.  */
void share_streams(const struct ranks *ranks, const struct trace *trace, GArray *streams,
                   unsigned *readers);

/* Gives the root a copy of the rows that the others have.  Each process has rows on one rank.
 */
void share_table(struct ranks *ranks, struct process_table *table);

/* Moves the others' diagnostics to the root.  */
void share_diagnostics(struct ranks *ranks, struct diagnostics **diagnostics);

/* Gives every rank the elements of all, in the order of the ranks.  */
void share_array(struct ranks *ranks, GArray *array);
