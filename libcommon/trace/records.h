/* A trace, or one file of it, read as records: every record as it stands, with nothing mended.  */
#pragma once

#include "trace/record.h"
#include "trace/trace.h"
#include "util/idmap.h"

enum record_section {
    SECTION_MASTER,
    SECTION_DEFINITIONS,
    SECTION_MARKERS,
    SECTION_EVENTS,
    SECTION_SUMMARIES,
    SECTION_SNAPSHOTS,
    SECTION_COUNT
};

struct record_file {
    const char *path;
    enum record_section section;
    uint32_t stream; /* NO_INDEX if the file belongs to the whole trace */
};

struct record_trace {
    const struct record_format *format;
    struct record_kind *kinds;
    struct definition *defined;
    struct record_file *files; /* all that the trace has */
    uint32_t kind_count, defined_count, file_count;
    /* The files that the name stands for, in order, as uint32_t.  For a stream's file that is the
       file itself, and then those of its section in the streams of its descendants.  */
    GArray *chosen;

    bool whole;     /* it was not named by one of its parts */
    bool is_binary; /* its bytes are no text; the "lines" of a record have no LF */
    uint64_t ticks_per_second;
    struct trace *trace;             /* the same trace for events; only if it is whole */
    struct diagnostics *diagnostics; /* from opening it; cursors may find some of them again */

    /* Private to trace/.  */
    struct trace *source;         /* "trace", or for a part whatever its format could open */
    const char *definitions_path; /* where a missing definition should have been */
    bool has_definitions;         /* without any, one warning stands for all undefined ids */
    GStringChunk *strings;
};

/* NAME is what trace_open takes, or any other file of a trace.  */
struct record_trace *record_trace_open(const char *name, GError **error);
void record_trace_close(struct record_trace *trace);

struct record_cursor {
    const struct record_trace *trace;
    const struct record_file *file;
    struct reading reading;
    bool ended;
    struct record next;     /* what is known of the next record before it is read */
    struct idmap undefined; /* the ids that were warned of */
};

/* A file that cannot be read is damage, and has no records.  Only one thread at a time may use the
   cursors of a trace.  */
struct record_cursor *record_cursor_open(const struct record_trace *trace, uint32_t file,
                                         const struct reading *reading);
void record_cursor_close(struct record_cursor *cursor);

/* Adds to BLOCK until it has no room, or cursor->ended.  Fails only past a limit, or for a lack of
   memory or descriptors.  */
bool record_cursor_read(struct record_cursor *cursor, struct record_block *block, GError **error);

/* Gives up the cursor's descriptor until the next read.  */
void record_cursor_rest(struct record_cursor *cursor);

/* The time of the first event of any stream, or 0.  */
uint64_t record_trace_origin(const struct record_trace *trace);
