/* Making a smaller trace out of some of a trace's processes, without reading their events.  */
#pragma once

#include "trace/trace.h"
#include "util/outputs.h"

enum fate {
    FATE_KEPT,
    FATE_DROPPED, /* loses its records, but stays defined */
    FATE_REMOVED, /* loses its definition too, where the format allows that */
};

/* Both arrays have an element for each process, those that an earlier shrinking dropped included.
 */
struct shrink_plan {
    enum fate *fates;
    uint32_t *representatives; /* a kept process for a dropped one, or NO_INDEX */
};

/* The failures that callers tell apart.  Any other is a file that cannot be read or written.  */
#define SHRINK_ERROR (shrink_error_quark())
enum shrink_error {
    SHRINK_ERROR_NAME,        /* the output is named like a trace of another format */
    SHRINK_ERROR_DIRECTORY,   /* the output's directory is missing */
    SHRINK_ERROR_INPUT,       /* the output would replace a file of the input */
    SHRINK_ERROR_DEFINITIONS, /* they cannot be carried over */
};

GQuark shrink_error_quark(void);

/* Prepares the trace NAME in OUTPUTS, for the caller to commit.  Its streams are relative links to
   those of TRACE or, with COPY, copies.  NAME may end in the format's suffix; if it is NULL or ends
   in a slash, the trace is called "out", in TRACE's directory or in that one.  */
bool trace_shrink(const struct trace *trace, const struct shrink_plan *plan, const char *name,
                  bool copy, struct outputs *outputs, GError **error);

/* The master or anchor file that it makes for NAME, or NULL if it refuses the name.  */
char *trace_shrunk_path(const struct trace *trace, const char *name);
