#include "util/plain.h"

#include <errno.h>
#include <stdio.h>

#include "util/error.h"
#include "util/i18n.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *plain_read(const char *path, size_t limit, size_t *size, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        fail_errno(error, path, errno);
        return NULL;
    }
    /* A pipe has no size to ask for.  Unused pages cost nothing.  */
    char *bytes = g_malloc(limit + 1);
    *size = fread(bytes, 1, limit + 1, file);
    if (ferror(file)) {
        fail_errno(error, path, errno);
        g_clear_pointer(&bytes, g_free);
    }
    (void)fclose(file);
    return bytes;
}

char *plain_text(const char *name, const char *bytes, size_t size, GError **error)
{
    if (memchr(bytes, '\0', size)) {
        fail(error, _("%s: is not plain text; if it is in UTF-16, save it as UTF-8"), name);
        return NULL;
    }
    char *text = g_strndup(bytes, size);
    size_t mark = plain_mark_length(text);
    return memmove(text, text + mark, size - mark + 1);
}

char *plain_take_line(char **rest)
{
    char *line = *rest;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return line;
}

size_t plain_mark_length(const char *text)
{
    size_t length = strlen(BYTE_ORDER_MARK);
    return strncmp(text, BYTE_ORDER_MARK, length) == 0 ? length : 0;
}
