/* Events, as every format delivers them: in batches, with dense indexes for ids, and with times
   that never decrease within a process.  */
#pragma once

#include "util/number.h"

enum event_kind {
    /* "ref" is a function.  */
    EVENT_ENTER,
    EVENT_LEAVE,  /* NO_INDEX: the innermost call */
    EVENT_RESUME, /* an enter that does not count as a call: the call began earlier */
    /* "ref" is the source line from which the call just entered was made.  */
    EVENT_CALL_SITE,
    /* "ref" is an index into the batch's samples.  */
    EVENT_SAMPLE,
    /* Any other record: it only shows that the process was alive.  */
    EVENT_OTHER,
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

enum operation_kind {
    OPERATION_SEND,         /* peer, communicator, tag, sent; request if non-blocking */
    OPERATION_RECEIVE,      /* peer, communicator, tag, received; request if non-blocking */
    OPERATION_SEND_DONE,    /* request: a non-blocking send is complete */
    OPERATION_RECEIVE_POST, /* request: a non-blocking receive is started */
    OPERATION_CANCEL,       /* request */
    OPERATION_COLLECTIVE,   /* subject (a collective), communicator, peer (the root), sent, received
                             */
    OPERATION_PUT,          /* peer (the target), sent */
    OPERATION_GET,          /* peer (the target), received */
    OPERATION_ATOMIC,       /* peer (the target), sent, received */
    OPERATION_FILE_OPEN,    /* this and the following: subject (a file) */
    OPERATION_FILE_CLOSE,
    OPERATION_FILE_READ,  /* received */
    OPERATION_FILE_WRITE, /* sent */
    OPERATION_FILE_SEEK,
    OPERATION_FILE_OTHER,
};

enum operation_flag {
    OPERATION_NONBLOCKING = 1,
    OPERATION_FAILED = 2,
    OPERATION_UNFINISHED = 4, /* its end is missing: it lasts as long as its process, and its event,
 which follows all others, has the time of its begin */
    OPERATION_CONTINUED = 8,  /* it began before the interval: it has time there, but no count */
};

/* Communication or I/O.  What a format records as a begin and an end arrives once, at its end.  */
struct operation {
    /* A send ends when it is received, if the trace says when that was; else when it begins.  */
    uint64_t begin, end;
    uint64_t sent, received; /* bytes */
    uint64_t request;
    uint32_t subject, peer, communicator, tag, source_line;
    uint32_t row; /* the innermost open call: see metric/collector.h */
    uint8_t kind, flags;
};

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
