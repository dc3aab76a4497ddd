#include "trace/locate.h"

#include <errno.h>
#include <sys/stat.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/order.h"

/* Where a stem fits several, the first wins.  */
static const struct trace_format *const formats[] = {&otf1_format, &otf2_format, NULL};

const struct trace_format *locate_format(const char *path)
{
    const struct trace_format *const *format = formats;
    while (*format && !g_str_has_suffix(path, (*format)->suffix))
        format++;
    return *format;
}

static char *main_file_of(const char *entry)
{
    char *name = NULL;
    for (const struct trace_format *const *format = formats; *format && !name; format++)
        name = (*format)->main_file_of(entry);
    return name;
}

/* If PATH is the directory that holds the streams of a trace, returns that trace's main file.  */
static char *main_file_beside(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        for (const struct trace_format *const *format = formats; *format; format++) {
            if ((*format)->inner_suffix && g_str_has_suffix(entry, (*format)->inner_suffix)) {
                g_autofree char *stem = g_canonicalize_filename(path, NULL);
                return g_strconcat(stem, (*format)->suffix, NULL);
            }
        }
    }
    return NULL;
}

/* For a DIRECTORY without a main file: it may be, or hold, a trace's directory of streams.  */
static char *find_by_streams(const char *directory)
{
    char *found = main_file_beside(directory);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *entry; !found && listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, entry, NULL);
        found = main_file_beside(path);
    }
    return found;
}

/* The names of the main files of all traces that have a file in DIRECTORY.  */
static GHashTable *list_traces(const char *directory, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(directory, 0, error);
    if (!listing)
        return NULL;
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *entry; (entry = g_dir_read_name(listing));) {
        char *name = main_file_of(entry);
        if (name)
            g_hash_table_add(names, name);
    }
    return names;
}

static char *find_in_directory(const char *directory, GError **error)
{
    g_autoptr(GHashTable) traces = list_traces(directory, error);
    if (!traces)
        return NULL;
    guint count = 0;
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(traces, &count);
    if (count == 1)
        return g_build_filename(directory, names[0], NULL);
    char *beside = count ? NULL : find_by_streams(directory);
    if (beside)
        return beside;
    qsort(names, count, sizeof *names, order_string);
    g_autofree char *list = g_strjoinv(", ", names);
    if (count)
        fail(error, _("%s: holds several traces; name one of them: %s"), directory, list);
    else
        fail(error, _("%s: this directory holds no trace"), directory);
    return NULL;
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static bool has_streams(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GHashTable) traces = list_traces(directory, NULL);
    return traces && g_hash_table_contains(traces, name);
}

/* NAME, or NAME with a format's suffix, if it passes TEST.  */
static char *try_suffixes(const char *name, bool (*test)(const char *path))
{
    if (locate_format(name) && test(name))
        return g_strdup(name);
    for (const struct trace_format *const *format = formats; *format; format++) {
        g_autofree char *path = g_strconcat(name, (*format)->suffix, NULL);
        if (test(path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static void explain_absence(const char *name, GError **error)
{
    struct stat status;
    g_autofree char *owner = main_file_of(name);
    if (stat(name, &status) != 0)
        fail_errno(error, name, errno);
    else if (owner)
        fail(error, _("%s: is only a part of a trace; name the whole, %s"), name, owner);
    else
        fail(error, _("%s: is not a trace; name its .otf or .otf2 file, or its directory"), name);
}

char *locate_trace(const char *name, const struct trace_format **format, GError **error)
{
    char *path = try_suffixes(name, is_file);
    if (!path && g_file_test(name, G_FILE_TEST_IS_DIR))
        path = find_in_directory(name, error);
    else if (!path && !(path = try_suffixes(name, has_streams)))
        explain_absence(name, error);
    if (path)
        *format = locate_format(path);
    return path;
}
