/* The records of a stream as they are stored, and the writer of such records.  A record keeps its
   bytes, so nothing of it is lost, whatever its kind; the reader only says how it belongs to other
   records.  Private to trace/.  */
#pragma once

#include <stdio.h>

#include "trace/batch.h"
#include "trace/cut/cut.h"
#include "trace/format.h"
#include "util/idmap.h"

enum stored_kind {
    STORED_OTHER,
    STORED_ENTER,
    STORED_LEAVE,
    STORED_SAMPLE,
    STORED_INCREMENT, /* a sample that makes no sense without the one before it */
    STORED_SNAPSHOT,  /* it repeats what earlier records said */
    STORED_OPERATION, /* a message, request, lock or collective, or a part of one */
    /* These nest with calls, and begin and end an operation.  */
    STORED_FORK,
    STORED_JOIN,
    STORED_TEAM_BEGIN,
    STORED_TEAM_END,
    STORED_TASK_SWITCH,
    STORED_PAUSE, /* the tracer stops recording, or flushes its buffer */
    STORED_NO_OP, /* made up, to show that the process is alive */
    /* Only in a draft: a call stops or goes on with its task.  */
    STORED_SUSPEND,
    STORED_RESUME,
};

/* What a writer needs.  Without bytes, it encodes an enter, leave, sample or no-op itself.  */
struct stored_record {
    uint64_t time;
    uint64_t value; /* of a sample without bytes */
    uint32_t size;  /* of the bytes, which include attributes and key-values, but no time */
    uint32_t process;
    uint32_t id; /* of the function or counter in this stream; NO_INDEX: the innermost call */
    /* The same in the definitions, or NO_INDEX.  Of a message, a digest that a snapshot's record
       of it shares.  */
    uint32_t index;
    enum stored_kind kind;
};

enum operation_part {
    PART_WHOLE,
    PART_FIRST,
    PART_MIDDLE,
    PART_LAST
};

enum channel_kind {
    CHANNEL_NONE,
    CHANNEL_MESSAGES,
    CHANNEL_COLLECTIVES,
    CHANNEL_NONBLOCKING_COLLECTIVES,
    CHANNEL_WINDOW,
    CHANNEL_TEAM
};

/* The Nth operation of a process on a channel is also the Nth of its partners.  */
struct channel_key {
    uint32_t sender, receiver; /* ranks, of messages */
    uint32_t communicator, tag;
    enum channel_kind kind;
    bool receives;
};

/* A record, with what ties it to others.  It lasts until the next read.  */
struct stored_item {
    struct stored_record record;
    const uint8_t *bytes;
    /* Of an enter, fork or team: the record that would end it.  Of a task switch: the one that goes
       back to the implicit task, or none if this is that one.  */
    const uint8_t *closing;
    uint32_t closing_size;
    uint64_t
        until; /* of a pause, or an operation with a duration; UINT64_MAX: until further notice */
    uint64_t match; /* equal for the parts of an operation, and for the switches to a task */
    enum operation_part part;
    bool is_request;            /* another thread of the rank may complete it */
    bool cancels;               /* the operation, which then has no partner */
    struct channel_key channel; /* one of the parts has it */
    /* Of a snapshot: the kind and time of the event that it repeats.  */
    enum stored_kind repeats;
    uint64_t since;
};

/* A function or counter of the stream.  */
struct stored_name {
    uint32_t id, index;
};

/* A format's reader and writer begin with these.  */
struct stored_reader {
    /* What one read gives: plain enters, leaves and samples of PROCESS, whose "ref" and "counter"
       are indexes into NAMES, and then perhaps one other record.  */
    struct batch batch;
    uint32_t process;
    bool has_item;
    struct stored_item item;

    bool ended;
    GArray *names; /* struct stored_name */
    struct idmap known_names;
};

struct stored_writer {
    FILE *out;
    uint64_t count; /* of the records */
};

typedef void stored_write(struct stored_writer *writer, const struct stored_record *record,
                          const uint8_t *bytes);

struct stored_format {
    bool samples_lead; /* a call's first samples stand before its enter, and not after it */

    /* A pause is made to end with the window of CUT in which it lies.  */
    struct stored_reader *(*open)(const struct trace *trace, uint32_t stream, const struct cut *cut,
                                  struct reading *reading);
    bool (*read)(struct stored_reader *reader, GError **error);
    void (*close)(struct stored_reader *reader);

    /* Writes to OUT what takes the place of STREAM.  Failures are left in OUT's error flag.  */
    struct stored_writer *(*create)(const struct trace *trace, uint32_t stream, FILE *out);
    stored_write *write;
    /* TIME is for a stream without records, if the format needs one.  Frees WRITER.  */
    void (*finish)(struct stored_writer *writer, uint64_t time);
};

extern const struct stored_format otf1_stored_format, otf2_stored_format;

const struct stored_format *stored_format_of(const struct trace *trace);

/* The rest is for the formats.  */

/* SIZE zeroed bytes that begin with the common struct.  */
struct stored_reader *stored_reader_new(size_t size);
void stored_reader_free(struct stored_reader *reader);

/* The place of NAME in reader->names.  */
uint32_t stored_reader_name(struct stored_reader *reader, bool is_counter, struct stored_name name);

/* Mixes WORD into the match of an operation.  */
static inline uint64_t stored_match(uint64_t match, uint64_t word)
{
    match = (~match ^ word) * 0x9e3779b97f4a7c15U;
    return match ^ match >> 32;
}

/* The channel of a message between PROCESS and PEER; none if PEER is NO_INDEX.  */
struct channel_key stored_message_channel(const struct definitions *definitions, uint32_t process,
                                          uint32_t peer, struct channel_key rest);

/* Whether COUNTER, which may be NO_INDEX, has samples of the kind STORED_INCREMENT.  */
bool stored_is_increment(const struct definitions *definitions, uint32_t counter);
