/* One pass over a trace: workers take the streams, largest first, and feed each process's events
   to collectors.  No result depends on the number of workers.  */
#pragma once

#include "metric/collector.h"
#include "metric/interval.h"
#include "trace/trace.h"
#include "util/idlist.h"
#include "util/progress.h"
#include "util/ranks.h"

enum {
    SCAN_DEFAULT_FILES = 50
};

/* Limits.  */
enum {
    SCAN_DEEPEST_STACK = 1000000,
    SCAN_MOST_PATHS = 16000000
};

struct checkpoints;

/* Asked after each batch, from any worker.  Returning false fails the scan.  */
struct scan_watch {
    bool (*goes_on)(void *data, GError **error);
    void *data;
};

/* A scan of a trace that has been scanned before, of no other processes and times.  It leaves the
   trace as it is, so several may run at once, and fails if the files have changed.  */
struct rescan {
    const struct checkpoints *checkpoints; /* from the first scan; may be NULL */
    uint64_t origin;                       /* likewise */
    struct tick_range range;               /* in place of the options' interval */
    const struct scan_watch *watch;        /* may be NULL */
};

struct scan_options {
    unsigned jobs, max_files;
    size_t buffer_size;
    const struct idlist *processes; /* NULL: all */
    struct interval interval;
    bool in_order; /* one worker takes the streams in order of id, as for writing them out */
    bool read_all; /* also after the interval's end, to find any damage there */
    struct progress *progress; /* may be NULL */
    /* May be NULL.  All ranks scan together, and each gets the rows of the processes that it
       read; the root gets all rows and all diagnostics.  */
    struct ranks *ranks;
    /* For a second scan that looks at nothing but calls: the rest may be skipped, which is faster.
       The result gets no calls, since the first scan has them.  */
    bool calls_only;
    struct checkpoints *checkpoints; /* to be filled, unless this is a rescan; may be NULL */
    const struct rescan *rescan;     /* may be NULL */
};

/* The time of one call path on one process.  In ticks, as all times are.  */
struct call_row {
    uint32_t parent; /* an earlier row, or NO_INDEX */
    uint32_t function;
    uint32_t path; /* in the profile's paths */
    /* Of a thread's outermost call: one more than the row of its rank that forked it; else 0.  Its
       path then goes on from that row's.  */
    uint32_t anchor;
    uint64_t calls, inclusive, exclusive; /* kernels that overlap each have their whole time */
};

/* A process's life within the interval.  It has one such row if it has events there.  */
struct lifetime {
    uint64_t first, last; /* time stamps */
    uint64_t events;
    /* From the end of MPI_Init to the start of MPI_Finalize; without those, first and last.  */
    uint64_t work_begin, work_end;
    /* How that span divides among the roles.  Time outside any call is ROLE_WORK.  */
    uint64_t role_ticks[ROLE_COUNT];
};

struct scan_result {
    struct process_table calls;     /* struct call_row */
    struct process_table lifetimes; /* struct lifetime */
    bool *selected;    /* by process: it was asked for, and the trace has a stream for it */
    unsigned *readers; /* by process: the rank that read it, the same in every scan */
    uint64_t origin;   /* the first event of any stream; UINT64_MAX if none has any */
    struct tick_range range;
    bool stopped_early;              /* at the end of that range, so later damage was not seen */
    struct diagnostics *diagnostics; /* the trace's own included */
};

/* All processes and all time, on the CPUs that we may use.  */
struct scan_options scan_default_options(void);

/* Fills RESULT and the tables of the COLLECTIONS; clear them after a failure too.  This may replace
   trace->definitions, but a second scan with the same options will not.  */
bool scan_events(struct trace *trace, const struct scan_options *options,
                 struct collection *collections, size_t collection_count,
                 struct scan_result *result, GError **error);

void scan_result_clear(struct scan_result *result);
