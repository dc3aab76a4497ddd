/* What the rows and fields of OTF's table mean to those who read records.  */
#pragma once

#include "trace/otf1/tokens.h"

/* A kind is an enum otf1_kind, or one of these.  */
enum {
    KIND_BAD = OTF1_KIND_COUNT,
    KIND_STREAM, /* of the master file */
    KIND_COUNT
};

/* A family of ids is an enum token_kind, or one of these.  */
enum {
    FAMILY_MARKER = TOKEN_KIND_COUNT,
    FAMILY_PROCESS_OR_GROUP
};

struct meaning {
    enum value_type type;
    unsigned flags;
    uint32_t family;                     /* for a name */
    const struct vocabulary *vocabulary; /* for a word */
};

extern const struct meaning otf1_meanings[MEANING_COUNT];

void otf1_describe_kinds(struct record_kind kinds[KIND_COUNT]);
