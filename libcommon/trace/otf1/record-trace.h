/* An OTF trace that is open for records.  */
#pragma once

#include "trace/otf1/record-kinds.h"
#include "trace/record-format.h"

struct otf1_record_trace {
    struct record_trace common;
    /* Those of common.trace, or else the two below.  */
    const struct layout *layout;
    const struct tokens *tokens;
    struct layout own_layout;
    struct tokens own_tokens;
    bool has_definitions; /* without any, one warning stands for all undefined ids */

    struct record_kind kinds[KIND_COUNT];
    GArray *defined, *files;
    uint32_t first_definition[TOKEN_KIND_COUNT]; /* the tokens of a kind follow in their order */
    struct idmap markers; /* definitions, by stream and id; stream 0 has the first of each id */
    GStringChunk *strings;
};

/* The definition that ID of FAMILY is in the stream with the id STREAM, or NO_INDEX.  */
uint32_t otf1_find_definition(const struct otf1_record_trace *trace, uint32_t family,
                              uint32_t stream, uint32_t id);

/* The token of an DEFINITION of KIND.  */
const struct token *otf1_definition_token(const struct otf1_record_trace *trace,
                                          enum token_kind kind, uint32_t definition);
