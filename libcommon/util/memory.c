#include "util/memory.h"

#include <unistd.h>

#include "util/number.h"

/* The least limit in the files called NAME, from GROUP up to the root of the tree at MOUNT.  */
static uint64_t limit_of_group(const char *mount, const char *group, const char *name)
{
    uint64_t least = UINT64_MAX;
    g_autofree char *directory = g_strdup(group);
    for (char *end = strchr(directory, 0); end; end = strrchr(directory, '/')) {
        *end = 0;
        g_autofree char *path = g_build_filename(mount, directory, name, NULL), *text = NULL;
        uint64_t limit = 0;
        if (g_file_get_contents(path, &text, NULL, NULL) &&
            parse_integer(g_strstrip(text), 1, UINT64_MAX, &limit, NULL))
            least = MIN(least, limit);
    }
    return least;
}

uint64_t memory_allowed(void)
{
    uint64_t least = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return least;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        /* A line is "id:controllers:group".  Version 2 names no controllers.  */
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        uint64_t limit = UINT64_MAX;
        if (g_strv_length(fields) == 3 && !*fields[1])
            limit = limit_of_group("/sys/fs/cgroup", fields[2], "memory.max");
        else if (g_strv_length(fields) == 3 && strstr(fields[1], "memory"))
            limit = limit_of_group("/sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes");
        least = MIN(least, limit);
    }
    return least;
}
