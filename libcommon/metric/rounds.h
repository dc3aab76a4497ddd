/* A scan reads in rounds where the collectors of one kind of process need to know of another: first
   the devices, then the ranks, then their further threads.  Private to the scan.  */
#pragma once

#include "metric/collector.h"
#include "trace/trace.h"

enum round {
    ROUND_DEVICES,
    ROUND_RANKS, /* and any stream that mixes kinds */
    ROUND_THREADS,
    ROUND_COUNT
};

/* Those of STREAMS, which are indexes, that are read in ROUND.  What would be in a round that is
   not WANTED is read with the ranks.  Unref the array.  */
GArray *round_streams(const struct trace *trace, const GArray *streams, enum round round,
                      const bool wanted[ROUND_COUNT]);

/* Moves each process's rows in TABLE to its rank, and gives all RANKS of the job a copy.  */
void round_hand_over(struct ranks *ranks, const struct definitions *definitions,
                     struct process_table *table);
