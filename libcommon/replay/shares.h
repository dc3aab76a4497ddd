/* How the time of each target is shared among the processes, segment by segment.  Private to
   replay/.  */
#pragma once

#include "replay/graph.h"

/* One target in one segment.  */
struct share {
    double ticks; /* of all processes */
    float most;
    uint32_t busiest, present;
    /* A process that gets work of the target and had none does it when the busiest did.  */
    uint32_t first_piece, piece_count;
};

struct piece {
    uint64_t time;
    double done; /* the part of the segment's work, with this piece */
};

struct sharing {
    bool is_serial;
    uint32_t takers;
    bool *takes;          /* by process: it gets the mean */
    struct vector shares; /* struct share, by segment; empty unless a scenario balances it */
    struct vector pieces; /* struct piece */
};

/* Sets a struct sharing for each target, and the places of REPLAY.  */
void sharings_find(struct sharing *sharings, const struct graph *graph, struct replay *replay);
void sharings_clear(struct sharing *sharings, unsigned count);

/* Goes through the segments of one process.  */
struct segment_scan {
    const struct node *nodes;
    uint32_t node; /* the last before the next segment */
    const struct work *work, *end;
};

/* Adds up the work of the next segment in TICKS, by target.  Returns the bits of the targets that
 * it has set.  */
static inline uint64_t segment_work(struct segment_scan *scan, double *ticks)
{
    uint64_t found = 0;
    uint32_t node = scan->node + 1;
    const struct work *work = scan->work;
    while (scan->nodes[node].kind != NODE_CUT && scan->nodes[node].kind != NODE_END)
        node++;
    for (; work != scan->end && work->node <= node; work++) {
        uint64_t bit = UINT64_C(1) << work->target;
        ticks[work->target] = (found & bit ? ticks[work->target] : 0) + work->ticks;
        found |= bit;
    }
    scan->node = node;
    scan->work = work;
    return found;
}
