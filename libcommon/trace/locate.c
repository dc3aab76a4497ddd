#include "trace/locate.h"

#include <errno.h>
#include <sys/stat.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/order.h"
#include "util/paths.h"

/* Where a stem fits several, the first wins.  */
static const struct trace_format *const formats[] = {&otf1_format, &otf2_format, NULL};

const struct trace_format *locate_format(const char *path)
{
    const struct trace_format *const *format = formats;
    while (*format && !g_str_has_suffix(path, (*format)->suffix))
        format++;
    return *format;
}

/* If the directory entry ENTRY belongs to a trace: its main file, which need not exist.  */
static char *main_file_of(const char *entry)
{
    char *name = locate_format(entry) ? g_strdup(entry) : NULL;
    for (const struct trace_format *const *format = formats; *format && !name; format++)
        name = (*format)->main_file_of ? (*format)->main_file_of(entry) : NULL;
    return name;
}

static bool has_any_suffix(const char *name, const char *const *suffixes)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    while (*suffixes && !g_str_has_suffix(lower, *suffixes))
        suffixes++;
    return *suffixes;
}

bool trace_is_file_name(const char *path)
{
    static const char *const others[] = {".evt", ".def", ".snap", ".marker", ".thumb", NULL};
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *main_file = main_file_of(name);
    return main_file || has_any_suffix(name, others);
}

/* PATH as it was typed, unless it does not end with the directory's name, as "." does not.  */
static char *name_of_directory(const char *path)
{
    return g_str_has_suffix(path, ".") || g_str_has_suffix(path, "/")
               ? g_canonicalize_filename(path, NULL)
               : g_strdup(path);
}

/* If PATH is the directory that holds the streams of a trace, returns that trace's main file.  */
static char *main_file_beside(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        for (const struct trace_format *const *format = formats; *format; format++) {
            if ((*format)->inner_suffix && g_str_has_suffix(entry, (*format)->inner_suffix)) {
                g_autofree char *stem = name_of_directory(path);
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

/* Frees NAMES, a set, and returns them in order and with commas.  */
static char *join_names(GHashTable *names)
{
    guint count = 0;
    g_autofree char **sorted = (char **)g_hash_table_get_keys_as_array(names, &count);
    qsort(sorted, count, sizeof *sorted, order_string);
    char *list = g_strjoinv(", ", sorted);
    g_hash_table_unref(names);
    return list;
}

/* The traces in the subdirectories of DIRECTORY; an empty string if there are none.  */
static char *list_traces_below(const char *directory)
{
    GHashTable *found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, entry, NULL);
        g_autoptr(GHashTable) traces = list_traces(path, NULL);
        g_autoptr(GList) names = traces ? g_hash_table_get_keys(traces) : NULL;
        for (const GList *name = names; name; name = name->next)
            g_hash_table_add(found, g_build_filename(path, name->data, NULL));
    }
    return join_names(found);
}

static void explain_cube_profile(const char *name, GError **error)
{
    fail(error,
         _("%s: this is a profile of Score-P, not a trace; Score-P writes traces.otf2 if the "
           "program runs with "
           "SCOREP_ENABLE_TRACING=true"),
         name);
}

static void explain_empty_directory(const char *directory, GError **error)
{
    g_autofree char *profile = g_build_filename(directory, "profile.cubex", NULL);
    g_autofree char *below = list_traces_below(directory);
    if (*below)
        fail(error, _("%s: this directory holds no trace; one level down, there is %.1000s"),
             directory, below);
    else if (g_file_test(profile, G_FILE_TEST_EXISTS))
        explain_cube_profile(directory, error);
    else
        fail(error, _("%s: this directory holds no trace"), directory);
}

static char *find_in_directory(const char *directory, GError **error)
{
    g_autoptr(GHashTable) traces = list_traces(directory, error);
    if (!traces)
        return NULL;
    guint count = g_hash_table_size(traces);
    g_autofree char *names = join_names(g_steal_pointer(&traces));
    if (count == 1)
        return g_build_filename(directory, names, NULL);
    char *beside = count ? NULL : find_by_streams(directory);
    if (count)
        fail(error, _("%s: holds several traces; name one of them: %s"), directory, names);
    else if (!beside)
        explain_empty_directory(directory, error);
    return beside;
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
    if (traces && g_hash_table_contains(traces, name))
        return true;
    const struct trace_format *format = locate_format(path);
    g_autofree char *stem = g_strndup(path, strlen(path) - strlen(format->suffix));
    g_autofree char *beside = main_file_beside(stem);
    return beside && locate_format(beside) == format;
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
    static const char *const packed[] = {".tar",    ".tar.gz",  ".tgz",     ".tar.bz2", ".tbz2",
                                         ".tar.xz", ".txz",     ".tar.zst", ".zip",     ".7z",
                                         ".otf.gz", ".otf2.gz", NULL};
    struct stat status;
    g_autofree char *owner = main_file_of(name);
    if (stat(name, &status) != 0)
        fail_errno(error, name, errno);
    else if (has_any_suffix(name, packed))
        fail(error, _("%s: is a packed file; unpack it, and name the trace in it"), name);
    else if (g_str_has_suffix(name, ".cubex"))
        explain_cube_profile(name, error);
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

char *locate_other_trace(const char *name, const char *found)
{
    if (strcmp(name, found) == 0 || g_str_has_suffix(name, "/"))
        return NULL;
    for (const struct trace_format *const *format = formats; *format; format++) {
        g_autofree char *path = g_strconcat(name, (*format)->suffix, NULL);
        if (is_file(path) && !path_same_file(path, found))
            return g_steal_pointer(&path);
    }
    g_autofree char *inside = find_in_directory(name, NULL);
    return inside && strcmp(inside, found) != 0 && !path_same_file(inside, found)
               ? g_steal_pointer(&inside)
               : NULL;
}
