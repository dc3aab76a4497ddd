/* A timeline in the Trace Event format, and its parts.  Its times are nanoseconds from the trace's
   first event.  Everything in it has a weight, a duration, and is left out if that is below the
   minimum.  The same code first measures the timeline, if its size is limited, then writes it.  */
#pragma once

#include "otfdump/survey.h"
#include "otfdump/timeline/limits.h"

enum item {
    ITEM_CALL,
    ITEM_MESSAGE,
    ITEM_SAMPLE,
    ITEM_KINDS
};

struct timeline {
    const struct definitions *definitions;
    const struct scan_result *scan;
    uint64_t minimum;
    uint64_t items[ITEM_KINDS], left_out[ITEM_KINDS];

    struct buffer text;
    bool has_events;
    struct sizes *sizes; /* while measuring; else NULL */
    struct sink *sink;
    GError *error; /* of the first write that failed */
};

uint64_t timeline_time(const struct timeline *timeline, uint64_t ticks);

/* Counts an item, and says whether it is to be written.  */
bool timeline_admits(struct timeline *timeline, enum item item, uint64_t weight);

/* Starts an event of PROCESS, or of none, up to its time.  HEAD has its first members.  */
void timeline_begin(struct timeline *timeline, const char *head, uint32_t process, uint64_t time);

/* These add LEAD as it is, and a value.  */
void timeline_put_number(struct timeline *timeline, const char *lead, uint64_t number);
void timeline_put_text(struct timeline *timeline, const char *lead, const char *text);

/* Ends an item of WEIGHT, which is all the text since the last.  */
void timeline_commit(struct timeline *timeline, uint64_t weight);
void timeline_flush(struct timeline *timeline);

/* Calls and counters.  This reads the trace again.  */
bool tracks_write(struct timeline *timeline, const struct survey *survey, GError **error);

/* Scans TRACE into RESULT, and fills ENDS with its messages.  Clear both after a failure too.  */
bool messages_read(struct trace *trace, const struct scan_options *options,
                   struct scan_result *result, struct collection *ends, GError **error);
void messages_write(struct timeline *timeline, const struct collection *ends);

/* MARKERS are struct listed_marker.  */
void markers_write(struct timeline *timeline, const GArray *markers);
