/* One pass over one stream of a trace that is being cut: the survey, or the one that drafts.  Both
   follow the calls and the windows alike.  */
#pragma once

#include "trace/cut/operations.h"
#include "util/progress.h"

struct pass {
    const struct trace *trace;
    const struct stored_format *format;
    const struct cut *cut; /* its windows do not touch */
    const bool *kept;      /* by process */
    const bool *ignored;   /* by function; may be NULL */
    const bool *startup;   /* by function */
    bool renames_calls;    /* the tracer is known for it */
    struct reading *reading;
    struct progress *progress;

    struct spool *draft;    /* NULL in the survey */
    struct threshold floor; /* no threshold that is tried will keep more */
    /* The numbers of the samples that are a counter's last in a window, ascending, as uint64_t.
       The survey adds them.  May be NULL.  */
    GArray *last_samples;

    /* The pass adds to both, for what lies in the windows.  */
    struct histogram *histogram;
    uint64_t *exclusive; /* ticks, by function, without start-up */
    uint64_t *records;   /* and to this for all that it reads */
};

static inline bool pass_ignores(const struct pass *pass, uint32_t function)
{
    return pass->ignored && function != NO_INDEX && pass->ignored[function];
}

static inline bool pass_starts_up(const struct pass *pass, uint32_t function)
{
    return function != NO_INDEX && pass->startup[function];
}

/* Clears OPERATIONS.  */
bool pass_run(const struct pass *pass, uint32_t stream, struct operations operations,
              GError **error);
