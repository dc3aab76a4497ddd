/* What a scan keeps of each process's communication.  Private to match/.  */
#pragma once

#include "match/match.h"
#include "metric/waits.h"

enum lane_kind {
    LANE_SEND,
    LANE_RECEIVE,
    LANE_COLLECTIVE,
    LANE_KINDS
};

/* A process's records of one kind, peer and communicator.  They are consecutive, and in the order
   of their posting.  */
struct lane {
    uint32_t kind, peer, communicator;
    uint32_t first, count;
    uint32_t earlier; /* how many collectives came before the interval */
};

enum record_flag {
    RECORD_EARLIER = 1, /* stands for "time" messages with its tag before the interval */
    RECORD_NO_POST = 2, /* a receive, and the trace does not say when it was posted */
    RECORD_TIMED = 4,   /* a send whose duration the profile has already */
    RECORD_MATCHED = 8,
    RECORD_REVERSED = 16, /* a receive before its send */
    RECORD_PARTIAL = 32,  /* a collective of which some member has no record */
};

enum {
    RECORD_DETAIL_BITS = 26,
    RECORD_NO_DETAIL = (1 << RECORD_DETAIL_BITS) - 1
};

/* A send, a receive or a part in a collective.  Matching overwrites it with the answer:

              before                            once RECORD_MATCHED
   start      when it was posted                when the awaited process came; 0 if none is
   time       send: its time stamp              the message's duration
              receive: its time stamp           the same; modulo 2^64 if RECORD_REVERSED
              collective: its end               when all members were in it together, or 0  */
#pragma pack(push, 4)
struct record {
    uint64_t start, time;
    union {
        uint32_t tag;
        uint32_t root;
        uint32_t partner; /* once matched: the awaited process */
    };
    uint32_t call; /* the one that may wait for it, or NO_INDEX */
    /* Of a send, the index of its length; of a collective, its enum wait_pattern.  */
    uint32_t detail : RECORD_DETAIL_BITS;
    uint32_t flags : 32 - RECORD_DETAIL_BITS;
};
#pragma pack(pop)

/* A call that may wait.  match/states.c narrows it to the time that it did.  */
struct wait {
    uint64_t begin, end;
    uint32_t row : 24;
    uint32_t pattern : 8;
    uint32_t cause; /* the process waited for; NO_INDEX until one is known */
};

G_STATIC_ASSERT(SCAN_MOST_PATHS <= 1 << 24);

/* Where a record stands in the trace.  */
struct origin {
    uint64_t line, time, tag;
};

/* The communication that got no record.  */
struct omissions {
    uint64_t open_posts;                    /* receives that were posted and never completed */
    uint64_t collectives, collective_ticks; /* of a kind that has no pattern */
};

enum record_table {
    TABLE_LANES,     /* struct lane */
    TABLE_RECORDS,   /* struct record */
    TABLE_CALLS,     /* struct wait, in the order of time */
    TABLE_LENGTHS,   /* uint64_t: the distinct lengths of the sends */
    TABLE_ORIGINS,   /* struct origin, one for each record; only with MATCH_FOR_FAULTS */
    TABLE_OMISSIONS, /* one struct omissions */
};

/* Whether PEER has no records because the user or otfshrink left it out.  */
static inline bool peer_is_left_out(const struct definitions *definitions, const bool *selected,
                                    uint32_t peer)
{
    return peer != NO_INDEX && !selected[peer] &&
           (definitions->processes[peer].stream != NO_INDEX || definitions->shrunk_from);
}
