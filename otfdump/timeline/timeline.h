/* A timeline in the Trace Event format, and its parts.  Its times are nanoseconds from the trace's
   first event, on corrected clocks.  Everything in it has a weight, a duration, and is left out if
   that is below the minimum.  The same code first measures the timeline, if its size is limited,
   then writes it.  */
#pragma once

#include "otfdump/message-ends.h"
#include "otfdump/timeline/limits.h"

enum item {
    ITEM_CALL,
    ITEM_MESSAGE,
    ITEM_SAMPLE,
    ITEM_KINDS
};

struct timeline {
    struct dump *dump;
    const struct definitions *definitions;
    struct message_ends messages;
    GArray *markers; /* struct listed_marker */
    uint64_t origin; /* corrected */
    uint64_t minimum;
    struct label *labels; /* by function, while the tracks are written */
    uint64_t items[ITEM_KINDS], left_out[ITEM_KINDS];
    uint64_t backward_messages; /* even so; they have no arrow */

    struct buffer text;
    bool has_events;
    struct sizes *sizes; /* while measuring; else NULL */
};

/* PROCESS may be NO_INDEX.  */
uint64_t timeline_time(const struct timeline *timeline, uint32_t process, uint64_t ticks);

/* Counts an item, and says whether it is to be written.  */
bool timeline_admits(struct timeline *timeline, enum item item, uint64_t weight);

/* Starts an event of PROCESS, or of none, up to its time.  HEAD has its first members.  */
void timeline_begin(struct timeline *timeline, const char *head, uint32_t process, uint64_t time);

/* Adds LEAD as it is, and TEXT as a string.  */
void timeline_put_text(struct timeline *timeline, const char *lead, const char *text);

/* Ends an item of WEIGHT, which is all the text since the last.  */
void timeline_commit(struct timeline *timeline, uint64_t weight);

/* Calls and counters.  This reads the trace again.  */
bool tracks_write(struct timeline *timeline);

void messages_write(struct timeline *timeline);
void markers_write(struct timeline *timeline);
