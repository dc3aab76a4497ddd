/* What a file format provides for records.  Private to trace/; records.h has the contracts.  A
   format's trace and cursor begin with the common struct.  */
#pragma once

#include "trace/records.h"

struct record_cursor_format {
    size_t size;
    void (*start)(struct record_cursor *cursor);
    bool (*read)(struct record_cursor *cursor, struct record_block *block, GError **error);
    void (*rest)(struct record_cursor *cursor);
    void (*clear)(struct record_cursor *cursor);
};

struct record_format {
    size_t trace_size;
    uint32_t kind_count;
    /* Whether NAME looks like a file of a trace, other than its master or anchor file.  */
    bool (*is_part)(const char *name);
    struct trace *(*open_owner)(const char *part, GError **error);
    /* Fills in the kinds, definitions and files from trace->source.  */
    bool (*describe)(struct record_trace *trace, GError **error);
    /* Makes PART the last of the files.  */
    bool (*add_part)(struct record_trace *trace, const char *part, GError **error);
    void (*clear)(struct record_trace *trace);
    const struct record_cursor_format *cursors;
};

extern const struct record_format otf1_record_format, otf2_record_format;
extern const struct record_cursor_format otf1_record_cursors, otf2_record_cursors;

/* Frees TAKEN, and returns a copy that lives as long as TRACE.  */
const char *record_trace_keep(struct record_trace *trace, char *taken);
void record_trace_define(struct record_trace *trace, struct definition definition);
/* Frees PATH.  */
void record_trace_add_file(struct record_trace *trace, char *path, enum record_section section,
                           uint32_t stream);

/* Warns, once for each FAMILY of ids and ID, that FIELD at LINE has an id which is not defined.  A
   marker's definition belongs in the cursor's own file.  */
void record_report_undefined(struct record_cursor *cursor, uint64_t line, const char *field,
                             uint32_t family, uint64_t id, bool is_marker);

void record_report_backwards(struct record_cursor *cursor, uint64_t line, uint64_t ticks);
