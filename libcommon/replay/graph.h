/* The dependencies as the replay walks them: for each process, a list of nodes in the order of
   time.  Private to replay/.  */
#pragma once

#include "replay/replay.h"

enum node_kind {
    NODE_ARRIVAL, /* at a meeting, at "until" */
    NODE_CUT,     /* the next segment begins: work is balanced within each */
    /* From here on, the process does no work from "time" to "until".  */
    NODE_BEGIN,
    NODE_END,
    NODE_PAUSE, /* it may have waited, but for whom is not known: this keeps its length */
    NODE_WAIT,  /* for a meeting; plus the enum wait_pattern */
};

enum {
    OVERSHOOT_BITS = 27,
    MEETING_MASK = INT32_MAX
};

struct node {
    uint64_t time, until;
    uint32_t meeting : 31;
    uint32_t arrives : 1; /* it waits for a meeting at which it arrives itself, at "time" */
    /* By how much the meeting was complete only after the call had returned, if clocks are off.  */
    uint32_t overshoot : OVERSHOOT_BITS;
    uint32_t kind : 32 - OVERSHOOT_BITS;
};

G_STATIC_ASSERT(NODE_WAIT + WAIT_IDLE < 1 << (32 - OVERSHOOT_BITS));

/* Some processes arrive, and others wait until all of those have.  */
struct meeting {
    uint32_t arrivals, waiters; /* still to come */
    uint32_t slot;              /* of the walk; NO_INDEX at first */
};

/* The time of a target between a node and the one before it.  */
struct work {
    uint32_t node, target;
    float ticks;
};

struct graph {
    uint32_t process_count;
    size_t segment_count;
    struct vector *nodes; /* struct node, by process; the last is NODE_END */
    struct vector *work;  /* struct work, by process; ascending by node */
    struct vector meetings;
};

/* Sets the nodes, the meetings and the count of segments.  */
void graph_build(struct graph *graph, const struct replay *replay);

/* Sets the work.  All ranks call it; only the root has a graph before and after.  */
bool graph_measure(struct graph *graph, const struct replay *replay, struct trace *trace,
                   const struct scan_options *options, GError **error);

/* When the work that ends at NODE, which is not the first, begins.  */
static inline uint64_t graph_work_begin(const struct node *node)
{
    return node[-1].kind >= NODE_BEGIN ? node[-1].until : node[-1].time;
}
