#include "otfdump/quiet/spool.h"

#include <errno.h>
#include <unistd.h>

#include "util/error.h"

enum {
    HELD_BYTES = 64 << 10
};

struct file_range {
    uint64_t offset;
    size_t length;
};

struct spill_buffer {
    struct owner owner;
    GArray *ranges; /* in the file; they come before what is held */
    GString *held;
};

struct spool {
    GTree *buffers; /* by process id */
    int descriptor;
    uint64_t size;
    GError **error;
};

static void free_buffer(void *data)
{
    struct spill_buffer *buffer = data;
    g_array_unref(buffer->ranges);
    g_string_free(buffer->held, TRUE);
    g_free(buffer);
}

struct spool *spool_new(GError **error)
{
    struct spool *spool = g_new(struct spool, 1);
    *spool =
        (struct spool){g_tree_new_full(owner_compare_ids, NULL, NULL, free_buffer), -1, 0, error};
    return spool;
}

void spool_free(struct spool *spool)
{
    if (spool->descriptor >= 0)
        close(spool->descriptor);
    g_tree_unref(spool->buffers);
    g_free(spool);
}

static bool check_transfer(ssize_t count, size_t wanted, GError **error)
{
    return count == (ssize_t)wanted ||
           fail_errno(error, g_get_tmp_dir(), count < 0 ? errno : ENOSPC);
}

static void store(struct spool *spool, struct spill_buffer *buffer)
{
    if (spool->descriptor < 0) {
        g_autofree char *path = NULL;
        spool->descriptor = g_file_open_tmp("otfdump-XXXXXX", &path, spool->error);
        if (spool->descriptor < 0)
            return;
        unlink(path);
    }
    struct file_range range = {spool->size, buffer->held->len};
    check_transfer(pwrite(spool->descriptor, buffer->held->str, range.length, (off_t)range.offset),
                   range.length, spool->error);
    spool->size += range.length;
    g_array_append_val(buffer->ranges, range);
    g_string_truncate(buffer->held, 0);
}

void spool_add(struct spool *spool, struct owner owner, const char *text, size_t length)
{
    struct spill_buffer *buffer = g_tree_lookup(spool->buffers, GUINT_TO_POINTER(owner.id));
    if (!buffer) {
        buffer = g_new(struct spill_buffer, 1);
        *buffer = (struct spill_buffer){owner, g_array_new(FALSE, FALSE, sizeof(struct file_range)),
                                        g_string_new(NULL)};
        g_tree_insert(spool->buffers, GUINT_TO_POINTER(owner.id), buffer);
    }
    g_string_append_len(buffer->held, text, (gssize)length);
    if (buffer->held->len >= HELD_BYTES && !*spool->error)
        store(spool, buffer);
}

static void read_back(const struct spool *spool, const struct spill_buffer *buffer,
                      lines_function *take, void *data)
{
    for (guint i = 0; i < buffer->ranges->len && !*spool->error; i++) {
        const struct file_range *range = &g_array_index(buffer->ranges, struct file_range, i);
        g_autofree char *text = g_malloc(range->length);
        if (check_transfer(pread(spool->descriptor, text, range->length, (off_t)range->offset),
                           range->length, spool->error))
            take(data, buffer->owner, text, range->length);
    }
    take(data, buffer->owner, buffer->held->str, buffer->held->len);
}

void spool_drain(struct spool *spool, lines_function *take, void *data)
{
    for (GTreeNode *node = g_tree_node_first(spool->buffers); node; node = g_tree_node_next(node))
        read_back(spool, g_tree_node_value(node), take, data);
    g_tree_remove_all(spool->buffers);
    spool->size = 0;
}
