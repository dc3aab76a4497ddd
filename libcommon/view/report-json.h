/* A report as JSON, for saved profiles and the web page.  doc/saved-profiles.md has the members. */
#pragma once

#include "view/json.h"
#include "view/report.h"

/* For a reader that has less room, or needs more than the numbers.  */
struct report_json_options {
    size_t most_rows;                  /* of a table; the rest count as omitted.  0: all */
    const char *const *omitted_tables; /* their keys, ending with NULL; or NULL */
    /* Each may be NULL, and adds members to the object of a table, or of one of its columns, of
       which ROWS rows were written.  */
    void (*add_to_table)(struct json *json, const struct table *table, size_t rows);
    void (*add_to_column)(struct json *json, const struct table *table, size_t column, size_t rows);
};

/* OPTIONS may be NULL.  */
void report_write_json(struct json *json, const char *key, const struct report *report,
                       const struct report_json_options *options);
