/* The cursor over the records of one OTF file.  */
#pragma once

#include "trace/otf1/reader.h"
#include "trace/otf1/record-trace.h"

enum {
    KNOWN_FUNCTIONS = 512
};

struct otf1_record_cursor {
    struct record_cursor common;
    const struct otf1_record_trace *trace;
    const struct record_file *file;
    uint32_t stream; /* its id; 0 for a global file */
    struct reading reading;
    struct reader reader;
    struct record next; /* the index and process of the next record */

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

void otf1_record_cursor_start(struct record_cursor *common);
bool otf1_record_cursor_read(struct record_cursor *common, struct record_block *block,
                             GError **error);
void otf1_record_cursor_rest(struct record_cursor *common);
void otf1_record_cursor_clear(struct record_cursor *common);

/* From the fields of a decoded line to typed values, which go into BLOCK.  */

/* The name with ID in FAMILY.  Warns, naming FIELD, if it is not defined.  */
struct value otf1_name(struct otf1_record_cursor *cursor, const char *field, uint32_t family,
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
