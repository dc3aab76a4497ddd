#include "otfshrink/map.h"

#include "util/error.h"
#include "util/i18n.h"
#include "util/plain.h"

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
    g_autofree char *copy = plain_text(name, text, size, error);
    if (!copy)
        return false;
    size_t number = 1;
    for (char *rest = copy, *line = NULL; (line = plain_take_line(&rest)); number++)
        if (!parse_line(map, name, number, line, error))
            return false;
    return true;
}

bool map_read(GPtrArray *map, const char *path, GError **error)
{
    size_t size = 0;
    g_autofree char *text = plain_read(path, LARGEST_MAP, &size, error);
    if (text && size > LARGEST_MAP)
        return fail(error, _("%s: is larger than the limit of %d MiB for a map"), path,
                    LARGEST_MAP >> 20);
    return text && map_parse(map, path, text, size, error);
}
