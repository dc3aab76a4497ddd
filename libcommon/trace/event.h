/* Events, as every format delivers them: in batches, with dense indexes for ids, and with times
   that never decrease within a process.  */
#pragma once

#include "util/number.h"

enum event_kind {
    /* "ref" is a function.  */
    EVENT_ENTER,
    EVENT_LEAVE,  /* NO_INDEX: the innermost call */
    EVENT_RESUME, /* an enter that does not count as a call: the call began earlier */
    /* "ref" is the source line from which the call just entered was made.  After anything but an
       enter, it is the line that a sample found the innermost call at.  */
    EVENT_CALL_SITE,
    /* "ref" is an index into the batch's samples.  */
    EVENT_SAMPLE,
    /* Any other record: it only shows that the process was alive.  */
    EVENT_OTHER,
    /* No record: some were lost before the next.  */
    EVENT_GAP,
    /* "ref" is an index into the batch's operations.  */
    EVENT_OPERATION,
};

struct event {
    uint64_t time;
    uint32_t ref;
    uint16_t kind;
    uint16_t line; /* counted from the batch's first_line */
};

struct sample {
    uint32_t counter;
    union {
        uint64_t as_unsigned;
        int64_t as_signed;
        double as_real;
    };
};

/* Each comment names the members of struct operation that the kind sets.  */
enum operation_kind {
    /* peer, communicator, tag, and sent or received; request if non-blocking.  */
    OPERATION_SEND,
    OPERATION_RECEIVE,
    /* request.  */
    OPERATION_SEND_DONE,       /* a non-blocking send is complete */
    OPERATION_RECEIVE_POST,    /* a non-blocking receive is started */
    OPERATION_CANCEL,          /* a send or receive */
    OPERATION_COLLECTIVE_POST, /* its OPERATION_COLLECTIVE follows, with the same request */

    /* Threads.  In a team or a contingent (all threads that can create and join each other) the
       communicator lists the threads.  It is NO_INDEX if the trace does not define it.  */
    OPERATION_FORK,          /* paradigm, thread_count (as requested) */
    OPERATION_JOIN,          /* paradigm */
    OPERATION_TEAM_BEGIN,    /* communicator; on each member, the forking thread included */
    OPERATION_TEAM_END,      /* communicator */
    OPERATION_LOCK_ACQUIRE,  /* paradigm, lock (unique within a rank and paradigm), order */
    OPERATION_LOCK_RELEASE,  /* the same, with the order of the acquisition that it ends */
    OPERATION_TASK_CREATE,   /* communicator (the team), task */
    OPERATION_TASK_SWITCH,   /* the same, of the task that runs from now on */
    OPERATION_TASK_COMPLETE, /* the same */
    OPERATION_THREAD_CREATE, /* communicator (the contingent), sequence; on the parent */
    OPERATION_THREAD_BEGIN,  /* the same, on the new thread */
    OPERATION_THREAD_WAIT,   /* the same, on the thread that has joined it */
    OPERATION_THREAD_END,    /* the same; the sequence is UINT64_MAX if nobody will join it */

    /* One-sided synchronisation: window, communicator (the window's), and as follows.  */
    OPERATION_WINDOW_SYNC, /* group: a post, start, complete, wait or test; the call says which */
    OPERATION_WINDOW_REQUEST, /* peer (the target), lock; flags EXCLUSIVE and ALL_TARGETS */
    OPERATION_WINDOW_ACQUIRE, /* the same */
    OPERATION_WINDOW_RELEASE, /* the same, but never EXCLUSIVE: the record does not say */

    /* A record that may mean waiting, but whose kind is unknown or does not say for whom.  */
    OPERATION_OPAQUE,

    /* Only on a device: its oldest put or get that is still under way has ended.  */
    OPERATION_TRANSFER_DONE,

