/* The scan of one stream: feeds its batches to the walkers of its processes.  Private to the scan.
 */
#pragma once

#include "metric/batches.h"
#include "metric/walker.h"

/* What the streams of a scan share.  */
struct stream_scan {
    const struct scan_options *options;
    struct walk walk;
    struct batch_plan plan;
    const struct checkpoints *starts; /* may be NULL */
    struct walker **walkers;          /* by process */
    atomic_bool ids_missing;          /* then the scan only looks for more of them */
    atomic_bool stopped_early;        /* in any stream */
};

/* What one thread finds, in all the streams that it takes.  */
struct scan_worker {
    struct reading reading;
    struct diagnostics *diagnostics; /* of the walkers, since another thread may do the reading */
    uint64_t earliest;               /* event */
    uint32_t failed;                 /* the stream that gave it an error, or NO_INDEX */
};

bool stream_scan_run(struct stream_scan *scan, uint32_t stream, struct scan_worker *worker,
                     GError **error);
