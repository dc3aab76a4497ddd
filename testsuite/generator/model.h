/* A simulated MPI run, in terms that belong to no file format.  Processes have the ids 1 to N
   (rank + 1) and share one communicator.  */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TICKS_PER_SECOND UINT64_C(2500000000)
#define START_TIME UINT64_C(0x1d4c0000000)

struct settings {
    const char *stem;
    uint32_t processes;
    uint32_t iterations;
    uint32_t classes;
    uint32_t seed;
    uint32_t compression;
    uint32_t outlier_period; /* 0 for no outliers */
};

enum collective_class {
    BARRIER = 1,
    ONE_TO_ALL,
    ALL_TO_ONE,
    ALL_TO_ALL
};

struct collective {
    const char *name;
    enum collective_class class;
};

/* Each table is indexed by id.  Ids start at 1, so entry 0 is unused; the counts include it.  */
struct definitions {
    const char *const *functions; /* those of MPI start with "MPI_" */
    uint32_t function_count;
    const struct collective *collectives;
    uint32_t collective_count;
    const char *const *counters; /* unsigned and accumulating */
    uint32_t counter_count;
};

enum event_kind {
    EVENT_ENTER,
    EVENT_LEAVE,
    EVENT_COUNTER,
    EVENT_SEND,
    EVENT_RECEIVE,
    EVENT_SEND_START, /* the four non-blocking events pair by request */
    EVENT_SEND_COMPLETE,
    EVENT_RECEIVE_START,
    EVENT_RECEIVE_COMPLETE,
    EVENT_COLLECTIVE_BEGIN,
    EVENT_COLLECTIVE_END,
};

/* Both events of a pair carry all fields, since formats differ in which one they describe.  */
struct event {
    enum event_kind kind;
    uint32_t id;   /* the function, counter or collective */
    uint32_t peer; /* the other process of a message; the root of a collective, or 0 */
    uint32_t tag;
    uint64_t request; /* pairs a start with its completion, and a begin with its end */
    uint64_t sent;    /* bytes */
    uint64_t received;
    uint64_t value; /* of a counter */
};
