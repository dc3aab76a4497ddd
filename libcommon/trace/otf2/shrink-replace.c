#include "trace/otf2/shrink-replace.h"

#include <sys/stat.h>

#include "trace/otf2/properties.h"
#include "trace/shrink.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/paths.h"

static const char *const global_tails[] = {".otf2", ".def", ".marker"};

/* The tails of the files that an archive called STEM may have.  */
static GPtrArray *list_tails(const char *stem, GError **error)
{
    g_autoptr(GPtrArray) tails = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(global_tails); i++)
        g_ptr_array_add(tails, g_strdup(global_tails[i]));
    if (!g_file_test(stem, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&tails);
    g_autoptr(GDir) entries = g_dir_open(stem, 0, error);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_ptr_array_add(tails, g_strconcat("/", name, NULL));
    return entries ? g_steal_pointer(&tails) : NULL;
}

static bool claim_files(struct staging *staging, const GPtrArray *tails, GError **error)
{
    for (guint i = 0; i < tails->len; i++) {
        const char *tail = tails->pdata[i];
        if (!staging_claim(staging, tail, tail[0] == '/', error))
            return false;
    }
    return true;
}

/* A new 5.def among the files of the locations would pass for one of them.  */
static bool spare_directory(const char *input, const struct staging *staging, GError **error)
{
    g_autofree char *anchor = staging_final_path(staging, ".otf2");
    g_autofree char *directory = g_path_get_dirname(anchor);
    if (!path_same_file(directory, input))
        return true;
    g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_INPUT,
                _("%s: is among the input's files in %s; put the output elsewhere"), anchor, input);
    return false;
}

static bool spare_input(const char *anchor, struct staging *staging, GError **error)
{
    g_autofree char *stem = otf2_global_path(anchor, "");
    g_autoptr(GPtrArray) tails = list_tails(stem, error);
    bool done = tails && spare_directory(stem, staging, error) &&
                staging_spare_main(staging, anchor, ".otf2", error);
    for (guint i = 0; done && i < tails->len; i++) {
        g_autofree char *path = otf2_global_path(anchor, tails->pdata[i]);
        done = staging_spare(staging, path, error);
    }
    return done;
}

static bool refuse(const char *path, GError **error)
{
    return fail(error, _("%s: exists and is not from otfshrink; give the output another name"),
                path);
}

static bool read_stream_bytes(const struct staging *staging, uint64_t *bytes)
{
    g_autofree char *anchor = staging_final_path(staging, ".otf2");
    struct otf2_anchor earlier;
    const char *text = otf2_anchor_read(&earlier, anchor, NULL)
                           ? otf2_anchor_property(&earlier, PROPERTY_STREAM_BYTES)
                           : NULL;
    bool found = text && parse_integer(text, 0, UINT64_MAX, bytes, NULL);
    otf2_anchor_clear(&earlier);
    return found;
}

static bool check_earlier(const struct staging *staging, const char *stem, const GPtrArray *tails,
                          GError **error)
{
    /* Through a link, the new links would land where they lead astray.  */
    struct stat status;
    if (lstat(stem, &status) == 0 && !S_ISDIR(status.st_mode))
        return refuse(stem, error);
    uint64_t bytes = 0;
    if (read_stream_bytes(staging, &bytes))
        return staging_check_streams(staging, &bytes, error);
    for (guint i = 0; i < tails->len; i++) {
        g_autofree char *path = staging_final_path(staging, tails->pdata[i]);
        if (lstat(path, &status) == 0)
            return refuse(path, error);
    }
    return true;
}

bool replace_survey(const char *anchor, struct staging *staging, GError **error)
{
    g_autofree char *stem = staging_final_path(staging, "");
    g_autoptr(GPtrArray) tails = list_tails(stem, error);
    return tails && claim_files(staging, tails, error) && spare_input(anchor, staging, error) &&
           check_earlier(staging, stem, tails, error);
}
