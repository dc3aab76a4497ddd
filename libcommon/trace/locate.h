/* From what the user typed to one trace.  Private to trace/.  */
#pragma once

#include "trace/format.h"

/* Returns the path of the master or anchor file of the trace NAME, which a killed run may lack,
   and sets *FORMAT.  Free the result with g_free.  */
char *locate_trace(const char *name, const struct trace_format **format, GError **error);

/* Another trace than FOUND that NAME fits, or NULL.  Free the result with g_free.  */
char *locate_other_trace(const char *name, const char *found);

/* The format of the main file PATH, by its suffix; NULL if it has none of theirs.  */
const struct trace_format *locate_format(const char *path);
