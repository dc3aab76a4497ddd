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

/* For a file of the trace MASTER that is named alone: only the layout and the tokens, as far as
   they can be read, and with no diagnostics.  */
struct trace *otf1_open_definitions(const char *master, GError **error);

bool otf1_read_summaries(const struct trace *trace, uint32_t stream, struct reading *reading,
                         summary_function *take, void *data, GError **error);
