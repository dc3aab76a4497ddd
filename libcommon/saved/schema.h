/* The tables of a saved profile, described once for the writer and the reader.  Private to saved/.
 */
#pragma once

#include "metric/profile.h"

#define SAVED_FORMAT "otfutils-profile"

/* Rises only when an older reader would misread a file: new members and columns do not count.  */
enum {
    SAVED_VERSION = 1
};

/* In the order of the file.  To save more, add a table or a field in schema.c, marked "added".  */
enum table_id {
    SAVED_TRACE,
    SAVED_COMMENTS,
    SAVED_PROCESSES,
    SAVED_GROUPS,
    SAVED_SOURCE_LINES,
    SAVED_FUNCTIONS,
    SAVED_COUNTERS,
    SAVED_COLLECTIVES,
    SAVED_COMMUNICATORS,
    SAVED_FILES,
    SAVED_DIAGNOSTICS,
    SAVED_PATHS,
    SAVED_CALLS,
    /* Nothing refers to the others by name.  Raise this count with each new table.  */
    SAVED_TABLES = SAVED_CALLS + 19
};

enum field_type {
    FIELD_UINT32,
    FIELD_UINT64,
    FIELD_REAL,
    FIELD_BOOL,
    FIELD_STRING,
    FIELD_WORD,     /* an enum */
    FIELD_INDEX,    /* of a row of "target" */
    FIELD_CALL,     /* a row of the process's calls, saved as its path */
    FIELD_MEMBERS,  /* of a struct communicator */
    FIELD_SELECTED, /* of a process: in the profile, not in the row */
    FIELD_LABEL,    /* a function's short name: written, but not read */
};

struct field {
    const char *key; /* NULL ends a list */
    size_t offset;
    enum field_type type;
    bool optional; /* may be null */
    /* Older files lack the column.  It is then null if it may be (a real is NAN), and else 0.  */
    bool added;
    bool in_definitions; /* of SAVED_TRACE: the offset is in the definitions, not the profile */
    enum table_id target;
    const char *at_most; /* of a FIELD_UINT64 of a process: a column that it cannot exceed */
    const char *(*word)(unsigned value); /* NULL past the last */
};

enum table_home {
    HOME_OWN,           /* the writer and the reader see to it */
    HOME_DEFINITIONS,   /* an array and its count */
    HOME_PROCESS_TABLE, /* of the profile; the first column is "process" */
};

struct table_schema {
    const char *key;
    size_t row_size;
    enum table_home home;
    size_t offset, count_offset;
    bool added; /* older files lack the table, which then has no rows */
    const struct field *fields;
};

extern const struct table_schema saved_tables[SAVED_TABLES];
