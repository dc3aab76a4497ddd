/* The fast path: enters, leaves and counters in their short spelling, with the time and process
   lines before them, go straight into a batch.  Messages, collectives and their key-values are
   decoded for the caller to lower.  Any other line, and anything amiss, is left to the general
   decoder.  There is one loop, compiled for each set of instructions.  */
#pragma once

#include "trace/batch.h"
#include "trace/otf1/line.h"

/* The indexes of the ids that the general decoder has met.  Ids below its size never collide.  */
enum {
    ID_CACHE_BITS = 12,
    ID_CACHE_SIZE = 1 << ID_CACHE_BITS
};

struct id_cache {
    struct cached_id {
        uint32_t id, index;
    } slots[ID_CACHE_SIZE];
};

static inline size_t id_cache_slot(uint64_t id)
{
    return (id ^ id >> ID_CACHE_BITS) % ID_CACHE_SIZE;
}

/* Enters and leaves of up to eight bytes, by their text.  One look-up checks and decodes such a
   line, with no branch on which of the two it is.  */
enum {
    CALL_CACHE_BITS = 11,
    NO_CALL_TEXT = 1 /* no line has it */
};

struct cached_call {
    uint64_t text;
    uint32_t ref; /* from here on as in struct event, so that one move copies it */
    uint16_t kind, line;
};

enum {
    PATTERN_SIZE = 32 /* time, process and leave take at most 29 bytes */
};

/* A time line and a process line, as the writer spells them, and then a leave.  A time stamp is as
   long as the one before it.  Assuming so, and only then checking, lets the CPU go on before it is
   converted.  */
struct context_pattern {
    char text[PATTERN_SIZE];
    uint8_t is_fixed[PATTERN_SIZE]; /* all ones where the text must match: after the time stamp */
    size_t time_digits, length;     /* the latter without the leave */
    uint32_t process_id;
};

void context_pattern_set(struct context_pattern *pattern, size_t time_digits, uint32_t process_id);

#define PLAIN_LEAVE "L\n"

enum context_match {
    MATCHES_NOTHING,
    MATCHES_CONTEXT,
    MATCHES_LEAVE /* too */
};

/* A row of the record table whose fields are all numbers, with each keyword as one word.  */
struct record_pattern {
    enum otf1_kind type;
    struct field_pattern {
        uint32_t keyword, mask; /* before the first field stands the record's keyword */
        uint8_t keyword_length, most_digits;
        bool optional;
    } fields[OTF1_FIELDS + 1]; /* up to one without digits */
};

enum {
    COMMUNICATION_KINDS = 6
};

struct fast_state {
    struct cached_call calls[1 << CALL_CACHE_BITS];
    struct id_cache functions, counters;
    struct context_pattern context;
    struct record_pattern communication[COMMUNICATION_KINDS];
    bool calls_only; /* as in struct reading */
};

/* Whether a line that starts with FIRST is a message, collective, counter or key-value.  These have
   the same first letter in both spellings.  */
static inline bool is_beside_calls(char first)
{
    return first == 'S' || first == 'R' || first == 'C' || first == 'K';
}

/* STATE must be all zero.  */
void fast_state_init(struct fast_state *state);

static inline void id_cache_set(struct id_cache *cache, uint32_t id, uint32_t index)
{
    cache->slots[id_cache_slot(id)] = (struct cached_id){id, index};
}

/* Takes lines from TEXT while it can, adding to BATCH and advancing *TIME.  It stops after a
   record, and leaves assigning the events to their process to the caller.  Returns true if that
   last record is not in the batch, but in DECODED; there is then room for one event.  */
typedef bool fast_path(struct fast_state *state, struct text *text, uint64_t *time,
                       struct batch *batch, struct line *decoded);

struct fast_path_choice {
    const char *name;
    fast_path *run;
};

/* Those that this CPU can run, best first, up to one without a name.  */
const struct fast_path_choice *fast_paths_available(void);

fast_path fast_path_portable, fast_path_sse2, fast_path_avx2;
