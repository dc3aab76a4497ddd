/* A source of dependencies, such as messages or thread barriers.  It works in two steps.

   While a process is read, the source records its calls that may wait, and its arrivals: the
   moments that others may wait for, or at which it needs others.  Each arrival is on a channel.

   After the scan, the arrivals of all processes on one channel are brought together, on any rank
   and thread, and the source's rule says whom each of them waits for.  The rest of match/ knows
   only the dependencies that result.  A source always sees the whole run, whatever the interval. */
#pragma once

#include "match/vector.h"
#include "metric/collector.h"
#include "metric/waits.h"

/* In the order of the table in sources/sources.c.  */
enum source_id {
    SOURCE_MESSAGES,
    SOURCE_COLLECTIVES,
    SOURCE_WINDOWS,
    SOURCE_REGIONS,
    SOURCE_TEAMS,
    SOURCE_LIVES,
    SOURCE_LOCKS,
    SOURCE_DEVICES,
    SOURCE_UNRECORDED, /* the last, since it takes the calls that no other did */
    SOURCE_COUNT
};

struct channel {
    uint64_t key;
    /* The communicator whose members meet here.  With NO_INDEX, those that meet are all ranks if
       the source spans ranks, and else the threads of one rank.  */
    uint32_t communicator;
    uint8_t source; /* enum source_id */
    uint8_t kind;   /* the source's own */
    uint16_t side;  /* gives a process several queues on one channel */
};

enum arrival_flag {
    ARRIVAL_AWAITED = 1, /* others may wait for it */
    ARRIVAL_WAITS = 2,   /* it may wait for others */
    /* It is no dependency if its call returns before the cause arrives, as a small send does.  */
    ARRIVAL_OPTIONAL = 4,
    ARRIVAL_IF_LATE = 8,  /* nor if the cause arrives before the call begins */
    ARRIVAL_DROPPED = 16, /* set it before the process ends to take an arrival back */

    /* The rest is set by matching.  */
    ARRIVAL_MATCHED = 32,   /* its partners were found; if not, its call counts as not searched */
    ARRIVAL_PARTIAL = 64,   /* only some were: its call is not searched beyond the wait for those */
    ARRIVAL_ON_GROUP = 128, /* see struct dependency */
    ARRIVAL_MET = 256,      /* all members were there together at "stamp" */
    ARRIVAL_BEFORE = 512,   /* its stamp is before the interval */
    ARRIVAL_AFTER = 1024,

    ARRIVAL_FIRST_OWN_FLAG = 2048 /* this and those above are the source's own */
};

struct arrival {
    uint64_t time;  /* when the process arrives; once matched, when the cause does */
    uint64_t stamp; /* when it goes on, for rules that need to know */
    union {
        uint64_t key;
        struct {
            union {
                uint32_t tag;
                uint32_t cause; /* once matched; NO_INDEX if it waits for nobody */
            };
            uint32_t bytes;
        };
    };
    uint32_t call;   /* the one that waits, or NO_INDEX */
    uint16_t flags;  /* enum arrival_flag */
    uint8_t pattern; /* enum wait_pattern */
    uint8_t kind;    /* the source's own */
};

/* For recording, see match/recorder.h.  */
struct recorder;

/* Matching.  */

struct matching;

/* The arrivals of one process on one side of a channel, in the order in which they were added.  */
struct queue {
    struct channel channel;
    uint32_t process, count;
    /* The member for which the process acts; or its rank, if the source does not span ranks.  */
    uint32_t endpoint;
    bool is_unordered; /* some were posted by another thread */
    struct arrival *arrivals;
};

/* Ready-made rules.  QUEUES are all those of one channel, by side and process.  */

/* An arrival that WAITS does so for the last AWAITED one with the same key; if there are several,
   for them as a group.  If all are both, they have met, as at a barrier.  */
void match_by_key(struct matching *matching, const struct queue *queues, size_t count);

/* An arrival that WAITS does so for the last AWAITED one of another process whose time is not after
   its own stamp.  It counts as matched even if there is none.  */
void match_previous(struct matching *matching, const struct queue *queues, size_t count);

/* Counts the arrivals that wait as matched by names and times, for want of records.  */
void matching_count_inferred(struct matching *matching, const struct queue *queues, size_t count);

/* For rules of your own: ARRIVAL waits until CAUSE, which may be NO_INDEX, reaches TIME.  This
   overwrites its time and key.  */
static inline void arrival_answer(struct arrival *arrival, uint32_t cause, uint64_t time)
{
    arrival->time = time;
    arrival->cause = cause;
    arrival->flags |= ARRIVAL_MATCHED;
}

/* Says that a wait ON_GROUP for LAST_PROCESS at LAST_TIME is also for PROCESS at TIME.  Call it for
   the last arrival too.  */
void matching_add_member(struct matching *matching, uint32_t last_process, uint64_t last_time,
                         uint32_t process, uint64_t time);

/* STATE starts as zeros.  All functions but "match" may be NULL.  */
struct source {
    size_t state_size;
    uint64_t operations; /* the bits 1 << enum operation_kind of those that "operation" gets */
    /* Its rule compares different clocks, and is first run only to check them: see matching.h.
       Otherwise, each rank's threads and devices have channels of their own.  */
    bool spans_ranks;
    /* Returns whether the source has any use for this process.  */
    bool (*begin)(void *state, struct recorder *recorder);
    /* Asked once for each row, in order: whether "enter" and "leave" are to see its calls.  */
    bool (*watches)(void *state, struct recorder *recorder, uint32_t row);
    void (*enter)(void *state, struct recorder *recorder, uint32_t row, uint64_t time);
    void (*leave)(void *state, struct recorder *recorder, uint32_t row, uint64_t time);
    void (*operation)(void *state, struct recorder *recorder, const struct operation *operation);
    /* Frees what the state holds.  It may still add arrivals.  */
    void (*finish)(void *state, struct recorder *recorder);
    void (*match)(struct matching *matching, const struct queue *queues, size_t count);
};

extern const struct source *const sources[SOURCE_COUNT];
