/* The batches of one stream, up to the end of an interval.  If a thread is free, they are read
   there, ahead of the walker.  Private to the scan.  */
#pragma once

#include <stdatomic.h>

#include "metric/checkpoints.h"
#include "util/progress.h"

/* What the streams of a scan share.  */
struct batch_plan {
    const struct trace *trace;
    const bool *selected; /* by process */
    /* Reading stops once nothing earlier can follow.  UINT64_MAX reads all.  */
    uint64_t until;
    bool is_rescan;
    struct checkpoints *checkpoints; /* they say which batches come with a position; or NULL */
    struct progress *progress;       /* may be NULL */
    /* The threads that may run, less the streams that are unfinished and the threads that help
       them.  */
    atomic_int free_threads;
};

struct read_batch {
    struct batch batch;
    struct cursor_position *position; /* after the batch, or NULL; the caller may steal it */
    bool ids_missing;                 /* the batch is not to be used: see trace/trace.h */
    bool is_last;
    bool stops_early; /* it is the last, though the stream goes on */
    GError *error;
};

struct batches;

/* START may be NULL.  READING belongs to the batches, and perhaps to another thread, until they
   are closed.  */
struct batches *batches_open(struct batch_plan *plan, uint32_t stream,
                             const struct cursor_position *start, struct reading *reading);
void batches_close(struct batches *batches);

/* The next, which lasts until the call after this.  The last may have no events.  NULL after a
   failure.  */
struct read_batch *batches_next(struct batches *batches, GError **error);
