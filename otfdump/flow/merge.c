#include "otfdump/flow/merge.h"

enum {
    /* The lanes share this many records, within the bounds for each.  */
    ALL_RECORDS = 1 << 18,
    FEWEST_RECORDS = 64,
    MOST_RECORDS = 2048,
    LANE_BUFFER = 16384
};

struct lane {
    struct record_cursor *cursor; /* NULL once it has ended */
    struct record_block block;
    size_t next;
    bool rests; /* between reads, for want of a descriptor */
};

struct head {
    uint64_t time;
    size_t lane;
};

struct merge {
    const struct record_trace *trace;
    struct lane *lanes;
    struct head *heap;
    size_t lane_count, started, heap_size;
};

struct merge *merge_new(const struct record_trace *trace, const uint32_t *files, size_t count,
                        const struct record_reading *reading, unsigned max_files)
{
    struct merge *merge = g_new(struct merge, 1);
    *merge =
        (struct merge){trace, g_new0(struct lane, count), g_new(struct head, count), count, 0, 0};
    struct record_reading narrow = *reading;
    narrow.buffer_size = LANE_BUFFER;
    for (size_t i = 0; i < count; i++) {
        struct lane *lane = &merge->lanes[i];
        lane->cursor = record_cursor_open(trace, files[i], &narrow);
        lane->rests = count > max_files && i + 1 >= max_files;
        if (lane->rests)
            record_cursor_rest(lane->cursor);
        record_block_init(&lane->block, CLAMP(ALL_RECORDS / count, FEWEST_RECORDS, MOST_RECORDS));
    }
    return merge;
}

void merge_free(struct merge *merge)
{
    if (!merge)
        return;
    for (size_t i = 0; i < merge->lane_count; i++) {
        record_cursor_close(merge->lanes[i].cursor);
        record_block_clear(&merge->lanes[i].block);
    }
    g_free(merge->lanes);
    g_free(merge->heap);
    g_free(merge);
}

static bool refill(struct lane *lane, GError **error)
{
    record_block_reset(&lane->block);
    lane->next = 0;
    if (!lane->cursor)
        return true;
    if (!record_cursor_read(lane->cursor, &lane->block, error))
        return false;
    if (lane->cursor->ended)
        g_clear_pointer(&lane->cursor, record_cursor_close);
    else if (lane->rests)
        record_cursor_rest(lane->cursor);
    return true;
}

static bool precedes(struct head a, struct head b)
{
    return a.time != b.time ? a.time < b.time : a.lane < b.lane;
}

static void sift_down(struct merge *merge, size_t at)
{
    struct head *heap = merge->heap, moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < merge->heap_size; at = child) {
        child += child + 1 < merge->heap_size && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

static bool start(struct merge *merge, GError **error)
{
    for (; merge->started < merge->lane_count; merge->started++) {
        struct lane *lane = &merge->lanes[merge->started];
        if (!refill(lane, error))
            return false;
        if (lane->block.count)
            merge->heap[merge->heap_size++] =
                (struct head){lane->block.records[0].time, merge->started};
    }
    for (size_t i = merge->heap_size; i-- > 0;)
        sift_down(merge, i);
    return true;
}

bool merge_read(struct merge *merge, struct record_block *block, bool *ended, GError **error)
{
    if (!merge->started && !start(merge, error))
        return false;
    while (merge->heap_size && record_block_has_room(block)) {
        struct lane *lane = &merge->lanes[merge->heap[0].lane];
        const struct record *record = &lane->block.records[lane->next++];
        record_block_copy(block, record, &merge->trace->kinds[record->kind]);
        if (lane->next == lane->block.count && !refill(lane, error))
            return false;
        if (lane->block.count)
            merge->heap[0].time = lane->block.records[lane->next].time;
        else
            merge->heap[0] = merge->heap[--merge->heap_size];
        sift_down(merge, 0);
    }
    *ended = !merge->heap_size;
    return true;
}
