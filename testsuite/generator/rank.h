/* One simulated process.  It writes its events, and counts what a profile must find in them.  */
#pragma once

#include "writers.h"

#include <stdio.h>

enum {
    RANK_MAX_DEPTH = 64
};

struct rank_frame {
    uint32_t function;
    uint64_t entered;
    uint64_t in_callees;
};

struct rank_totals {
    uint64_t calls;
    uint64_t inclusive;
    uint64_t exclusive;
    uint32_t open_calls;
};

struct rank {
    const struct settings *settings;
    uint32_t id;
    uint32_t thread;  /* as in struct seat */
    uint32_t process; /* its own id, which a further thread has besides that of its rank */
    uint32_t class;   /* of behaviour, from 0 */
    uint64_t now;     /* a workload may set it forward */

    const struct definitions *definitions;
    const struct writer *writer;
    void *writer_state;
    uint64_t random;
    uint32_t depth;
    struct rank_frame stack[RANK_MAX_DEPTH];
    struct rank_totals *totals; /* by function */
};

/* Starts RANK, of which settings, process, definitions, writer and writer_state are set.  */
void rank_begin(struct rank *rank);

/* Ends RANK, and appends its rows to TRUTH.  */
void rank_end(struct rank *rank, FILE *truth);

/* 31 bits that depend on the seed and the process alone.  */
uint32_t rank_random(struct rank *rank);

/* Advances the clock by TICKS, give or take 5 %.  */
void rank_work(struct rank *rank, uint64_t ticks);

void rank_enter(struct rank *rank, uint32_t function);
void rank_leave(struct rank *rank);

/* Writes any other event, at the present time.  */
void rank_record(struct rank *rank, enum event_kind kind, struct event event);
