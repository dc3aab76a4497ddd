/* An OTF2 archive that is open for records.  Private to trace/.  */
#pragma once

#include "trace/otf2/otf2.h"
#include "trace/record-format.h"

struct otf2_record_trace {
    struct record_trace common;
    /* It is common.trace, or for a part one of our own.  A file's stream is its process's index. */
    const struct otf2_trace *archive;

    bool has_definitions;      /* the global file exists */
    struct record_kind *kinds; /* by row */
    GArray *defined, *files;
    struct idmap definition_of[OF_NOTHING]; /* by id */
    GStringChunk *strings;
};

struct otf2_record_cursor {
    struct record_cursor common;
    const struct otf2_record_trace *trace;
    const struct record_file *file;
    const struct process *process; /* NULL for a global file, or one that no location owns */
    uint32_t rank;                 /* to which that belongs, or NO_INDEX */
    struct record model;           /* what all of its records have in common */
    uint64_t line, time;           /* of the last record */
    struct record_block *block;    /* that gets the values */
    struct otf2_decoder decoder;   /* not for the anchor */
};

void otf2_record_cursor_start(struct record_cursor *common);
bool otf2_record_cursor_read(struct record_cursor *common, struct record_block *block,
                             GError **error);
void otf2_record_cursor_rest(struct record_cursor *common);
void otf2_record_cursor_clear(struct record_cursor *common);

/* Sets the values and keys of RECORD.  */
void otf2_record_fill(struct otf2_record_cursor *cursor, struct record *record,
                      const struct otf2_record *decoded);
