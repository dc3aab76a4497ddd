/* What the lowering of events and of summaries share: from ids to indexes.  */
#pragma once

#include "trace/otf1/otf1.h"
#include "trace/otf1/reader.h"

struct lowering {
    struct reader reader;
    const struct otf1_trace *trace;
    uint32_t stream, stream_id;
    uint32_t process;     /* NO_INDEX while records are to be skipped */
    struct idmap missing; /* the ids that were listed already */
};

void lowering_open(struct lowering *lowering, const struct trace *trace, uint32_t stream,
                   enum file_kind kind, struct reading *reading);
bool lowering_close(struct lowering *lowering);

/* As reader_read.  Returns true if the line is a record or key-value to use.  */
bool lowering_read(struct lowering *lowering, struct line *line);

/* What ID means in this stream.  If nothing, lists it as missing and returns NULL.  */
const struct token *lowering_token(struct lowering *lowering, enum token_kind kind, uint64_t id);

/* The index of that token, or NO_INDEX.  */
uint32_t lowering_index(struct lowering *lowering, enum token_kind kind, uint64_t id);

/* The same for a reference, in which 0 means none; and for one to another process.  */
uint32_t lowering_reference(struct lowering *lowering, enum token_kind kind, uint64_t id);
uint32_t lowering_peer(struct lowering *lowering, uint64_t id);
