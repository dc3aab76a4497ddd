/* Copies some of the records of a file of definitions or markers, each with its key-values.  */
#pragma once

#include <stdio.h>

#include "trace/otf1/line.h"

struct parsed_record {
    struct place place;
    struct line line;
    GString *text; /* the line with its LF, which the test may replace */
};

/* Whether PARSED is to be written.  */
typedef bool record_test(void *data, struct parsed_record *parsed);

/* Passes the records of PATH to KEEPS, and writes those that it accepts to OUT.  Any damage is a
   failure.  */
bool rewrite_file(const char *path, enum file_kind kind, record_test *keeps, void *data, FILE *out,
                  GError **error);
