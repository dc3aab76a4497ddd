/* The cursor over a location's events, as the callbacks for the records see it.

   A callback starts with cursor_arrive, adds what the record means, and returns cursor_status.  */
#pragma once

#include "trace/otf2/otf2.h"
#include "trace/pending.h"

/* What every callback takes first.  libotf2 decides that, and most go unused.  */
#define RECORD_PARAMETERS                                                                          \
    OTF2_LocationRef location G_GNUC_UNUSED, OTF2_TimeStamp time, uint64_t position, void *data,   \
        OTF2_AttributeList *attributes G_GNUC_UNUSED

/* Time that belongs to the tracer, and is shown as a call of a function of its own.  */
struct pause {
    uint64_t until;
    bool active, counted;
};

/* A blocking collective that has begun.  */
struct begun {
    uint64_t time;
    bool active;
};

struct frame {
    uint32_t node;
    bool entered; /* else a sample showed that it was open */
};

struct otf2_cursor {
    struct cursor common;
    struct batch *batch;
    /* A record from at.time up to, but not including, this time needs no special care.  */
    uint64_t calm_until;
    struct position at;
    struct idmap function_of_region; /* a view of the lookup's */

    const struct otf2_trace *trace;
    const struct lookup *lookup;
    struct reading *reading;
    uint32_t stream;
    struct otf2_archive archive;
    struct otf2_events events;
    uint64_t bytes_told;
    bool finished;

    bool has_time, behind;
    bool probing; /* it only looks for the first valid time */
    struct pause off, flush;
    GArray *overflow; /* what did not fit into the batch, all of one record */
    guint overflow_taken;
    struct idmap missing;

    GArray *frames; /* the calling context, outermost first */
    GArray *path;   /* scratch: nodes, innermost first */
    struct begun begun[COLLECTIVE_FAMILY_COUNT];
    struct idmap remote_sides; /* by inter-communicator: 0 for the first, 1 for the second */
    struct pending pending;
};

enum pending_family {
    PENDING_COLLECTIVE,
    PENDING_IO
};

void cursor_advance(struct otf2_cursor *cursor, uint64_t time);

static inline bool cursor_is_calm(const struct otf2_cursor *cursor, uint64_t time)
{
    return time >= cursor->at.time && time < cursor->calm_until;
}

/* Moves the cursor DATA to a record.  From then on its time is cursor->at.time.  */
static inline struct otf2_cursor *cursor_arrive(void *data, uint64_t time, uint64_t position)
{
    struct otf2_cursor *cursor = data;
    cursor->at.line = position;
    if (G_LIKELY(cursor_is_calm(cursor, time)))
        cursor->at.time = time;
    else
        cursor_advance(cursor, time);
    return cursor;
}

/* Stops libotf2 when the batch is full, so a callback always starts with room for one event.  */
static inline OTF2_CallbackCode cursor_status(const struct otf2_cursor *cursor)
{
    return cursor->batch->event_count < BATCH_EVENTS ? OTF2_CALLBACK_SUCCESS
                                                     : OTF2_CALLBACK_INTERRUPT;
}

/* These take any number of events for one record, and return cursor_status.  */
OTF2_CallbackCode cursor_add(struct otf2_cursor *cursor, enum event_kind kind, uint32_t ref);
OTF2_CallbackCode cursor_add_sample(struct otf2_cursor *cursor, struct sample sample);
OTF2_CallbackCode cursor_add_operation(struct otf2_cursor *cursor,
                                       const struct operation *operation);

static inline OTF2_CallbackCode cursor_add_other(struct otf2_cursor *cursor)
{
    return cursor_add(cursor, EVENT_OTHER, NO_INDEX);
}

/* Asks for a placeholder for ID.  Returns NO_INDEX, to use meanwhile.  */
uint32_t cursor_missing(struct otf2_cursor *cursor, enum entry_kind kind, uint32_t id);

/* The present record, and the whole trace, for diagnostics.  */
struct place cursor_place(const struct otf2_cursor *cursor);
struct place cursor_trace_place(const struct otf2_cursor *cursor);
#define cursor_warn(cursor, ...)                                                                   \
    diagnostics_add((cursor)->reading->diagnostics, SEVERITY_WARNING, cursor_place(cursor),        \
                    __VA_ARGS__)

/* The first valid time stamp of the cursor's location, or 0.  */
uint64_t cursor_probe_time(const struct otf2_cursor *cursor);

/* Each group of records sets its callbacks, over those that only count.  */
void records_set_counting(OTF2_EvtReaderCallbacks *callbacks);
void records_set_clock(OTF2_EvtReaderCallbacks *callbacks);
void records_set_calls(OTF2_EvtReaderCallbacks *callbacks);
void records_set_communication(OTF2_EvtReaderCallbacks *callbacks);
void records_set_io(OTF2_EvtReaderCallbacks *callbacks);
void records_set_metrics(OTF2_EvtReaderCallbacks *callbacks);

/* What the end of the stream means to them, in this order.  */
void records_finish_clock(struct otf2_cursor *cursor);
void records_finish_calls(struct otf2_cursor *cursor);
void records_finish_communication(struct otf2_cursor *cursor);

/* A call shows that measurement is on, whatever was said.  */
void records_resume_measurement(struct otf2_cursor *cursor);
