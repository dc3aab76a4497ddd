/* The cursor over the records of one OTF file.  */
#pragma once

#include "trace/otf1/record-trace.h"
#include "trace/otf1/z-blocks.h"

enum {
    KNOWN_FUNCTIONS = 512
};

struct otf1_record_cursor {
    struct record_cursor common;
    const struct otf1_record_trace *trace;
    const struct record_file *file;
    uint32_t stream; /* its id; 0 for a global file */
    struct reading reading;
    struct text text;
    struct line_decoder decoder;
    struct z_block z_block;

    struct record next;     /* the index, time and process of the next record */
    bool has_context;       /* this kind of file has time and process lines */
    bool after_gap;         /* lines were lost, and no time line has come since */
    unsigned context_lines; /* since the last record */
    uint64_t record_time;   /* of that record */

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
