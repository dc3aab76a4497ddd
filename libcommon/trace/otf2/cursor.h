/* The cursor over a location's events, and the lowering of records to events.  Private to trace/.
 */
#pragma once

#include "trace/otf2/decoder.h"
#include "trace/otf2/otf2.h"
#include "trace/pending.h"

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

/* What the lowering remembers of earlier records.  A position holds a copy.  */
struct lowering_state {
    /* Times from at.time up to, but not including, this one need no checks.  */
    uint64_t fast_until;
    struct pause off, flush;
    struct begun begun[COLLECTIVE_FAMILY_COUNT];
    bool has_time, behind, had_gap, finished;
};

enum {
    CACHED_REGIONS = 2048,
    CACHED_COMMUNICATORS = 16,
    TEAM_CACHE_BITS = 5
};

/* The function of a region's id as it is stored.  */
struct cached_region {
    uint32_t id, function;
};

/* The index and the ranks of a communicator's id as it is stored.  */
struct cached_communicator {
    uint32_t id, index;
    const struct rank_table *ranks; /* NULL in an empty entry */
};

/* The operation of a fork, join or team record, but for its time.  */
struct cached_team_record {
    uint64_t bytes; /* as stored, from the type on; 0 in an empty entry */
    struct operation operation;
};

struct otf2_cursor {
    struct cursor common;
    const struct otf2_trace *trace;
    const struct lookup *lookup;
    struct reading *reading;
    uint32_t rank; /* the process, or the one that it belongs to */
    struct otf2_decoder decoder;
    uint64_t bytes_told;
    bool general_only; /* tests compare the fast path with the general one */

    struct batch *batch;
    struct position at;
    struct lowering_state state;
    GArray *overflow; /* events of the last record that did not fit into the batch */
    guint overflow_taken;
    GArray *frames;      /* the calling context, outermost first */
    GArray *open_at_gap; /* regions: after a gap, the call stack before the next */
    struct pending pending;

    GArray *path;                    /* scratch: nodes of a calling context, innermost first */
    uint64_t skipped[UINT8_MAX + 1]; /* records, by type */
    struct idmap missing;
    struct idmap remote_sides; /* by inter-communicator: 0 for the first, 1 for the second */
    struct operation blank;
    struct otf2_record record; /* for the fast path */
    struct cached_region regions[CACHED_REGIONS];
    struct cached_communicator communicators[CACHED_COMMUNICATORS];
    struct cached_team_record team_records[1 << TEAM_CACHE_BITS];
};

enum pending_family {
    PENDING_COLLECTIVE,
    PENDING_IO
};

/* After lost chunks, the number of a record may be too far from that of the batch's first.  */
static inline bool cursor_is_full(const struct otf2_cursor *cursor)
{
    return cursor->batch->event_count == BATCH_EVENTS ||
           cursor->at.line - cursor->batch->first_line > UINT16_MAX - BATCH_EVENTS;
}

/* An event that waits for the next batch.  */
struct overflow {
    uint64_t time;
    enum event_kind kind;
    union {
        uint32_t ref;
        struct sample sample;
        struct operation operation;
    };
};

struct overflow *cursor_overflow(struct otf2_cursor *cursor, enum event_kind kind);

/* These take any number of events for one record.  */
static inline void cursor_add(struct otf2_cursor *cursor, enum event_kind kind, uint32_t ref)
{
    struct batch *batch = cursor->batch;
    if (G_UNLIKELY(cursor_is_full(cursor)))
        cursor_overflow(cursor, kind)->ref = ref;
    else
        batch->events[batch->event_count++] = (struct event){
            cursor->at.time, ref, (uint16_t)kind, (uint16_t)(cursor->at.line - batch->first_line)};
}

void cursor_add_sample(struct otf2_cursor *cursor, struct sample sample);

/* Adds an operation of no length, for the caller to fill in before it adds anything else.  */
static inline struct operation *cursor_add_operation(struct otf2_cursor *cursor,
                                                     enum operation_kind kind)
{
    struct operation *operation = NULL;
    if (G_UNLIKELY(cursor_is_full(cursor))) {
        operation = &cursor_overflow(cursor, EVENT_OPERATION)->operation;
    } else {
        operation = &cursor->batch->operations[cursor->batch->operation_count];
        cursor_add(cursor, EVENT_OPERATION, cursor->batch->operation_count++);
    }
    /* Copying what was just put together on the stack would stall the CPU.  */
    *operation = cursor->blank;
    operation->begin = operation->end = cursor->at.time;
    operation->kind = (uint8_t)kind;
    return operation;
}

