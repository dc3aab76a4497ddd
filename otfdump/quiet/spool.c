#include "otfdump/quiet/spool.h"

#include <errno.h>
#include <unistd.h>

#include "util/error.h"

enum {
    HELD_BYTES = 64 << 10
};

struct extent {
    uint64_t offset;
    size_t length;
};

struct reel {
    struct owner owner;
    GArray *extents; /* in the file; they come before what is held */
    GString *held;
};

struct spool {
    GTree *reels; /* by process id */
    int descriptor;
    uint64_t size;
};

static void free_reel(void *data)
{
    struct reel *reel = data;
    g_array_unref(reel->extents);
    g_string_free(reel->held, TRUE);
    g_free(reel);
}

struct spool *spool_new(void)
{
    struct spool *spool = g_new(struct spool, 1);
    *spool = (struct spool){g_tree_new_full(owner_compare_ids, NULL, NULL, free_reel), -1, 0};
    return spool;
}

void spool_free(struct spool *spool)
{
    if (spool->descriptor >= 0)
        close(spool->descriptor);
    g_tree_unref(spool->reels);
    g_free(spool);
}

static bool check_transfer(ssize_t count, size_t wanted, GError **error)
{
    return count == (ssize_t)wanted ||
           fail_errno(error, g_get_tmp_dir(), count < 0 ? errno : ENOSPC);
}

static bool store(struct spool *spool, struct reel *reel, GError **error)
{
    if (spool->descriptor < 0) {
        g_autofree char *path = NULL;
        spool->descriptor = g_file_open_tmp("otfdump-XXXXXX", &path, error);
        if (spool->descriptor < 0)
            return false;
        unlink(path);
    }
    struct extent extent = {spool->size, reel->held->len};
    if (!check_transfer(
            pwrite(spool->descriptor, reel->held->str, extent.length, (off_t)extent.offset),
            extent.length, error))
        return false;
    spool->size += extent.length;
    g_array_append_val(reel->extents, extent);
    g_string_truncate(reel->held, 0);
    return true;
}

bool spool_add(struct spool *spool, struct owner owner, const char *text, size_t length,
               GError **error)
{
    struct reel *reel = g_tree_lookup(spool->reels, GUINT_TO_POINTER(owner.id));
    if (!reel) {
        reel = g_new(struct reel, 1);
        *reel = (struct reel){owner, g_array_new(FALSE, FALSE, sizeof(struct extent)),
                              g_string_new(NULL)};
        g_tree_insert(spool->reels, GUINT_TO_POINTER(owner.id), reel);
    }
    g_string_append_len(reel->held, text, (gssize)length);
    return reel->held->len < HELD_BYTES || store(spool, reel, error);
}

static bool unwind(const struct spool *spool, const struct reel *reel, lines_function *take,
                   void *data, GError **error)
{
    for (guint i = 0; i < reel->extents->len; i++) {
        const struct extent *extent = &g_array_index(reel->extents, struct extent, i);
        g_autofree char *text = g_malloc(extent->length);
        if (!check_transfer(pread(spool->descriptor, text, extent->length, (off_t)extent->offset),
                            extent->length, error) ||
            !take(data, reel->owner, text, extent->length, error))
            return false;
    }
    return take(data, reel->owner, reel->held->str, reel->held->len, error);
}

bool spool_drain(struct spool *spool, lines_function *take, void *data, GError **error)
{
    for (GTreeNode *node = g_tree_node_first(spool->reels); node; node = g_tree_node_next(node))
        if (!unwind(spool, g_tree_node_value(node), take, data, error))
            return false;
    g_tree_remove_all(spool->reels);
    spool->size = 0;
    return true;
}
