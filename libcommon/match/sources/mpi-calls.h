/* What the names of MPI's calls say about waiting.  Private to match/.  */
#pragma once

#include "metric/waits.h"
#include "trace/definitions.h"

enum mpi_action {
    MPI_CALL_BLOCKS,   /* posts and completes; also any call that is not listed */
    MPI_CALL_STARTS,   /* MPI_Isend and its kin */
    MPI_CALL_FINISHES, /* MPI_Wait and its kin */
    MPI_CALL_TESTS,    /* may complete, but never waits */
    MPI_CALL_PROBES,
    MPI_CALL_SPLITS, /* makes a communicator of some of the ranks */
    MPI_CALL_FILE,   /* all that opened the file make it */
    /* On a window.  */
    MPI_CALL_FLUSHES,
    MPI_CALL_WINDOW_POST,
    MPI_CALL_WINDOW_START,
    MPI_CALL_WINDOW_COMPLETE,
    MPI_CALL_WINDOW_WAIT,
};

enum mpi_flag {
    MPI_CALL_MAY_WAIT = 1,
    MPI_CALL_SYNCHRONOUS = 2, /* a send that cannot end before its receive is posted */
    MPI_CALL_BUFFERED = 4,    /* a send that never waits */
    MPI_CALL_FOR_ALL = 8,     /* it finishes all of several requests */
};

/* Who needs whom in a collective.  */
enum collective_shape {
    SHAPE_NONE,
    SHAPE_ALL,       /* each needs all */
    SHAPE_BROADCAST, /* each needs the root */
    SHAPE_REDUCE,    /* the root needs all, and may hold up each */
    SHAPE_VARYING,   /* each needs some, and the trace does not say which */
    SHAPE_SCAN,      /* each needs those of lower rank */
    SHAPE_LOOSE,     /* each may need all */
};

struct mpi_call {
    const char *name; /* in lower case, without "MPI_"; a final '*' stands for anything */
    uint8_t action, flags;
    uint8_t shape, pattern; /* of a collective */
};

/* ROLE is that of the call path.  NULL unless it is MPI's.  */
const struct mpi_call *mpi_call_of(const struct function *function, enum role role);

/* Equal for calls with the same name, on every rank.  */
uint32_t mpi_call_number(const struct mpi_call *call);

/* The shape and pattern of a recorded collective: SHAPE_NONE if it has none.  */
struct mpi_call mpi_call_of_collective(const struct collective *collective);
