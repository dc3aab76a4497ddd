/* The text of a saved profile, parsed.  Private to saved/.  */
#pragma once

#include <json.h>
#include <stdio.h>

#include "saved/schema.h"

/* The first rows of a table, as far as they are lines of integers as we write them.  They are
   nearly all of a large file, and as objects of json-c would take ten times the time and memory. */
struct plain_rows {
    GArray *cells; /* uint64_t; NULL if there are none */
    size_t count, width;
};

struct document {
    struct json_object *root; /* without the plain rows */
    struct plain_rows plain[SAVED_TABLES];
};

/* DOCUMENT starts as zeros.  Clear it after a failure too.  */
bool document_parse(struct document *document, FILE *file, GError **error);
void document_clear(struct document *document);

bool document_fail_foreign(GError **error);
