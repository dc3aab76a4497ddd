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

struct trace_format {
    enum format_id id;
    /* If the directory entry NAME belongs to a trace of this format, returns the name of that
       trace's master or anchor file, which need not exist; else NULL.  */
    char *(*main_file_of)(const char *name);
    const char *suffix; /* of that file */
    /* Ends the name of a file in a directory that is called as that file's stem.  May be NULL.  */
    const char *inner_suffix;

    struct trace *(*open)(const char *path, GError **error);
    void (*measure)(struct trace *trace); /* sets the sizes of the streams, if "open" does not */
    /* Packs TRACE, which has just been opened.  On a receiver, where TRACE is NULL, returns a copy
       without the diagnostics.  */
    struct trace *(*pack)(struct serializer *serializer, const char *path, struct trace *trace);
    void (*close)(struct trace *trace);
    void (*define_missing)(struct trace *trace, const struct missing_id *missing, size_t count);
    bool (*read_summaries)(const struct trace *trace, uint32_t stream, struct reading *reading,
                           summary_function *take, void *data, GError **error);

    struct cursor *(*cursor_open)(const struct trace *trace, uint32_t stream,
                                  struct reading *reading);
    bool (*cursor_read)(struct cursor *cursor, struct batch *batch, GError **error);
    /* Sets the process, time and chunk of POSITION, and packs the rest of the cursor's state.  */
    void (*cursor_tell)(struct cursor *cursor, struct cursor_position *position,
                        struct serializer *state);
    /* Moves a cursor that has just been opened.  STATE unpacks what cursor_tell packed.  */
    void (*cursor_seek)(struct cursor *cursor, const struct cursor_position *position,
                        struct serializer *state);
    uint64_t (*cursor_pending_since)(const struct cursor *cursor);
    bool (*cursor_use_thread)(struct cursor *cursor); /* may be NULL */
    void (*cursor_close)(struct cursor *cursor);
};

extern const struct trace_format otf1_format, otf2_format;
