#include "metric/rounds.h"

#include "metric/sharing.h"

static bool has_only(const struct trace *trace, const struct stream *stream, enum process_kind kind)
{
    for (uint32_t i = 0; i < stream->process_count; i++)
        if (trace->definitions->processes[stream->processes[i]].kind != kind)
            return false;
    return stream->process_count > 0;
}

GArray *round_streams(const struct trace *trace, const GArray *streams, enum round round,
                      const bool wanted[ROUND_COUNT])
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < streams->len; i++) {
        uint32_t index = g_array_index(streams, uint32_t, i);
        enum round own = ROUND_RANKS;
        if (wanted[ROUND_DEVICES] && has_only(trace, &trace->streams[index], PROCESS_DEVICE))
            own = ROUND_DEVICES;
        else if (wanted[ROUND_THREADS] && has_only(trace, &trace->streams[index], PROCESS_THREAD))
            own = ROUND_THREADS;
        if (own == round)
            g_array_append_val(chosen, index);
    }
    return chosen;
}

struct block {
    uint64_t rank, count;
};

void round_hand_over(struct ranks *ranks, const struct definitions *definitions,
                     struct process_table *table)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, (guint)table->row_size);
    for (uint32_t process = 0; process < table->process_count; process++) {
        struct rows *own = &table->of[process];
        struct block block = {definitions_rank_of(definitions, process), own->count};
        g_array_append_vals(blocks, &block, own->count > 0);
        g_array_append_vals(rows, own->data, (guint)own->count);
        g_free(own->data);
        *own = (struct rows){0};
    }
    share_array(ranks, blocks);
    share_array(ranks, rows);
    const char *next = rows->data;
    for (guint i = 0; i < blocks->len; i++) {
        const struct block *block = &g_array_index(blocks, struct block, i);
        struct rows *own = &table->of[block->rank];
        own->data = g_realloc_n(own->data, own->count + block->count, table->row_size);
        memcpy((char *)own->data + own->count * table->row_size, next,
               block->count * table->row_size);
        own->count += block->count;
        next += block->count * table->row_size;
    }
}
