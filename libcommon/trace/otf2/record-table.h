/* The table of OTF2's records, and libotf2's callbacks for all of them.  Private to trace/.  */
#pragma once

#include "trace/otf2/library.h"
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
    OF_LOCATION_GROUP, /* up to here, in the order of OTF2_Type */
    OF_NODE,
    OF_CALL_SITE,
    OF_CALL_PATH,
    OF_MEMBER,
    OF_DIMENSION,
    OF_TOPOLOGY,
    OF_IO_PARADIGM,
    OF_MARKER,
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

enum {
    SCOPE_KINDS = 6
};

struct parameter {
    const char *name;
    enum argument_form form;
    unsigned flags;
    enum family family;
    const struct vocabulary *vocabulary;
    const enum family *scopes; /* SCOPE_KINDS of them */
};

union argument {
    uint64_t number;
    double real;
    const void *pointer;
};

struct otf2_record {
    const char *name; /* libotf2's, such as "MpiSend" */
    enum record_trait trait;
    int number;
    struct parameter parameters[RECORD_FIELDS + 1]; /* up to one without a name */
};

/* Rows that no callback delivers.  */
enum {
    ROW_ANCHOR,
    ROW_ANCHOR_PROPERTY,
    ROW_UNKNOWN
};

extern const struct otf2_record otf2_records[];
extern const unsigned otf2_record_count;

struct arrival {
    unsigned row;
    const union argument *arguments;
    /* Only of an event.  */
    uint64_t time;
    const OTF2_AttributeList *attributes;
};

/* The user data of every callback begins with this.  */
struct recipient {
    void (*take)(struct recipient *recipient, const struct arrival *arrival);
};

/* Each passes every record of its file to RECIPIENT, and returns false after reporting damage.  */
bool otf2_deliver_definitions(struct otf2_archive *archive, struct recipient *recipient,
                              struct diagnostics *diagnostics);
bool otf2_deliver_local_definitions(struct otf2_archive *archive, OTF2_LocationRef location,
                                    struct recipient *recipient, struct diagnostics *diagnostics);
bool otf2_deliver_markers(struct otf2_archive *archive, struct recipient *recipient,
                          struct diagnostics *diagnostics);

/* Free the result with OTF2_EvtReaderCallbacks_Delete.  */
OTF2_EvtReaderCallbacks *otf2_delivering_callbacks(void);
