#include "trace/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/shrink.h"
#include "trace/shrunk.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/paths.h"

enum {
    COPY_BUFFER = 1 << 20,
    MOST_LINKS_IN_A_ROW = 64, /* more than any system follows */
};

struct staging {
    enum staging_mode mode;
    struct outputs *outputs;
    char *stem;
    char *real_stem; /* absolute, in a directory that is reached without links */
    char *draft_stem;
    int directory; /* a descriptor that holds the lock, or -1 */
    uint64_t input_bytes;

    GHashTable *claimed;    /* their tails */
    GHashTable *identities; /* of the same files, to their paths */
    char *real_stream;      /* one of the claimed streams that are not links */
    uint64_t claimed_bytes; /* of all those */

    GPtrArray *made;     /* tails */
    GHashTable *created; /* from each open FILE to its tail */
    uint64_t made_bytes;
    GPtrArray *links; /* "TAIL:FINGERPRINT" */
    char *buffer;
};

/* Two runs with one name would mix their files, so one waits for the other.  A lock on the
   directory leaves no file behind, however the run ends.  */
static int lock_directory(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        (void)TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX));
    return descriptor;
}

struct staging *staging_new(const char *stem, enum staging_mode mode, struct outputs *outputs,
                            GError **error)
{
    g_autofree char *directory = g_path_get_dirname(stem);
    g_autofree char *real_stem = path_resolve_directory(stem);
    if (!real_stem || !g_file_test(directory, G_FILE_TEST_IS_DIR)) {
        g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_DIRECTORY,
                    _("%s: cannot be the output's directory: %s"), directory,
                    g_strerror(real_stem ? ENOTDIR : errno));
        return NULL;
    }
    struct staging *staging = g_new(struct staging, 1);
    *staging = (struct staging){
        .mode = mode,
        .outputs = outputs,
        .stem = g_strdup(stem),
        .real_stem = g_steal_pointer(&real_stem),
        .directory = lock_directory(directory),
        .claimed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .made = g_ptr_array_new_with_free_func(g_free),
        .links = g_ptr_array_new_with_free_func(g_free),
        .created = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .buffer = mode == STAGING_COPY ? g_malloc(COPY_BUFFER) : NULL,
    };
    return staging;
}

void staging_free(struct staging *staging)
{
    if (!staging)
        return;
    GHashTableIter files;
    g_hash_table_iter_init(&files, staging->created);
    for (void *file; g_hash_table_iter_next(&files, &file, NULL);)
        (void)fclose(file);
    g_hash_table_unref(staging->created);
    g_hash_table_unref(staging->claimed);
    g_hash_table_unref(staging->identities);
    g_ptr_array_unref(staging->made);
    g_ptr_array_unref(staging->links);
    g_free(staging->stem);
    g_free(staging->real_stem);
    g_free(staging->draft_stem);
    g_free(staging->real_stream);
    g_free(staging->buffer);
    if (staging->directory >= 0)
        close(staging->directory);
    g_free(staging);
}

char *staging_final_path(const struct staging *staging, const char *tail)
{
    return g_strconcat(staging->stem, tail, NULL);
}

char *staging_draft_path(const struct staging *staging, const char *tail)
{
    return g_strconcat(staging->draft_stem, tail, NULL);
}

