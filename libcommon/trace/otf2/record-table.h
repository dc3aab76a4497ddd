/* The table of OTF2's records, and a decoded record.  Private to trace/.  */
#pragma once

#include <otf2/otf2.h>

#include "trace/otf2/chunks.h"
#include "trace/otf2/record-rows.h"
#include "trace/record.h"

/* What an id refers to.  */
enum family {
    OF_STRING,
    OF_ATTRIBUTE,
    OF_LOCATION,
    OF_REGION,
    OF_GROUP,
    OF_METRIC,
    OF_COMMUNICATOR,
    OF_PARAMETER,
    OF_WINDOW,
    OF_SOURCE,
    OF_CONTEXT,
    OF_GENERATOR,
    OF_FILE,
    OF_HANDLE,
    OF_LOCATION_GROUP,
    MAPPED_FAMILIES, /* those above are in the order of OTF2_Type and of the mapping tables */
    OF_NODE = MAPPED_FAMILIES,
    OF_CALL_SITE,
    OF_CALL_PATH,
    OF_MEMBER,
    OF_DIMENSION,
    OF_TOPOLOGY,
    OF_IO_PARADIGM,
    OF_MARKER,
    OF_PARADIGM,
    OF_WORLD, /* the locations of a paradigm in order of rank; its id is the paradigm */
    OF_NOTHING
};

enum argument_form {
    FORM_UNSIGNED,
    FORM_SIGNED,
    FORM_REAL,
    FORM_TIME,
    FORM_WORDS,
    FORM_TEXT,
    FORM_REFERENCE,
    FORM_RANK,       /* in the record's communicator or window */
    FORM_TYPED,      /* the argument before gives its type */
    FORM_SCOPED,     /* a reference; the argument before says to what, by "scopes" */
    FORM_HIDDEN,     /* it only helps to read others */
    FORM_REFERENCES, /* these have their length in the argument before */
    FORM_MEMBERS,
    FORM_SAMPLES, /* these come after a length and an array of types */
    FORM_PROPERTIES,
    FORM_MAPPING,
};

enum encoding {
    ENCODING_FIXED,
    ENCODING_COMPRESSED,
    ENCODING_ID,      /* compressed, and in an event mapped */
    ENCODING_COMPOUND /* the form says how */
};

enum {
    SCOPE_KINDS = 6
};

struct parameter {
    const char *name;
    enum argument_form form;
    enum encoding encoding;
    unsigned width; /* of a number, in bytes */
    unsigned flags;
    enum family family;
    const struct vocabulary *vocabulary;
    const enum family *scopes; /* SCOPE_KINDS of them */
};

union argument {
    uint64_t number;
    struct {
#if G_BYTE_ORDER == G_BIG_ENDIAN
        uint32_t high_half;
#endif
        uint32_t id; /* a number of 32 bits */
    };
    double real;
    const void *pointer;
    OTF2_AttributeValue value;
};

struct otf2_kind {
    const char *name; /* libotf2's, such as "MpiSend" */
    enum record_trait trait;
    int number;
    struct parameter parameters[RECORD_FIELDS + 1]; /* up to one without a name */
};

#define OTF2_STORED_ROWS(X)                                                                        \
    OTF2_EVENTS(X)                                                                                 \
    OTF2_GLOBAL_DEFINITIONS(X)                                                                     \
    OTF2_DEFINITIONS(X) OTF2_LOCAL_DEFINITIONS(X) OTF2_MARKERS(X) OTF2_SNAPSHOTS(X)
#define ENUMERATE_ROW(name, ...) ROW_##name,

/* Each has libotf2's name, such as ROW_MpiSend.  */
enum otf2_row {
    ROW_Anchor,
    ROW_AnchorProperty,
    ROW_Unknown,
    OTF2_BARE_EVENTS(ENUMERATE_ROW) OTF2_STORED_ROWS(ENUMERATE_ROW) ROW_COUNT
};

extern const struct otf2_kind otf2_kinds[ROW_COUNT];
extern const uint8_t otf2_rows_by_type[CONTENT_COUNT][UINT8_MAX + 1]; /* 0 if unknown */

/* The words of a row's name in lower case, such as "mpi-send", for g_free.  */
char *otf2_row_words(enum otf2_row row);

static inline enum otf2_row otf2_row_of(enum otf2_content content, uint8_t type)
{
    return (enum otf2_row)MAX(otf2_rows_by_type[content][type], ROW_Unknown);
}

struct otf2_attribute {
    OTF2_AttributeRef id;
    OTF2_Type type;
    OTF2_AttributeValue value;
};

/* An event has global ids and corrected times here, and the stored ones in its frame.  */
struct otf2_record {
    enum otf2_row row;
    uint32_t attribute_count;
    const struct otf2_attribute *attributes;
    uint64_t number; /* in its file, from 1 */
    uint64_t time;
    union argument arguments[RECORD_FIELDS]; /* one for each of the row's parameters */
    struct otf2_frame frame;
};
