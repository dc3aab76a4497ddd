/* An open OTF trace.  */
#pragma once

#include "trace/format.h"
#include "trace/otf1/fast.h"
#include "trace/otf1/tokens.h"

/* A missing id of this kind is a process whose records were met in a stream that lists none.  The
   other kinds are enum token_kind.  */
enum {
    MISSING_MEMBER = TOKEN_KIND_COUNT
};

struct otf1_trace {
    struct trace common; /* its streams are the layout's */
    struct layout layout;
    struct tokens tokens;
    fast_path *fast_path; /* NULL leaves every line to the general decoder */
};

struct cursor *otf1_cursor_open(const struct trace *trace, uint32_t stream,
                                struct reading *reading);
bool otf1_cursor_read(struct cursor *common, struct batch *batch, GError **error);
uint64_t otf1_cursor_pending_since(const struct cursor *common);
bool otf1_cursor_use_thread(struct cursor *common);
void otf1_cursor_tell(struct cursor *common, struct cursor_position *position,
                      struct serializer *state);
void otf1_cursor_seek(struct cursor *common, const struct cursor_position *position,
                      struct serializer *state);
void otf1_cursor_close(struct cursor *common);

bool otf1_read_summaries(const struct trace *trace, uint32_t stream, struct reading *reading,
                         summary_function *take, void *data, GError **error);
