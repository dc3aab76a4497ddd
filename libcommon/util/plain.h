/* Text files as people type and save them: maps, filters and scripts.  */
#pragma once

#include <glib.h>

/* The bytes of PATH, which may be a pipe, or NULL.  Reading stops one byte past LIMIT, so a *SIZE
   above LIMIT means that there is too much.  Free the result with g_free.  */
char *plain_read(const char *path, size_t limit, size_t *size, GError **error);

/* SIZE BYTES of the file NAME as a string without a byte order mark, or NULL if they are not text.
   Free the result with g_free.  */
char *plain_text(const char *name, const char *bytes, size_t size, GError **error);

/* Cuts the first line off *REST, in place; NULL if none is left.  LF, CRLF and CR end a line.  */
char *plain_take_line(char **rest);

/* The length of the byte order mark that TEXT starts with, or 0.  */
size_t plain_mark_length(const char *text);
