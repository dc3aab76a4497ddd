/* A trace of any format: its definitions, and cursors over its streams.

   Ids that events use but nothing defines are met only while reading.  So that definitions need no
   lock and every thread sees the same indexes, a cursor only lists them, and from then on its
   batches are not to be used.  The caller passes the list to trace_define_missing and reads again.
 */
#pragma once

#include "trace/definitions.h"
#include "trace/event.h"
#include "util/diagnostics.h"
#include "util/ranks.h"

enum {
    TRACE_DEFAULT_BUFFER = 1 << 20
};

struct stream {
    const char *path; /* of its events, for messages */
    uint64_t size;    /* of that file */
    /* The processes that are known to be in it.  With none, reading it will tell.  */
    const uint32_t *processes;
    uint32_t process_count;
};

struct trace {
    const struct trace_format *format;
    struct definitions *definitions;
    struct diagnostics *diagnostics; /* about the master file and the definitions */
    struct stream *streams;          /* in order of id */
    uint32_t stream_count;
    bool has_events, has_summaries;
};

/* Its members mean something only to the format.  */
struct missing_id {
    uint64_t id, line;
    uint32_t kind, stream;
};

/* What a reader is given, and what it reports.  One thread may use it for many streams in turn.  */
struct reading {
    size_t buffer_size;
    struct diagnostics *diagnostics; /* may be NULL */
    GArray *missing;                 /* struct missing_id */
    uint64_t bytes_read;             /* grows by a stream's size as it is read */
    bool calls_only; /* operations and samples may come as EVENT_OTHER, and go unchecked */
    bool with_bytes; /* records come with their stored form */
};

struct cursor {
    const struct cursor_format *format;
    uint32_t stream;
    uint32_t process; /* of the last event so far, or NO_INDEX */
    uint64_t time;    /* likewise, or 0 */
};

/* A place between two batches of a stream, from which reading can start again.  It is one block of
   SIZE bytes, which may be copied.  It holds until the trace's definitions are replaced.  */
struct cursor_position {
    size_t size;
    uint32_t stream;
    uint32_t process; /* this and the time are the cursor's */
    uint64_t time;
    uint64_t chunk; /* the offset in the file at which reading starts again */
    char state[];   /* the rest of what the format needs, such as operations that have begun */
};

/* NAME is a master or anchor file, its stem, or a directory with exactly one trace.  */
struct trace *trace_open(const char *name, GError **error);
/* Quicker, for those who read no stream: the sizes of the streams may be 0.  */
struct trace *trace_open_unmeasured(const char *name, GError **error);
/* The same on every rank, but only the root reads the master file and definitions.  */
struct trace *trace_open_together(struct ranks *ranks, const char *name, GError **error);
void trace_close(struct trace *trace);

/* Whether PATH is named as the files of traces are.  */
bool trace_is_file_name(const char *path);

/* Gives the ids in MISSING placeholders, and a warning.  This replaces trace->definitions and
   trace->streams, but the streams keep their order.  */
void trace_define_missing(struct trace *trace, GArray *missing);

typedef void summary_function(void *data, const struct summary *summary);

/* Passes each summary of STREAM to TAKE.  Only if trace->has_summaries.  */
bool trace_read_summaries(const struct trace *trace, uint32_t stream, struct reading *reading,
                          summary_function *take, void *data, GError **error);

/* Several threads may each use cursors of their own.  A stream that cannot be read is damage, and
   gives a cursor without events.  */
struct cursor *cursor_open(const struct trace *trace, uint32_t stream, struct reading *reading);
void cursor_close(struct cursor *cursor);

/* Fills BATCH, which at the end of the stream has no events.  Fails only past a limit, or for a
   lack of memory or descriptors.  */
bool cursor_read(struct cursor *cursor, struct batch *batch, GError **error);

/* The earliest begin of the operations that have begun and are still to come, or UINT64_MAX.  */
uint64_t cursor_pending_since(const struct cursor *cursor);

/* Offers CURSOR a second thread until it is closed.  It takes it if most of its work, such as
   inflating, can be done there.  */
bool cursor_use_thread(struct cursor *cursor);

/* Where CURSOR stands after its last batch.  Free it with g_free.  */
struct cursor_position *cursor_tell(struct cursor *cursor);

/* A cursor that gives the events that the cursor of POSITION gave from there on, though perhaps in
   other batches.  It reads nothing of the stream before the position's chunk.  */
struct cursor *cursor_open_at(const struct trace *trace, const struct cursor_position *position,
                              struct reading *reading);
