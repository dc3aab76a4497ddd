/* What a file format provides for records.  Private to trace/; records.h has the contracts.  A
   format's trace and cursor begin with the common struct.  */
#pragma once

#include "trace/records.h"

struct record_format {
    /* Whether NAME looks like a file of a trace, other than its master or anchor file.  */
    bool (*is_part)(const char *name);
    /* These fill in a TRACE of "trace_size" zeroed bytes, except for "chosen".  The first finds
       trace->trace open.  The second makes NAME the last of the files.  */
    size_t trace_size;
    bool (*open_whole)(struct record_trace *trace, GError **error);
    bool (*open_part)(struct record_trace *trace, const char *name, GError **error);
    void (*clear)(struct record_trace *trace);

    size_t cursor_size;
    void (*cursor_start)(struct record_cursor *cursor);
    bool (*cursor_read)(struct record_cursor *cursor, struct record_block *block, GError **error);
    void (*cursor_rest)(struct record_cursor *cursor);
    void (*cursor_clear)(struct record_cursor *cursor);
};

extern const struct record_format otf1_record_format, otf2_record_format;

/* Warns, once for each FAMILY of ids and ID, that FIELD at LINE has an id which DEFINITIONS, a
   file, lacks.  */
void record_report_undefined(struct record_cursor *cursor, uint64_t line, const char *field,
                             uint32_t family, uint64_t id, const char *definitions);

void record_report_backwards(struct record_cursor *cursor, uint64_t line, uint64_t ticks);

/* For a part that is named alone.  */
void record_report_no_definitions(struct record_trace *trace, const char *name,
                                  const char *definitions);
