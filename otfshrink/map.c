#include "otfshrink/map.h"

#include <errno.h>
#include <stdio.h>

#include "util/error.h"
#include "util/i18n.h"

enum {
    LARGEST_MAP = 64 << 20
};

static void free_cluster(void *data)
{
    struct cluster *cluster = data;
    g_free(cluster->origin);
    idlist_free(cluster->members);
    g_free(cluster);
}

GPtrArray *map_new(void)
{
    return g_ptr_array_new_with_free_func(free_cluster);
}

uint32_t cluster_representative(const struct cluster *cluster)
{
    return g_array_index(cluster->members->items, struct id_range, 0).first;
}

bool map_add(GPtrArray *map, const char *origin, const char *text, GError **error)
{
    struct cluster *cluster = g_new(struct cluster, 1);
    *cluster = (struct cluster){g_strdup(origin), idlist_new()};
    bool valid = idlist_parse(cluster->members, text, error);
    if (valid && cluster->members->items->len)
        g_ptr_array_add(map, cluster);
    else
        free_cluster(cluster);
    return valid;
}

static bool parse_line(GPtrArray *map, const char *name, size_t number, char *line, GError **error)
{
    line[strcspn(line, "#")] = '\0';
    if (!*line)
        return true;
    g_autofree char *origin = g_strdup_printf("%s:%zu", name, number);
    bool valid = map_add(map, origin, line, error);
    if (!valid)
        g_prefix_error(error, "%s: ", origin);
    return valid;
}

bool map_parse(GPtrArray *map, const char *name, const char *text, size_t size, GError **error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (memchr(text, '\0', size))
        return fail(error, _("%s: is not plain text; if it is in UTF-16, save it as UTF-8"), name);
    g_autofree char *copy = g_strndup(text, size);
    char *line = copy + (g_str_has_prefix(copy, byte_order_mark) ? strlen(byte_order_mark) : 0);
    for (size_t number = 1; *line; number++) {
        /* A lone CR ends a line too: as a mere separator it would merge all clusters.  */
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        if (!parse_line(map, name, number, line, error))
            return false;
        line = next;
    }
    return true;
}

bool map_read(GPtrArray *map, const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_errno(error, path, errno);
    /* The file may be a pipe, which has no size to ask for.  Unused pages cost nothing.  */
    g_autofree char *text = g_malloc(LARGEST_MAP + 1);
    size_t size = fread(text, 1, LARGEST_MAP + 1, file);
    bool done = !ferror(file) || fail_errno(error, path, errno);
    (void)fclose(file);
    if (done && size > LARGEST_MAP)
        return fail(error, _("%s: is larger than the limit of %d MiB for a map"), path,
                    LARGEST_MAP >> 20);
    return done && map_parse(map, path, text, size, error);
}
