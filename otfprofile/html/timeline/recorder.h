/* What a scan keeps of each process for the timeline: its time bins, its longest calls and its
   counters.  The first tables are those of bins.h.  */
#pragma once

#include "otfprofile/html/timeline/bins.h"
#include "otfprofile/html/timeline/call-list.h"
#include "otfprofile/html/timeline/curves.h"

struct recorder_settings {
    /* The limits of all processes together.  Each gets its share of the bytes of TRACE.  */
    const struct trace *trace;
    uint64_t bytes;
    size_t edges, later_edges; /* as in struct call_lister */
    size_t bins, steps;

    /* To read a window again, these take their place.  */
    struct call_lister lister;
    struct bin_settings window;
};

extern const struct collector timeline_collector;

/* They point into RECORDING.  */
struct call_list recorded_calls(const struct collection *recording, uint32_t process);
struct rows recorded_curves(const struct collection *recording, uint32_t process);
