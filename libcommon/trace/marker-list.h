/* The markers that a trace of any format has.  */
#pragma once

#include "trace/records.h"

struct listed_marker {
    uint64_t time, duration; /* in ticks */
    uint32_t process_id;
    bool has_process;
    char *name, *text; /* of its type, and its own; either may be NULL */
};

/* The struct listed_marker of TRACE, in the order of its files; unref the array.  NULL after a
   failure.  Call it before any scan of trace->trace, which may replace the definitions.  */
GArray *marker_list_read(const struct record_trace *trace, struct diagnostics *diagnostics,
                         GError **error);
