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

/* Adds up in TICKS, by target, the work from WORK up to END that is in the segment which holds
   NODE.  Returns the bits of the targets that it has added to, and sets *LAST to the segment's last
   node.  */
uint64_t segment_work(const struct node *nodes, uint32_t node, const struct work *work,
                      const struct work *end, double *ticks, uint32_t *last);
