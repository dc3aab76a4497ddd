#include "util/paths.h"

#include <errno.h>
#include <glib.h>
#include <sys/stat.h>

bool path_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *path_resolve_directory(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real = realpath(directory, NULL);
    return real ? g_build_filename(real, name, NULL) : NULL;
}

char *path_relative(const char *link, const char *target)
{
    size_t shared = 0;
    for (size_t i = 0; link[i] && link[i] == target[i]; i++)
        if (link[i] == '/')
            shared = i + 1;
    GString *relative = g_string_new(NULL);
    for (const char *at = link + shared; (at = strchr(at, '/')); at++)
        g_string_append(relative, "../");
    return g_string_free(g_string_append(relative, target + shared), FALSE);
}

char *path_follow_link(const char *link)
{
    g_autofree char *target = g_file_read_link(link, NULL);
    if (!target || g_path_is_absolute(target))
        return g_steal_pointer(&target);
    g_autofree char *directory = g_path_get_dirname(link);
    return g_build_filename(directory, target, NULL);
}

char *path_dangling_target(const char *path, int number)
{
    return number == ENOENT ? g_file_read_link(path, NULL) : NULL;
}

bool errno_is_shortage(int number)
{
    return number == ENOMEM || number == EMFILE || number == ENFILE;
}
