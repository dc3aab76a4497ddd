/* From OTF's tokens to the definitions that all formats share.  */
#pragma once

#include "trace/otf1/tokens.h"

/* OTF's bits for the properties of a counter.  */
enum {
    COUNTER_ABSOLUTE_MASK = 0x3,
    COUNTER_SCOPE_MASK = 0xc,
    COUNTER_TYPE_MASK = 0x1e0,
    COUNTER_TYPE_FLOAT = 0x100
};

/* Also sets the index of each token.  The processes are left without streams.  */
struct definitions *resolve_tokens(struct tokens *tokens);
