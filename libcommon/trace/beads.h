/* A trace, or one file of it, read as beads: every record as it stands, with nothing mended.  */
#pragma once

#include "trace/bead.h"
#include "trace/trace.h"

enum bead_section {
    SECTION_MASTER,
    SECTION_DEFINITIONS,
    SECTION_MARKERS,
    SECTION_EVENTS,
    SECTION_SUMMARIES,
    SECTION_SNAPSHOTS,
    SECTION_COUNT
};

struct bead_file {
    const char *path;
    enum bead_section section;
    uint32_t stream; /* NO_INDEX if the file belongs to the whole trace */
};

struct bead_trace {
    const struct bead_format *format;
    const struct bead_kind *kinds;
    const struct entity *entities;
    const struct bead_file *files; /* all that the trace has */
    uint32_t kind_count, entity_count, file_count;
    /* The files that the name stands for, in order, as uint32_t.  For a stream's file that is the
       file itself, and then those of its section in the streams of its descendants.  */
    GArray *chosen;

    bool whole;     /* it was not named by one of its parts */
    bool has_bytes; /* beads have offsets, and can have their bytes */
    uint64_t ticks_per_second;
    struct trace *trace;             /* the same trace for events; only if it is whole */
    struct diagnostics *diagnostics; /* from opening it; cursors may find some of them again */
};

/* NAME is what trace_open takes, or any other file of a trace.  */
struct bead_trace *bead_trace_open(const char *name, GError **error);
void bead_trace_close(struct bead_trace *trace);

struct bead_reading {
    size_t buffer_size;
    bool with_bytes;
    struct diagnostics *diagnostics;
};

struct bead_cursor {
    const struct bead_trace *trace;
    uint32_t file;
    struct bead_reading reading;
    bool ended;
    struct bead_faults *faults;
};

/* A file that cannot be read is damage, and has no beads.  Only one thread at a time may use the
   cursors of a trace.  */
struct bead_cursor *bead_cursor_open(const struct bead_trace *trace, uint32_t file,
                                     const struct bead_reading *reading);
void bead_cursor_close(struct bead_cursor *cursor);

/* Adds to BLOCK until it has no room, or cursor->ended.  Fails only past a limit.  */
bool bead_cursor_read(struct bead_cursor *cursor, struct bead_block *block, GError **error);

/* Gives up the cursor's descriptor until the next read.  */
void bead_cursor_rest(struct bead_cursor *cursor);

/* The time of the first event of any stream, or 0.  */
uint64_t bead_trace_origin(const struct bead_trace *trace);
