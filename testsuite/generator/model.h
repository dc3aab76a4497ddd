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
    /* Of each rank, besides its first thread.  Their ids follow those of all ranks: first the
       workers, rank after rank, and then the devices.  A kernel's name ends in "_kernel".  */
    uint32_t workers, devices;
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
    /* A rank has one team, of all its threads, and one lock.  */
    EVENT_FORK,
    EVENT_JOIN,
    EVENT_TEAM_BEGIN,
    EVENT_TEAM_END,
    EVENT_LOCK,
    EVENT_UNLOCK,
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
    uint64_t value; /* of a counter; the number of a lock's acquisition, from 1 */
};

static inline uint32_t count_processes(const struct settings *settings,
                                       const struct definitions *definitions)
{
    return settings->processes * (1 + definitions->workers + definitions->devices);
}

/* Where a process belongs.  */
struct seat {
    uint32_t rank;   /* its id */
    uint32_t thread; /* 0 for the rank itself, then its workers, then its devices */
};

static inline struct seat seat_of(const struct settings *settings,
                                  const struct definitions *definitions, uint32_t process)
{
    if (process <= settings->processes)
        return (struct seat){process, 0};
    uint32_t index = process - settings->processes - 1, first = 1, each = definitions->workers;
    if (index >= settings->processes * each) {
        index -= settings->processes * each;
        first += each;
        each = definitions->devices;
    }
    return each ? (struct seat){1 + index / each, first + index % each} : (struct seat){0};
}
