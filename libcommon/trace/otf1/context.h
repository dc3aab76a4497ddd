/* A file of a stream, read with the time and process that its context lines set.  */
#pragma once

#include "trace/otf1/otf1.h"

struct context {
    const struct otf1_trace *trace;
    uint32_t stream, stream_id;
    struct text text;
    struct line_decoder decoder;

    uint64_t time; /* never decreases */
    uint32_t process_id;
    uint32_t process; /* NO_INDEX while records are to be skipped */
    bool has_time, has_process;
    bool behind; /* the file's clock is earlier than "time" */

    uint64_t record_time;   /* of the last record */
    unsigned context_lines; /* since then */
    struct idmap missing;   /* the ids that were listed already */
};

void context_open(struct context *context, const struct trace *trace, uint32_t stream,
                  enum file_kind kind, struct reading *reading);
void context_close(struct context *context);

/* Reads one line of a block that is ready.  Returns true if it is a record or key-value to use.  */
bool context_read_line(struct context *context, struct line *line);

/* Reports a file that is empty, or lacks the closing lines that its writer always adds.  */
void context_check_ending(struct context *context);

/* What ID means in this stream.  If nothing, lists it as missing and returns NULL.  */
const struct token *context_token(struct context *context, enum token_kind kind, uint64_t id);

/* The index of that token, or NO_INDEX.  */
uint32_t context_index(struct context *context, enum token_kind kind, uint64_t id);

/* The same for a reference, in which 0 means none; and for one to another process.  */
uint32_t context_reference(struct context *context, enum token_kind kind, uint64_t id);
uint32_t context_peer(struct context *context, uint64_t id);
