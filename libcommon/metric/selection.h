/* Which processes and streams a scan reads.  */
#pragma once

#include "trace/trace.h"
#include "util/idlist.h"

/* By process: it is in LIST (NULL: all), and has a stream.  Free the result with g_free.  */
bool *selection_of_processes(const struct definitions *definitions, const struct idlist *list);

/* Whether STREAM may hold a selected process.  */
bool selection_needs_stream(const bool *selected, const struct stream *stream);

/* Adds a note if LIST has a colon, which may be meant as a range.  */
void selection_note_colon(const struct definitions *definitions, const struct idlist *list,
                          struct diagnostics *diagnostics);

/* Warns about each item of LIST that selects nothing.  Fails if none selects anything.  */
bool selection_check(const struct definitions *definitions, const struct idlist *list,
                     struct diagnostics *diagnostics, GError **error);

/* A new list of PROCESSES (may be NULL) and RANKS (from idlist_parse_ranks), each rank with its
   threads and devices.  Warns about ranks that the trace lacks, and fails if nothing is left.  */
struct idlist *selection_with_ranks(const struct definitions *definitions,
                                    const struct idlist *processes, const struct idlist *ranks,
                                    struct diagnostics *diagnostics, GError **error);