static inline void cursor_add_other(struct otf2_cursor *cursor)
{
    cursor_add(cursor, EVENT_OTHER, NO_INDEX);
}

/* Counts RECORD as one that no analysis uses.  */
static inline void cursor_skip(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    cursor->skipped[*record->frame.record]++;
}

/* Opens a HELPER on the events of STREAM, to look ahead or back.  It reports no damage.  */
void cursor_open_helper(struct otf2_cursor *cursor, uint32_t stream, struct otf2_decoder *helper);

/* Asks for a placeholder for ID.  Returns NO_INDEX, to use meanwhile.  */
uint32_t cursor_missing(struct otf2_cursor *cursor, enum family kind, uint32_t id);

/* The present record, and the whole trace, for diagnostics.  */
static inline struct place cursor_place(const struct otf2_cursor *cursor)
{
    return (struct place){cursor->decoder.path, cursor->at.line};
}

static inline struct place cursor_trace_place(const struct otf2_cursor *cursor)
{
    return (struct place){cursor->trace->anchor.path, 0};
}

#define cursor_warn(cursor, ...)                                                                   \
    diagnostics_add((cursor)->reading->diagnostics, SEVERITY_WARNING, cursor_place(cursor),        \
                    __VA_ARGS__)

/* A lowering adds at least one event for a record, at cursor->at, and may use the record's row,
 * arguments and type byte.  Each list ends with zeros.  */
struct lowering {
    enum otf2_row row;
    unsigned kind; /* of its operation, or family of its collective, if the function asks */
    void (*lower)(struct otf2_cursor *cursor, const struct otf2_record *record);
};

extern const struct lowering clock_lowerings[], call_lowerings[], communication_lowerings[],
    window_lowerings[], thread_lowerings[], io_lowerings[], metric_lowerings[];

static inline uint8_t lowered_kind(const struct otf2_cursor *cursor,
                                   const struct otf2_record *record)
{
    return (uint8_t)cursor->trace->lowerings[false][record->row]->kind;
}

static inline void lower_record(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const struct lowering *lowering =
        cursor->trace->lowerings[cursor->reading->calls_only][record->row];
    if (lowering) {
        lowering->lower(cursor, record);
    } else {
        cursor_skip(cursor, record);
        cursor_add_other(cursor);
    }
}

/* Lowers records while the batch has room, up to the first that is out of the ordinary.  */
void lower_fast(struct otf2_cursor *cursor);

/* Turns EVENT, which is the EVENT_OTHER of the little-endian RECORD, into its operation if it has
   one.  Returns false, and changes nothing, unless that is an ordinary record of MPI.  */
bool lower_fast_mpi(struct otf2_cursor *cursor, const uint8_t *record, struct event *event);

/* If the location of STREAM has lost its clock offsets, gives it one that fits the clock record. */
void lower_replace_lost_offsets(struct otf2_cursor *cursor, uint32_t stream);

/* Sets cursor->at.time for a record that claims TIME.  */
void lower_time(struct otf2_cursor *cursor, uint64_t time);

/* Moves the cursor to RECORD, before which others are lost.  */
void lower_gap(struct otf2_cursor *cursor, const struct otf2_record *record);

/* A call shows that measurement is on, whatever was said.  */
void lower_resume_measurement(struct otf2_cursor *cursor);

/* At the end of the stream, in this order.  */
void lower_finish_clock(struct otf2_cursor *cursor);
void lower_finish_calls(struct otf2_cursor *cursor);

/* The index of the communicator ID, and the process with RANK in it; else they warn and return
   NO_INDEX.  */
uint32_t cursor_find_global_communicator(struct otf2_cursor *cursor, OTF2_CommRef id);
uint32_t cursor_find_peer(struct otf2_cursor *cursor, uint32_t communicator, uint32_t rank);

/* Adds a collective that ends now.  ENDING has the arguments root, sent and received.  */
struct operation *lower_collective(struct otf2_cursor *cursor, enum collective_family family,
                                   uint64_t kind, uint32_t communicator,
                                   const union argument *ending);
void lower_begin_blocking(struct otf2_cursor *cursor, const struct otf2_record *record);
void cursor_warn_of_unended(struct otf2_cursor *cursor);
void lower_end_blocking(struct otf2_cursor *cursor, enum collective_family family,
                        struct operation *operation);
