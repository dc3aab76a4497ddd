/* Brings the records that belong together to one member of the team, matches them there, and
   returns the answers to the records' readers.  Private to match/.  */
#pragma once

#include "match/records.h"
#include "match/rosters.h"

/* Matches RECORDS in place.  READERS is as in struct scan_result.  */
void pair_records(const struct rosters *rosters, const struct scan_options *options,
                  const unsigned *readers, struct collection *records);

/* A lane, or a part of one.  */
struct piece {
    uint32_t kind, communicator;
    uint32_t sender;   /* of a collective: its block of sequence numbers */
    uint32_t receiver; /* of a collective: the member */
    uint32_t process, lane;
    uint32_t sequence; /* of a collective: the number of the first record */
    uint32_t count;
    struct record *records;
};

/* The records of one endpoint in the order of their posting, whichever of its threads made them. */
struct queue {
    struct record *records;
    size_t count;
    uint64_t sequence;
    uint32_t endpoint, process;
    struct queue_source *sources; /* by record, if they are copies from several pieces */
};

struct queue_source {
    struct record *record;
    uint32_t process;
};

/* PIECES have the same kind, communicator, sender and receiver.  */
struct queue queue_open(const struct piece *pieces, size_t count);
/* Writes any copies back.  */
void queue_close(struct queue *queue);

static inline uint32_t queue_process(const struct queue *queue, size_t index)
{
    return queue->sources ? queue->sources[index].process : queue->process;
}

/* Each takes the pieces of one communicator and sender, and for messages of one receiver, sorted
   by receiver, kind and process.  */
void pair_messages(const struct piece *pieces, size_t count);
void pair_collectives(const struct rosters *rosters, const struct piece *pieces, size_t count);
