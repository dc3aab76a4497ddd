/* An OTF trace that is open for beads.  */
#pragma once

#include "trace/bead-format.h"
#include "trace/otf1/bead-kinds.h"

struct otf1_bead_trace {
    struct bead_trace common;
    /* Those of common.trace, or else the two below.  */
    const struct layout *layout;
    const struct tokens *tokens;
    struct layout own_layout;
    struct tokens own_tokens;
    bool has_definitions; /* without any, one warning stands for all undefined ids */

    struct bead_kind kinds[KIND_COUNT];
    GArray *entities, *files;
    uint32_t first_entity[TOKEN_KIND_COUNT]; /* the tokens of a kind follow in their order */
    struct idmap markers; /* entities, by stream and id; stream 0 has the first of each id */
    GStringChunk *strings;
};

/* The entity that ID of FAMILY is in the stream with the id STREAM, or NO_INDEX.  */
uint32_t otf1_find_entity(const struct otf1_bead_trace *trace, uint32_t family, uint32_t stream,
                          uint32_t id);

/* The token of an ENTITY of KIND.  */
const struct token *otf1_entity_token(const struct otf1_bead_trace *trace, enum token_kind kind,
                                      uint32_t entity);
