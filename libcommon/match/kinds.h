/* What the names of MPI's calls say about waiting.  Private to match/.  */
#pragma once

#include "metric/waits.h"
#include "trace/definitions.h"

enum call_kind {
    CALL_OTHER,     /* not MPI's, or part of start-up */
    CALL_BLOCKING,  /* posts and completes */
    CALL_STARTING,  /* MPI_Isend and its kin */
    CALL_FINISHING, /* MPI_Wait and its kin */
    CALL_TESTING,   /* may complete, but never waits */
};

/* ROLE is that of the call path.  */
enum call_kind kind_of_call(const struct function *function, enum role role);

/* WAIT_PATTERN_COUNT if COLLECTIVE has none of the patterns.  */
enum wait_pattern kind_of_collective(const struct collective *collective);
