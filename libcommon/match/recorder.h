/* The recorder, for the sources of MPI, which need more than match/source.h gives.  */
#pragma once

#include "match/sources/mpi-calls.h"
#include "match/state.h"
#include "util/idmap.h"

struct recorder_row {
    uint64_t entered; /* its latest call; the next two are of that as well */
    uint32_t open_call;
    bool has_call;
    uint16_t watchers;          /* the bits 1 << enum source_id */
    const struct mpi_call *mpi; /* NULL if it is not MPI's, or part of start-up */
};

struct recorder {
    struct match *match;
    const struct track *track;
    struct recording *recording;
    /* Arrivals stay in the order of their adding until the end.  */
    struct vector arrivals, queue_of, origins;
    struct idmap queues;        /* by a hash of the channel */
    struct vector rows;         /* struct recorder_row */
    uint32_t entered_row;       /* the latest */
    uint64_t first;             /* the time of the first event; UINT64_MAX until then */
    uint64_t line;              /* of the operation in hand */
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
    if (row == NO_INDEX)
        return CONSTRUCT_NONE;
    const struct track_row *own = &recorder->track->rows[row];
    const struct function *function = &recorder->track->definitions->functions[own->function];
    bool is_own = own->role == function->role || own->role == ROLE_DEVICE_WAIT;
    return is_own ? function->construct : CONSTRUCT_NONE;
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

static inline uint64_t channel_hash(struct channel channel)
{
    uint64_t rest =
        idmap_pair(channel.communicator,
                   (uint32_t)channel.source << 24 | (uint32_t)channel.kind << 16 | channel.side);
    return idmap_hash(channel.key) + rest;
}
