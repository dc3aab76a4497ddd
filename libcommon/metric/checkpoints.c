#include "metric/checkpoints.h"

#include <stdatomic.h>

enum {
    /* What the allocator and GArray add to each checkpoint.  */
    OVERHEAD_BYTES = 192
};

struct stream_checkpoints {
    GArray *all;
    size_t bytes, most_bytes;
    _Atomic uint64_t spacing; /* the thread that reads ahead asks for it */
};

struct checkpoints {
    size_t most_bytes;
    uint32_t stream_count;
    struct stream_checkpoints *streams;
};

static void clear_checkpoint(void *data)
{
    struct checkpoint *checkpoint = data;
    g_free(checkpoint->position);
    g_array_unref(checkpoint->calls);
    g_array_unref(checkpoint->operations);
}

static size_t size_of(const struct checkpoint *checkpoint)
{
    return checkpoint->position->size + checkpoint->calls->len * sizeof(struct open_call) +
           checkpoint->operations->len * sizeof(struct past_operation) + OVERHEAD_BYTES;
}

static void clear_streams(struct checkpoints *checkpoints)
{
    for (uint32_t i = 0; i < checkpoints->stream_count; i++) {
        GArray *all = checkpoints->streams[i].all;
        for (guint k = 0; k < all->len; k++)
            clear_checkpoint(&g_array_index(all, struct checkpoint, k));
        g_array_unref(all);
    }
    g_free(checkpoints->streams);
}

struct checkpoints *checkpoints_new(size_t most_bytes)
{
    struct checkpoints *checkpoints = g_new0(struct checkpoints, 1);
    checkpoints->most_bytes = most_bytes;
    return checkpoints;
}

void checkpoints_free(struct checkpoints *checkpoints)
{
    if (checkpoints)
        clear_streams(checkpoints);
    g_free(checkpoints);
}

void checkpoints_reset(struct checkpoints *checkpoints, const struct trace *trace)
{
    uint128 total = 1;
    for (uint32_t i = 0; i < trace->stream_count; i++)
        total += trace->streams[i].size;
    clear_streams(checkpoints);
    checkpoints->stream_count = trace->stream_count;
    checkpoints->streams = g_new(struct stream_checkpoints, trace->stream_count);
    for (uint32_t i = 0; i < trace->stream_count; i++)
        checkpoints->streams[i] =
            (struct stream_checkpoints){.all = g_array_new(FALSE, FALSE, sizeof(struct checkpoint)),
                                        .most_bytes = (size_t)((uint128)checkpoints->most_bytes *
                                                               trace->streams[i].size / total),
                                        .spacing = 1};
}

uint64_t checkpoints_spacing(const struct checkpoints *checkpoints, uint32_t stream)
{
    return atomic_load(&checkpoints->streams[stream].spacing);
}

/* Drops every other checkpoint, starting with the first.  */
static void thin_out(struct stream_checkpoints *stream)
{
    struct checkpoint *all = (struct checkpoint *)stream->all->data;
    for (guint i = 0; i < stream->all->len; i++) {
        if (i % 2) {
            all[i / 2] = all[i];
        } else {
            stream->bytes -= size_of(&all[i]);
            clear_checkpoint(&all[i]);
        }
    }
    g_array_set_size(stream->all, stream->all->len / 2);
    atomic_store(&stream->spacing, add_saturating(stream->spacing, stream->spacing));
}

void checkpoints_add(struct checkpoints *checkpoints, struct checkpoint checkpoint)
{
    struct stream_checkpoints *stream = &checkpoints->streams[checkpoint.position->stream];
    g_array_append_val(stream->all, checkpoint);
    stream->bytes += size_of(&checkpoint);
    while (stream->bytes > stream->most_bytes)
        thin_out(stream);
}

const struct checkpoint *checkpoints_find(const struct checkpoints *checkpoints, uint32_t stream,
                                          uint64_t time)
{
    const GArray *array = checkpoints->streams[stream].all;
    const struct checkpoint *all = (const struct checkpoint *)array->data;
    guint low = 0;
    for (guint high = array->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (all[middle].earliest <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &all[low - 1] : NULL;
}