    /* subject (a collective), communicator, peer (the root), sent, received; request if
       non-blocking, and then "begin" is the time of its post; window if ONE_SIDED, as a fence is.
     */
    OPERATION_COLLECTIVE,
    /* window, communicator, peer (the target), sent, received.  */
    OPERATION_PUT,
    OPERATION_GET,
    OPERATION_ATOMIC,
    /* subject (a file), communicator (of those that opened it together, or NO_INDEX).  */
    OPERATION_FILE_OPEN,
    OPERATION_FILE_CLOSE,
    OPERATION_FILE_READ,  /* received */
    OPERATION_FILE_WRITE, /* sent */
    OPERATION_FILE_SEEK,
    OPERATION_FILE_OTHER,
};

enum operation_flag {
    OPERATION_NONBLOCKING = 1,
    OPERATION_FAILED = 2,
    /* Its end is missing: it lasts as long as its process, and its event, which follows all others,
       has the time of its begin.  */
    OPERATION_UNFINISHED = 4,
    OPERATION_CONTINUED = 8,    /* it began before the interval: it has time there, but no count */
    OPERATION_ONE_SIDED = 16,   /* a collective on a window */
    OPERATION_EXCLUSIVE = 32,   /* a window's lock that is not shared */
    OPERATION_ALL_TARGETS = 64, /* MPI_Win_lock_all or its unlock; it has no peer */
    OPERATION_COLLECTIVE_IO = 128, /* a file operation that the whole communicator makes */
    OPERATION_IMPLICIT_TASK = 256, /* the task is a thread's own part of the parallel region */
};

enum thread_paradigm {
    PARADIGM_OTHER,
    PARADIGM_OPENMP,
    PARADIGM_PTHREAD
};

/* Communication, synchronisation or I/O.  What a format records as a begin and an end arrives once,
   at its end.  */
struct operation {
    /* A send ends when it is received, if the trace says when that was; else when it begins.  */
    uint64_t begin, end;
    uint64_t sent, received; /* bytes */
    union {
        uint64_t request, lock, sequence;
        uint64_t task; /* unique within a team, from its begin to its end */
        /* The partners.  NULL if they are not known; else it lives as long as the definitions.  */
        const struct communicator *group;
    };
    uint32_t subject, peer, communicator, source_line;
    union {
        uint32_t tag, thread_count;
        uint32_t order;  /* counts the acquisitions of a lock */
        uint32_t window; /* an id that all of its members share */
    };
    uint32_t row; /* the innermost open call: see metric/collector.h */
    uint16_t flags;
    uint8_t kind, paradigm;
};

static inline bool operation_is_of_threads(const struct operation *operation)
{
    return operation->kind >= OPERATION_FORK && operation->kind <= OPERATION_THREAD_END;
}

/* Whether it sends, receives or completes something, or uses a file.  */
static inline bool operation_moves_data(const struct operation *operation)
{
    return operation->kind <= OPERATION_CANCEL || operation->kind >= OPERATION_COLLECTIVE;
}

enum {
    BATCH_EVENTS = 1024
};

/* Consecutive events of one process.  It ends where the next run starts.  */
struct run {
    uint32_t process, first_event;
};

struct batch {
    uint64_t first_line; /* in a binary format, the number of a record */
    uint32_t event_count, sample_count, operation_count, run_count;
    struct event events[BATCH_EVENTS];
    struct sample samples[BATCH_EVENTS];
    struct operation operations[BATCH_EVENTS];
    struct run runs[BATCH_EVENTS];
};

/* A total that the tracer worked out itself.  A later one replaces an earlier one with the same
   process, kind and subject.  */
struct summary {
    enum summary_kind {
        SUMMARY_FUNCTION,
        SUMMARY_MESSAGES,
        SUMMARY_COLLECTIVE,
        SUMMARY_FILE
    } kind;
    uint32_t process;
    uint32_t subject; /* a function, peer (NO_INDEX: all peers), collective or file */
    uint64_t time;
    uint64_t calls, exclusive, inclusive;
    uint64_t sends, receives, sent, received; /* for a file: writes, reads and their bytes */
    uint64_t opens, closes, seeks;
};
