/* An OTF2 archive as a trace.  Each location is a stream with one process, whose native_id is the
   location's id.  Private to trace/.  */
#pragma once

#include "trace/format.h"
#include "trace/otf2/lookup.h"
#include "trace/otf2/properties.h"

struct otf2_trace {
    struct trace common;
    struct otf2_anchor anchor;
    struct shrinking shrinking;
    struct catalog catalog;
    struct lookup lookup;
    const struct lowering
        *lowerings[2][ROW_COUNT]; /* by reading->calls_only; NULL: it is skipped */
};

void otf2_list_lowerings(struct otf2_trace *trace);
