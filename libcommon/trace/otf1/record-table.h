/* The table of OTF's records: their keywords in every spelling, and what their fields mean.  */
#pragma once

#include "trace/record.h"

enum file_kind {
    FILE_DEFINITIONS,
    FILE_EVENTS,
    FILE_SNAPSHOTS,
    FILE_SUMMARIES,
    FILE_MARKERS,
    FILE_KIND_COUNT
};

enum otf1_kind {
    DEFINE_VERSION,
    DEFINE_UNIQUE_ID,
    DEFINE_CREATOR,
    DEFINE_COMMENT,
    DEFINE_RESOLUTION,
    DEFINE_TIME_RANGE,
    DEFINE_PROCESS,
    DEFINE_PROCESS_GROUP,
    DEFINE_ATTRIBUTE_LIST,
    DEFINE_ATTRIBUTES_OF,
    DEFINE_SUBSTITUTES,
    DEFINE_FUNCTION,
    DEFINE_FUNCTION_GROUP,
    DEFINE_COLLECTIVE,
    DEFINE_COUNTER,
    DEFINE_COUNTER_GROUP,
    DEFINE_COUNTER_ASSIGNMENT,
    DEFINE_SOURCE_LINE,
    DEFINE_SOURCE_FILE,
    DEFINE_FILE,
    DEFINE_FILE_GROUP,
    DEFINE_KEY,
    DEFINE_SAMPLE_POINT,

    OTF1_ENTER,
    OTF1_LEAVE,
    OTF1_SEND,
    OTF1_RECEIVE,
    OTF1_COUNTER,
    OTF1_COLLECTIVE,
    OTF1_COLLECTIVE_BEGIN,
    OTF1_COLLECTIVE_END,
    OTF1_FILE_OPERATION,
    OTF1_FILE_BEGIN,
    OTF1_FILE_END,
    OTF1_OLD_FILE_BEGIN,
    OTF1_OLD_FILE_END,
    OTF1_PUT,
    OTF1_PUT_REMOTE_END,
    OTF1_GET,
    OTF1_TRANSFER_END,
    OTF1_PROCESS_BEGIN,
    OTF1_PROCESS_END,
    OTF1_COMMENT,
    OTF1_NO_OP,

    SNAPSHOT_COMMENT,
    SNAPSHOT_CALL,
    SNAPSHOT_SEND,
    SNAPSHOT_FILE,
    SNAPSHOT_COLLECTIVE,
    SNAPSHOT_FILE_OPERATION,
    SNAPSHOT_COLLECTIVE_COUNT,
    SNAPSHOT_COUNTER,

    TOTAL_COMMENT,
    TOTAL_FUNCTION,
    TOTAL_FUNCTION_GROUP,
    TOTAL_MESSAGES,
    TOTAL_COLLECTIVES,
    TOTAL_FILE,
    TOTAL_FILE_GROUP,

    MARKER_DEFINITION,
    MARKER_OCCURRENCE,

    /* Not a record of its own: it belongs to the next one.  */
    KEY_VALUE,
    OTF1_KIND_COUNT
};

enum field_type {
    FIELD_32,
    FIELD_64,
    FIELD_STRING,
    FIELD_LIST,   /* of 32-bit numbers, each followed by a comma */
    FIELD_DIGITS, /* any number of hexadecimal digits */
};

/* What an id refers to.  */
enum token_kind {
    TOKEN_PROCESS,
    TOKEN_COMMUNICATOR,
    TOKEN_ATTRIBUTE_LIST,
    TOKEN_FUNCTION,
    TOKEN_FUNCTION_GROUP,
    TOKEN_COLLECTIVE,
    TOKEN_COUNTER,
    TOKEN_COUNTER_GROUP,
    TOKEN_SOURCE_LINE,
    TOKEN_SOURCE_FILE,
    TOKEN_FILE,
    TOKEN_FILE_GROUP,
    TOKEN_KEY,
    TOKEN_KIND_COUNT,
    /* Only records refer to these.  */
    TOKEN_MARKER = TOKEN_KIND_COUNT,
    TOKEN_PROCESS_OR_GROUP
};

/* What a field's value, or each member of its list, stands for.  */
struct meaning {
    enum value_type type;
    unsigned flags;                      /* enum record_field_flag */
    enum token_kind kind;                /* of a name */
    bool is_sample;                      /* of the counter in the field before */
    const struct vocabulary *vocabulary; /* of a word */
};

struct field {
    const char *name;
    enum field_type type;
    struct meaning meaning;
    /* All NULL if no keyword comes before the value.  */
    const char *keyword, *long_keyword, *old_keyword;
    bool optional;
};

enum {
    OTF1_FIELDS = 9
};

struct otf1_record_type {
    const char *name;
    unsigned files; /* a bit for each enum file_kind that may hold it */
    const char *keyword, *long_keyword;
    int number; /* libotf's */
    enum record_trait trait;
    struct field fields[OTF1_FIELDS + 1]; /* up to one without a name */
};

extern const struct otf1_record_type otf1_record_types[OTF1_KIND_COUNT];

/* The types of key-values that the reader tells apart.  */
enum {
    KEY_TYPE_U64 = 8,
    KEY_TYPE_BYTES = 11
};
