/* Finds and reads the source files that a trace names.  */
#pragma once

#include <glib.h>

/* The lines of FILE, with blanks for tabs; free them with g_strfreev.  It is looked for where
   PATHMAPS (an old prefix, its new one, and so on) send it, under its own name, here, and beside
   the file NEIGHBOUR.  */
char **sources_read(const char *file, const GPtrArray *pathmaps, const char *neighbour,
                    GError **error);

/* Free the result with g_free.  */
char *sources_expand_tabs(const char *line);
