/* What a source calls to record a process.  What it does for each event is inlined.  */
#pragma once

#include "match/sources/mpi-calls.h"
#include "match/state.h"
#include "util/idmap.h"

struct recorder_row {
    uint64_t entered; /* its latest call; the next two are of that as well */
    uint32_t open_call;
    bool has_call;
    uint8_t construct;          /* see recorder_construct */
    uint16_t watchers[2];       /* of enters and of leaves: the bits 1 << enum source_id */
    const struct mpi_call *mpi; /* NULL if it is not MPI's, or part of start-up */
};

struct latest_queue {
    struct channel channel;
    uint32_t queue; /* its index plus 1 */
};

struct recorder {
    struct match *match;
    const struct track *track;
    struct recording *recording;
    /* Arrivals stay in the order of their adding until the end.  The origins are only
       "for_records", and end with the last that was moved.  */
    struct vector arrivals, queue_of, origins;
    struct idmap queues;                      /* by a hash of the channel */
    struct latest_queue latest[SOURCE_COUNT]; /* most sources keep to one channel */
    struct vector rows;                       /* struct recorder_row */
    uint32_t entered_row;                     /* the latest */
    uint64_t first;             /* the time of the first event; UINT64_MAX until then */
    uint64_t line;              /* of the operation in hand */
    size_t before_gap;          /* how many arrivals precede lost records; else SIZE_MAX */
    bool has_failed;            /* the store has: nothing more is recorded */
    void *states[SOURCE_COUNT]; /* NULL: the source has no use for it */
    uint16_t takers[OPERATION_FILE_OTHER + 1]; /* by kind: the bits of the sources */
};

static inline struct recorder_row *recorder_row(const struct recorder *recorder, uint32_t row)
{
    return &VECTOR_AT(&recorder->rows, struct recorder_row, row);
}

/* What the call of ROW, which may be NO_INDEX, is in MPI; or NULL.  */
static inline const struct mpi_call *recorder_mpi(const struct recorder *recorder, uint32_t row)
{
    return row == NO_INDEX ? NULL : recorder_row(recorder, row)->mpi;
}

/* What the call of ROW, which may be NO_INDEX, means to threads and devices.  What MPI, start-up or
   the tracer calls is their own affair.  */
static inline enum construct recorder_construct(const struct recorder *recorder, uint32_t row)
{
    return row == NO_INDEX ? CONSTRUCT_NONE : recorder_row(recorder, row)->construct;
}

/* When the latest call of ROW was entered.  */
static inline uint64_t recorder_entered(const struct recorder *recorder, uint32_t row)
{
    return recorder_row(recorder, row)->entered;
}

/* Whether any source has added or skipped time in the latest call of ROW.  */
static inline bool recorder_has_call(const struct recorder *recorder, uint32_t row)
{
    return recorder_row(recorder, row)->has_call;
}

/* Adds the time from BEGIN to END as one that may be spent waiting, and returns its index.  It is
   charged the longest wait of the arrivals that name it.  ROW may be NO_INDEX for WAIT_IDLE, and
   BEGIN 0 for "since the rank began to work".  */
static inline uint32_t recorder_add_call(struct recorder *recorder, uint32_t row, uint64_t begin,
                                         uint64_t end)
{
    struct vector *calls = &recorder->recording->calls;
    *VECTOR_ADD(calls, struct call) = (struct call){.begin = begin, .end = end, .row = row};
    if (row != NO_INDEX)
        recorder_row(recorder, row)->has_call = true;
    return (uint32_t)calls->count - 1;
}

/* The same for WAIT_IDLE that costs nothing, as that of a device or of a thread before it exists.
 */
uint32_t recorder_add_absence(struct recorder *recorder, uint64_t begin, uint64_t end);

/* The same for a worker that is idle from BEGIN until its cause arrives, and never goes on.  */
uint32_t recorder_add_retirement(struct recorder *recorder, uint64_t begin);

/* The same for the whole of the open call of ROW, which need not have been left yet.  Asking again
   within one call gives the same index.  */
uint32_t recorder_open_call(struct recorder *recorder, uint32_t row);

/* Says that CALL may have waited for someone whom the trace does not name.  */
void recorder_skip_call(struct recorder *recorder, uint32_t call);

/* The same for the open call of ROW, beyond any wait that is found in it.  */
void recorder_skip_open_call(struct recorder *recorder, uint32_t row);

/* Valid until the next is added.  */
static inline struct arrival *recorder_arrival(struct recorder *recorder, uint32_t index)
{
    return &VECTOR_AT(&recorder->arrivals, struct arrival, index);
}

/* Makes room for more arrivals.  */
void recorder_grow(struct recorder *recorder);

/* Keeps the place of an arrival whose channel is not known yet.  It is dropped unless moved.  */
G_ALWAYS_INLINE static inline uint32_t recorder_reserve(struct recorder *recorder,
                                                        struct arrival arrival)
{
    if (G_UNLIKELY(recorder->arrivals.count == recorder->arrivals.capacity))
        recorder_grow(recorder);
    size_t index = recorder->arrivals.count++;
    recorder->queue_of.count = index + 1;
    VECTOR_AT(&recorder->arrivals, struct arrival, index) = arrival;
    VECTOR_AT(&recorder->queue_of, uint32_t, index) = NO_INDEX;
    return (uint32_t)index;
}

void recorder_move(struct recorder *recorder, uint32_t index, struct channel channel);

/* Adds ARRIVAL to CHANNEL, and returns its index.  */
G_ALWAYS_INLINE static inline uint32_t recorder_add(struct recorder *recorder,
                                                    struct channel channel, struct arrival arrival)
{
    uint32_t index = recorder_reserve(recorder, arrival);
    recorder_move(recorder, index, channel);
    return index;
}

/* ARRIVAL is the index of a completion, or NO_INDEX.  */
void recorder_add_request(struct recorder *recorder, enum request_kind kind, uint64_t id,
                          uint64_t time, uint32_t arrival);

/* Adds a request of KIND for each of the reserved arrivals in OPEN, which has them by id.  */
void recorder_add_open_requests(struct recorder *recorder, enum request_kind kind,
                                const struct idmap *open);

/* Whether the arrival at INDEX is still without a channel.  */
static inline bool recorder_is_reserved(const struct recorder *recorder, uint32_t index)
{
    return VECTOR_AT(&recorder->queue_of, uint32_t, index) == NO_INDEX;
}
