/* Places from which a later scan can start, kept in memory by the first.  See struct rescan.  */
#pragma once

#include "trace/trace.h"

struct checkpoints;

/* They are as dense as MOST_BYTES allows, down to one for each batch.  */
struct checkpoints *checkpoints_new(size_t most_bytes);
void checkpoints_free(struct checkpoints *checkpoints);

/* The rest is private to the scan.  Each stream may be used by a thread of its own.  */

struct open_call {
    uint32_t process;
    uint32_t function; /* NO_INDEX only says that the process has had events */
};

struct past_operation {
    uint32_t process;
    struct operation operation;
};

struct checkpoint {
    struct cursor_position *position;
    uint64_t earliest;  /* nothing before it reaches into an interval that starts then or later */
    GArray *calls;      /* struct open_call, by process, each from the outermost */
    GArray *operations; /* struct past_operation: see metric/history.h */
};

/* Forgets all, and shares the memory among the streams of TRACE by their sizes.  */
void checkpoints_reset(struct checkpoints *checkpoints, const struct trace *trace);

/* How many batches of STREAM should lie between two checkpoints.  It grows as they are added.  */
uint64_t checkpoints_spacing(const struct checkpoints *checkpoints, uint32_t stream);

/* Takes over the members of CHECKPOINT, which follows all others of its stream.  */
void checkpoints_add(struct checkpoints *checkpoints, struct checkpoint checkpoint);

/* The last of STREAM that serves an interval that starts at TIME, or NULL.  */
const struct checkpoint *checkpoints_find(const struct checkpoints *checkpoints, uint32_t stream,
                                          uint64_t time);
