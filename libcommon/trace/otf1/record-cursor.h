/* An OTF trace that is open for records, and the cursor over one of its files.  */
#pragma once

#include "trace/otf1/reader.h"
#include "trace/otf1/tokens.h"
#include "trace/record-format.h"

/* A kind is an enum otf1_kind, or one of these.  */
enum {
    KIND_BAD = OTF1_KIND_COUNT,
    KIND_STREAM, /* of the master file */
    KIND_COUNT
};

struct otf1_record_trace {
    struct record_trace common;
    const struct layout *layout; /* this and the tokens are those of common.source */
    const struct tokens *tokens;
    uint32_t first_definition[TOKEN_KIND_COUNT]; /* the tokens of a kind follow in their order */
    struct idmap markers; /* definitions, by stream and id; stream 0 has the first of each id */
};

/* The definition that ID of KIND is in the stream with the id STREAM, or NO_INDEX.  */
uint32_t otf1_find_definition(const struct otf1_record_trace *trace, enum token_kind kind,
                              uint32_t stream, uint32_t id);

enum {
    KNOWN_FUNCTIONS = 512
};

struct otf1_record_cursor {
    struct record_cursor common;
    const struct otf1_record_trace *trace;
    uint32_t stream; /* its id; 0 for a global file */
    struct reader reader;

    /* For the blocks of a ".z" file, whose ends the reader has not met yet.  */
    struct source look_ahead;
    struct reading unreported;
    struct z_chunk block;

    /* What waits for its record.  These point into the block that is being filled.  */
    GArray *keys;       /* struct value */
    GArray *lines;      /* struct record_line */
    GString *array;     /* the digits of the last key's bytes */
    bool array_is_open; /* the next line may continue them */

    struct known_function {
        uint32_t id, definition; /* an id of 0 is an empty slot */
    } functions[KNOWN_FUNCTIONS];
};

/* From the fields of a decoded line to typed values, which go into BLOCK.  */

/* The name with ID of KIND.  Warns, naming FIELD, if it is not defined.  */
struct value otf1_name(struct otf1_record_cursor *cursor, const char *field, enum token_kind kind,
                       uint64_t id);

struct value *otf1_record_values(struct otf1_record_cursor *cursor, struct record_block *block,
                                 const struct line *line);

/* For a line of the master file, from START to its LF at END.  NULL if it lists no stream.  */
struct value *otf1_stream_values(struct otf1_record_cursor *cursor, struct record_block *block,
                                 const char *start, const char *end);

/* Adds the key-value in LINE to those that wait for their record; takes all of those, as pairs.  */
void otf1_add_key(struct otf1_record_cursor *cursor, struct record_block *block,
                  const struct line *line);
struct value otf1_take_keys(struct otf1_record_cursor *cursor, struct record_block *block);
