#include "otfdisplay/data/sources.h"

#include <string.h>

#include "util/error.h"
#include "util/i18n.h"

enum {
    TAB_STOP = 8
};

char *sources_expand_tabs(const char *line)
{
    GString *expanded = g_string_new(NULL);
    for (; *line; line++) {
        g_string_append_c(expanded, *line == '\t' ? ' ' : *line);
        while (*line == '\t' && expanded->len % TAB_STOP)
            g_string_append_c(expanded, ' ');
    }
    return g_strchomp(g_string_free(expanded, FALSE));
}

/* Only whole directories match.  */
static char *map_path(const char *file, const char *old, const char *new)
{
    size_t length = strlen(old);
    if (strncmp(file, old, length) != 0 ||
        (length && old[length - 1] != '/' && file[length] && file[length] != '/'))
        return NULL;
    return g_build_filename(new, file + length, NULL);
}

static char **read_lines(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    if (g_str_has_suffix(text, "\n"))
        text[strlen(text) - 1] = '\0';
    char **lines =
        g_strsplit(text + (g_str_has_prefix(text, "\ufeff") ? strlen("\ufeff") : 0), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = sources_expand_tabs(raw);
    }
    return lines;
}

char **sources_read(const char *file, const GPtrArray *pathmaps, const char *neighbour,
                    GError **error)
{
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *directory = g_path_get_dirname(neighbour);
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < pathmaps->len; i += 2)
        g_ptr_array_add(places, map_path(file, pathmaps->pdata[i], pathmaps->pdata[i + 1]));
    g_ptr_array_add(places, g_strdup(file));
    g_ptr_array_add(places, g_strdup(name));
    g_ptr_array_add(places, g_build_filename(directory, name, NULL));
    for (guint i = 0; i < places->len; i++)
        if (places->pdata[i] && g_file_test(places->pdata[i], G_FILE_TEST_IS_REGULAR))
            return read_lines(places->pdata[i], error);
    fail(error, _("%s: this source file was not found; say where it is now with 'pathmap OLD NEW'"),
         file);
    return NULL;
}
