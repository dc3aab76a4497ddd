/* One table of a saved profile, checked and turned into structs.  Private to saved/.  */
#pragma once

#include "saved/document.h"
#include "saved/schema.h"

/* What the tables of a file are read with.  */
struct loading {
    struct document document;
    struct definitions *definitions; /* keeps the strings */
    uint32_t counts[SAVED_TABLES];   /* of rows */
    bool *selected;                  /* by process */
};

/* Checks that every table is there, and sets the counts.  */
bool loading_count_rows(struct loading *loading, GError **error);

/* Fills ROWS and, for a per-process table, the PROCESSES that they belong to.  A FIELD_CALL is left
   as the path.  */
bool loading_read_table(struct loading *loading, enum table_id id, void *rows, uint32_t *processes,
                        GError **error);

/* Says that the COLUMN of that ROW cannot be right.  */
bool loading_fail(enum table_id id, size_t row, const char *column, GError **error);
