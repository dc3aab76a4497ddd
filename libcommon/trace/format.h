/* What a file format provides.  Private to trace/; trace.h has the contracts.  A format's trace
   and cursor begin with the common struct.  */
#pragma once

#include "trace/trace.h"
#include "util/serializer.h"

/* Indexes the tables of what only some programs need, such as writing markers.  */
enum format_id {
    FORMAT_OTF1,
    FORMAT_OTF2,
    FORMAT_COUNT
};

struct cursor_format {
    struct cursor *(*open)(const struct trace *trace, uint32_t stream, struct reading *reading);
    bool (*read)(struct cursor *cursor, struct batch *batch, GError **error);
    /* Packs the state of CURSOR, or unpacks it into one that has just been opened.  Returns the
     * chunk of that position.  */
    uint64_t (*pack)(struct serializer *state, struct cursor *cursor);
    uint64_t (*pending_since)(const struct cursor *cursor);
    bool (*use_thread)(struct cursor *cursor); /* may be NULL */
    void (*close)(struct cursor *cursor);
};

struct trace_format {
    enum format_id id;
    const char *suffix; /* of the master or anchor file */
    /* If NAME is another file of a trace, and stands beside that one: its name.  May be NULL.  */
    char *(*main_file_of)(const char *name);
    /* Ends the name of a file in a directory that is called as that file's stem.  May be NULL.  */
    const char *inner_suffix;

    struct trace *(*open)(const char *path, GError **error);
    void (*measure)(struct trace *trace); /* sets the sizes of the streams, if "open" does not */
    /* Packs TRACE, which has just been opened.  On a receiver, where TRACE is NULL, returns a copy
       without the diagnostics.  */
    struct trace *(*pack)(struct serializer *serializer, const char *path, struct trace *trace);
    void (*clear)(struct trace *trace); /* what is not in the common struct */
    void (*define_missing)(struct trace *trace, const struct missing_id *missing, size_t count);
    bool (*read_summaries)(const struct trace *trace, uint32_t stream, struct reading *reading,
                           summary_function *take, void *data, GError **error);
    const struct cursor_format *cursors;
};

extern const struct trace_format otf1_format, otf2_format;
extern const struct cursor_format otf1_cursor_format, otf2_cursor_format;
