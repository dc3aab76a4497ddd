/* Making a smaller trace out of some of a trace's processes, and some of their events.  */
#pragma once

#include "trace/cut/cut.h"
#include "trace/trace.h"
#include "util/progress.h"

enum process_action {
    PROCESS_KEPT,
    PROCESS_DROPPED, /* loses its records, but stays defined */
    PROCESS_REMOVED, /* loses its definition too, where the format allows that */
};

/* Both arrays have an element for each process, those that an earlier shrinking dropped included.
 */
struct shrink_plan {
    enum process_action *actions;
    uint32_t *representatives; /* a kept process for a dropped one, or NO_INDEX */
};

/* The failures that callers tell apart.  Any other is a file that cannot be read or written.  */
#define SHRINK_ERROR (shrink_error_quark())
enum shrink_error {
    SHRINK_ERROR_NAME,        /* the output is named like a trace of another format */
    SHRINK_ERROR_TIME,        /* intervals overlap */
    SHRINK_ERROR_DIRECTORY,   /* the output's directory is missing */
    SHRINK_ERROR_INPUT,       /* the output would replace a file of the input */
    SHRINK_ERROR_DEFINITIONS, /* they cannot be carried over */
};

GQuark shrink_error_quark(void);

/* Which events stay.  */
struct cut_request {
    const struct cut *cut;
    const bool *ignored; /* by function: a pattern of the cut matches it; may be NULL */
    uint64_t max_size;   /* of all files of the result, in bytes; 0 for any */
    unsigned jobs;
    struct progress *progress;       /* may be NULL */
    struct diagnostics *diagnostics; /* gets what is found on the way */
};

struct shrink_request {
    /* It may end in the format's suffix.  If it is NULL or ends in a slash, the trace is called
       "out", in the input's directory or in that one.  */
    const char *name;
    /* With NULL, the streams are relative links to those of the input or, with COPY, copies.  */
    const struct cut_request *cutting;
    bool copy;
};

/* Of a trace that was cut.  */
struct shrink_result {
    uint64_t input_size, size; /* of all files */
    uint64_t min_duration;     /* in ticks */
    bool thins_operations;     /* as in struct cut */
    /* The sum of the changes of the functions' exclusive times, over the sum of those times; of the
       kept processes, in the kept time, without start-up.  */
    double error;
};

/* Makes the whole trace, or nothing.  Call it before any other thread starts.  */
bool trace_shrink(const struct trace *trace, const struct shrink_plan *plan,
                  const struct shrink_request *request, struct shrink_result *result,
                  GError **error);

/* The master or anchor file that it makes for NAME, or NULL if it refuses the name.  */
char *trace_shrunk_path(const struct trace *trace, const char *name);
