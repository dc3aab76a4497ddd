/* The timeline of a run: what the first scan kept, and the means to read any window again.  Times
   are corrected time stamps, unless they are said to be recorded.  */
#pragma once

#include "metric/checkpoints.h"
#include "otfprofile/html/timeline/links.h"
#include "otfprofile/html/timeline/recorder.h"
#include "phases/phases.h"
#include "trace/marker-list.h"
#include "view/json.h"
#include "view/names.h"
#include "view/report.h"

struct timeline {
    struct trace *trace;
    const struct scan_options *scan;
    const struct profile *profile;
    const struct names *names;
    const struct collection *recording;
    const struct checkpoints *checkpoints;
    const struct clocks *clocks;
    const struct links *links;   /* NULL without --waits */
    const struct phases *phases; /* NULL without --phases */
    const GArray *markers;       /* struct listed_marker */
    bool markers_damaged;
};

/* From the first event of any row to just after the last.  */
struct tick_range timeline_span(const struct timeline *timeline);

/* The processes that have a row, each rank before its threads and devices.  Unref the array.  */
GArray *timeline_rows(const struct timeline *timeline);

/* The recorded times of PROCESS that RANGE stands for, within the profile.  */
struct tick_range timeline_recorded(const struct timeline *timeline, uint32_t process,
                                    struct tick_range range);

/* The ids of PROCESSES, an array of uint32_t.  Free the list with idlist_free.  */
struct idlist *timeline_ids(const struct timeline *timeline, const GArray *processes);

/* The options to read the recorded RANGE of PROCESSES again, on this rank alone.  They point to
   RESCAN, whose watch is set already, and to PROCESSES.  */
struct scan_options timeline_rescan(const struct timeline *timeline, const struct idlist *processes,
                                    struct tick_range range, struct rescan *rescan);

/* Fills COLLECTION from the recorded RANGE of the PROCESSES, an array of uint32_t.  WATCH may be
   NULL.  Clear the collection, after a failure too.  */
bool timeline_read(const struct timeline *timeline, const GArray *processes,
                   struct tick_range range, struct collection *collection,
                   const struct scan_watch *watch, GError **error);

/* Adds the member "rows", up to MOST_MARKERS markers, and all else that the page needs beside
   tiles.  */
void timeline_describe(struct json *json, const struct timeline *timeline, const GArray *rows,
                       guint most_markers);

/* As the page counts time: in ticks from the first event.  */
static inline double timeline_offset(const struct timeline *timeline, uint64_t time)
{
    return (double)((int128)time - timeline->profile->origin);
}