static char *identity_of(const struct stat *status)
{
    return g_strdup_printf("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

bool staging_claim(struct staging *staging, const char *tail, bool stream, GError **error)
{
    g_autofree char *path = staging_final_path(staging, tail);
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || fail_errno(error, path, errno);
    bool regular = S_ISREG(status.st_mode);
    if (!regular && (!S_ISLNK(status.st_mode) || g_file_test(path, G_FILE_TEST_IS_DIR)))
        return fail(error, _("%s: exists and is not a regular file"), path);
    if (stream && regular) {
        staging->claimed_bytes += (uint64_t)status.st_size;
        if (!staging->real_stream || strcmp(path, staging->real_stream) < 0) {
            g_free(staging->real_stream);
            staging->real_stream = g_strdup(path);
        }
    }
    g_hash_table_add(staging->claimed, g_strdup(tail));
    g_hash_table_insert(staging->identities, identity_of(&status), g_steal_pointer(&path));
    return true;
}

static bool refuse_input(const char *output, const char *input, GError **error)
{
    g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_INPUT,
                _("%s: is the input's file %s; give the output another name"), output, input);
    return false;
}

/* 0 for anything but a file, or a link to one.  */
static uint64_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

bool staging_spare(struct staging *staging, const char *path, GError **error)
{
    if (staging->mode == STAGING_COPY)
        staging->input_bytes += size_of(path);
    if (!g_hash_table_size(staging->identities))
        return true;
    g_autofree char *step = g_strdup(path);
    struct stat status;
    for (int i = 0; i < MOST_LINKS_IN_A_ROW && step && lstat(step, &status) == 0; i++) {
        g_autofree char *identity = identity_of(&status);
        const char *claimed = g_hash_table_lookup(staging->identities, identity);
        if (claimed)
            return refuse_input(claimed, path, error);
        g_autofree char *link = g_steal_pointer(&step);
        step = S_ISLNK(status.st_mode) ? path_follow_link(link) : NULL;
    }
    return true;
}

bool staging_spare_main(struct staging *staging, const char *path, const char *tail, GError **error)
{
    g_autofree char *output = staging_final_path(staging, tail);
    if (path_same_file(output, path))
        return refuse_input(output, path, error);
    return staging_spare(staging, path, error);
}

bool staging_check_streams(const struct staging *staging, const uint64_t *bytes, GError **error)
{
    return !staging->real_stream || (bytes && *bytes == staging->claimed_bytes) ||
           fail(error,
                _("%s: is not as otfshrink left it, and may belong to a real trace; remove that "
                  "trace, or give the output another name"),
                staging->real_stream);
}

bool staging_begin(struct staging *staging, GError **error)
{
    for (guint i = 0; i < staging->made->len; i++) {
        g_autofree char *path = staging_draft_path(staging, staging->made->pdata[i]);
        (void)unlink(path);
    }
    g_ptr_array_set_size(staging->made, 0);
    staging->made_bytes = 0;
    g_clear_pointer(&staging->draft_stem, g_free);
    const char *scratch = outputs_scratch_directory(staging->outputs, staging->stem, error);
    if (scratch)
        staging->draft_stem = g_build_filename(scratch, "draft", NULL);
    return scratch;
}

void staging_add(struct staging *staging, const char *tail)
{
    g_ptr_array_add(staging->made, g_strdup(tail));
}

static uint64_t size_of_draft(const struct staging *staging, const char *tail)
{
    g_autofree char *path = staging_draft_path(staging, tail);
    return size_of(path);
}

void staging_add_stream(struct staging *staging, const char *tail)
{
    staging->made_bytes += size_of_draft(staging, tail);
    staging_add(staging, tail);
}

uint64_t staging_size(const struct staging *staging)
{
    uint64_t size = 0;
    for (guint i = 0; i < staging->made->len; i++)
        size += size_of_draft(staging, staging->made->pdata[i]);
    return size;
}

uint64_t staging_input_size(const struct staging *staging)
{
    return staging->input_bytes;
}

/* People know a file by the name that it was to have.  */
static bool fail_on(const struct staging *staging, const char *tail, int number, GError **error)
{
    g_autofree char *path = staging_final_path(staging, tail);
    return fail_errno(error, path, number);
}

FILE *staging_create(struct staging *staging, const char *tail, GError **error)
{
    g_autofree char *path = staging_draft_path(staging, tail);
    FILE *file = fopen(path, "wxe");
    if (file)
        g_hash_table_insert(staging->created, file, g_strdup(tail));
    else
        fail_on(staging, tail, errno, error);
    return file;
}

bool staging_close(struct staging *staging, FILE *file, GError **error)
{
    g_autofree char *tail = NULL;
    g_hash_table_steal_extended(staging->created, file, NULL, (void **)&tail);
    g_autofree char *path = staging_final_path(staging, tail);
    staging_add(staging, tail);
    return outputs_close_stream(file, path, error);
}

bool staging_close_stream(struct staging *staging, FILE *file, GError **error)
{
    staging->made_bytes += (uint64_t)MAX(ftello(file), 0);
    return staging_close(staging, file, error);
}

bool staging_write_stream(struct staging *staging, GBytes *contents, const char *tail,
                          GError **error)
{
    FILE *out = staging_create(staging, tail, error);
    if (!out)
        return false;
    (void)fwrite(g_bytes_get_data(contents, NULL), 1, g_bytes_get_size(contents), out);
    return staging_close_stream(staging, out, error);
}

bool staging_share_stream(struct staging *staging, GBytes *contents, const char *twin,
                          const char *tail)
{
    g_autofree char *existing = staging_draft_path(staging, twin);
    g_autofree char *draft = staging_draft_path(staging, tail);
    if (link(existing, draft) != 0)
        return false;
    staging->made_bytes += g_bytes_get_size(contents);
    staging_add(staging, tail);
    return true;
}

static bool copy_stream(struct staging *staging, const char *source, const char *tail,
                        GError **error)
{
    FILE *out = staging_create(staging, tail, error);
    if (!out)
        return false;
    int in = open(source, O_RDONLY | O_CLOEXEC);
    if (in < 0)
        return fail_errno(error, source, errno);
    ssize_t count = 0;
    while (!ferror(out) && (count = read(in, staging->buffer, COPY_BUFFER)) > 0)
        staging->made_bytes += fwrite(staging->buffer, 1, (size_t)count, out);
    bool done = count >= 0 || fail_errno(error, source, errno);
    close(in);
    return done && staging_close(staging, out, error);
}

static bool link_stream(struct staging *staging, const char *source, const char *tail,
                        GError **error)
{
    g_autofree char *target = staging->mode == STAGING_LINK_THROUGH
                                  ? realpath(source, NULL)
                                  : path_resolve_directory(source);
    g_autofree char *fingerprint = target ? shrunk_fingerprint(target) : NULL;
    if (!fingerprint)
        return fail_errno(error, source, errno);
    g_ptr_array_add(staging->links, g_strconcat(tail, ":", fingerprint, NULL));
    g_autofree char *link = g_strconcat(staging->real_stem, tail, NULL);
    g_autofree char *relative = path_relative(link, target);
    g_autofree char *draft = staging_draft_path(staging, tail);
    if (symlink(relative, draft) != 0) {
        int number = errno;
        g_autofree char *path = staging_final_path(staging, tail);
        return fail(error, _("%s: cannot make this link: %s; --copy needs no links"), path,
                    g_strerror(number));
    }
    staging_add(staging, tail);
    return true;
}

bool staging_take_stream(struct staging *staging, const char *source, const char *tail,
                         GError **error)
{
    struct stat status;
    if (stat(source, &status) != 0) {
        int number = errno;
        g_autofree char *missing = path_dangling_target(source, number);
        g_autofree char *dangling = missing ? g_strdup_printf(PATH_DANGLES, missing) : NULL;
        return dangling ? fail(error, "%s: %s", source, dangling)
                        : fail_errno(error, source, number);
    }
    if (!S_ISREG(status.st_mode))
        return fail(error, _("%s: exists and is not a regular file"), source);
    return (staging->mode == STAGING_COPY ? copy_stream : link_stream)(staging, source, tail,
                                                                       error);
}

uint64_t staging_stream_bytes(const struct staging *staging)
{
    return staging->made_bytes;
}

const GPtrArray *staging_links(const struct staging *staging)
{
    return staging->links;
}

static bool hand_over(struct staging *staging, const char *tail, GError **error)
{
    g_autofree char *draft = staging_draft_path(staging, tail);
    g_autofree char *path = staging_final_path(staging, tail);
    g_hash_table_remove(staging->claimed, tail);
    return outputs_adopt(staging->outputs, draft, path, error);
}

bool staging_finish(struct staging *staging, GError **error)
{
    /* A directory that is new takes its files along.  */
    bool new_directory = g_file_test(staging->draft_stem, G_FILE_TEST_IS_DIR) &&
                         !g_file_test(staging->stem, G_FILE_TEST_IS_DIR);
    if (new_directory && !hand_over(staging, "", error))
        return false;
    for (guint i = 0; i < staging->made->len; i++) {
        const char *tail = staging->made->pdata[i];
        if (!(new_directory && tail[0] == '/') && !hand_over(staging, tail, error))
            return false;
    }
    GHashTableIter stale;
    g_hash_table_iter_init(&stale, staging->claimed);
    for (void *tail; g_hash_table_iter_next(&stale, &tail, NULL);) {
        g_autofree char *path = staging_final_path(staging, tail);
        outputs_retire(staging->outputs, path);
    }
    return outputs_commit(staging->outputs, error);
}
