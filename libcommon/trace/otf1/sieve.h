/* Copies some of the records of a file of definitions or markers, each with its key-values.  */
#pragma once

#include <stdio.h>

#include "trace/otf1/line.h"

struct sieved {
    struct place place;
    struct line line;
    GString *text; /* the line with its LF, which a judge may replace */
};

/* Whether RECORD is to be written.  */
typedef bool sieve_judge(void *data, struct sieved *parsed);

/* Passes the records of PATH to JUDGE, and writes those that it accepts to OUT.  Any damage is a
   failure.  */
bool sieve_file(const char *path, enum file_kind kind, sieve_judge *judge, void *data, FILE *out,
                GError **error);
