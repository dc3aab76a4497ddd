/* The draft of a cut stream: its records in a spool, each with a level.  It holds little more than
   the result will, so trying a threshold does not take another pass over the trace.  */
#pragma once

#include "trace/cut/level.h"
#include "trace/cut/spool.h"
#include "trace/stored.h"

/* The record's bytes follow it.  */
struct draft_entry {
    struct draft_rank {
        uint16_t level;
        uint16_t of_operation;
    } rank;
    struct stored_record record;
};

/* Returns the entry's offset.  */
uint64_t draft_add(struct spool *spool, struct draft_rank rank, const struct stored_record *record,
                   const uint8_t *bytes);

void draft_set_rank(struct spool *spool, uint64_t offset, struct draft_rank rank);

struct draft_output {
    stored_write *write;
    struct stored_writer *writer;
    struct threshold threshold;
    uint64_t *exclusive; /* by function: it gains the ticks in what is written.  May be NULL */
    const bool *startup; /* by function, with the former: nothing in these calls counts */
};

/* Writes the records of DRAFT that the threshold keeps.  A sample also stays with an enter or leave
   of the same time.  Returns an errno, or 0.  */
int draft_write(struct spool_range draft, const struct draft_output *output);
