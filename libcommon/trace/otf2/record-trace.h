/* An OTF2 archive that is open for records.  Private to trace/.  */
#pragma once

#include "trace/otf2/otf2.h"
#include "trace/record-format.h"

struct otf2_record_trace {
    struct record_trace common;
    const struct otf2_trace *archive; /* common.source.  A file's stream is its process's index */
    struct idmap definition_of[OF_NOTHING]; /* by id */
};

struct otf2_record_cursor {
    struct record_cursor common;
    const struct otf2_record_trace *trace;
    const struct process *process; /* NULL for a global file, or one that no location owns */
    uint32_t rank;                 /* to which that belongs, or NO_INDEX */
    uint64_t line, time;           /* of the last record */
    struct record_block *block;    /* that gets the values */
    struct otf2_decoder decoder;   /* not for the anchor */
};

/* Sets the values and keys of RECORD.  */
void otf2_record_fill(struct otf2_record_cursor *cursor, struct record *record,
                      const struct otf2_record *decoded);
