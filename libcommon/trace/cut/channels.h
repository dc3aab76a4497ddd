/* Decides on the operations that several processes share, so that each stays whole or goes whole.
   Every process numbers its operations on a channel, and equal numbers belong together.  */
#pragma once

#include "trace/cut/level.h"
#include "trace/cut/spool.h"
#include "trace/stored.h"

/* One process's part in an operation, as the survey found it.  */
struct surveyed_operation {
    uint32_t channel; /* NO_INDEX if no other process takes part */
    uint32_t end;     /* numbers the ends of channels that the stream has */
    uint16_t level;   /* of the longest call that holds one of its records */
    uint16_t outside; /* not 0 if one of them lies outside the windows */
};

/* Reads a stream's operations back, in the order in which they began.  MPI matches them in that
   order, whichever completes first.  */
struct survey_reader {
    struct spool_reader spool;
    GArray *counts; /* by end: its operations so far, as uint32_t */
    struct surveyed_operation operation;
    uint64_t key; /* of that: idmap_pair of its channel, and its number there */
};

struct survey_reader survey_read(struct spool_range surveyed);
bool survey_next(struct survey_reader *reader);

/* Returns the errno of a failure, or 0.  */
int survey_stop_reading(struct survey_reader *reader);

struct channels;

struct channels *channels_new(const struct definitions *definitions);
void channels_free(struct channels *channels);

/* The index of the channel KEY, which PROCESS uses, or NO_INDEX.  Any thread may call this.  */
uint32_t channels_join(struct channels *channels, const struct channel_key *key, uint32_t process);

/* Reads the surveyed operations of all COUNT streams.  Only levels from FLOOR up are passed on to
   partners.  Returns an errno, or 0.  */
int channels_settle(struct channels *channels, const struct spool_range *streams, size_t count,
                    unsigned floor);

/* After that: the level of the last operation of READER for all who take part, or LEVEL_NEVER.  */
unsigned channels_level(const struct channels *channels, const struct survey_reader *reader);

/* How many channels lose all their operations, as several threads of a rank use them.  */
uint32_t channels_count_lost(const struct channels *channels);

/* Numbers keys of several words, in the order in which they come.  All zero is an empty one.  */
struct key_numbering {
    struct idmap prefixes, numbers;
};

uint32_t key_number(struct key_numbering *numbering, const uint32_t *words, size_t count);
void key_numbering_clear(struct key_numbering *numbering);
