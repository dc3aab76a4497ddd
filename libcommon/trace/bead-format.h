/* What a file format provides for beads.  Private to trace/; beads.h has the contracts.  A
   format's trace and cursor begin with the common struct.  */
#pragma once

#include "trace/beads.h"

struct bead_format {
    /* Whether NAME looks like a file of a trace, other than its master or anchor file.  */
    bool (*is_part)(const char *name);
    /* These fill in a TRACE of "trace_size" zeroed bytes, except for "chosen".  The first finds
       trace->trace open.  The second makes NAME the last of the files.  */
    size_t trace_size;
    bool (*open_whole)(struct bead_trace *trace, GError **error);
    bool (*open_part)(struct bead_trace *trace, const char *name, GError **error);
    void (*clear)(struct bead_trace *trace);

    size_t cursor_size;
    void (*cursor_start)(struct bead_cursor *cursor);
    bool (*cursor_read)(struct bead_cursor *cursor, struct bead_block *block, GError **error);
    void (*cursor_rest)(struct bead_cursor *cursor);
    void (*cursor_clear)(struct bead_cursor *cursor);
};

extern const struct bead_format otf1_bead_format, otf2_bead_format;

/* Warns, once for each FAMILY of ids and ID, that FIELD at LINE has an id which DEFINITIONS, a
   file, lacks.  */
void bead_report_undefined(struct bead_cursor *cursor, uint64_t line, const char *field,
                           uint32_t family, uint64_t id, const char *definitions);

void bead_report_backwards(struct bead_cursor *cursor, uint64_t line, uint64_t ticks);

/* For a part that is named alone.  */
void bead_report_no_definitions(struct bead_trace *trace, const char *name,
                                const char *definitions);
