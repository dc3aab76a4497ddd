#include "otfdump/flow/merge.h"

enum {
    /* The inputs share this many records, within the bounds for each.  */
    ALL_RECORDS = 1 << 18,
    FEWEST_RECORDS = 64,
    MOST_RECORDS = 2048,
    INPUT_BUFFER = 16384
};

struct input {
    struct record_cursor *cursor; /* NULL once it has ended */
    struct record_block block;
    size_t next;
    bool rests; /* between reads, for want of a descriptor */
};

struct head {
    uint64_t time;
    size_t input;
};

struct merge {
    const struct record_trace *trace;
    struct input *inputs;
    struct head *heap;
    size_t input_count, started, heap_size;
};

struct merge *merge_new(const struct record_trace *trace, const uint32_t *files, size_t count,
                        const struct reading *reading, unsigned max_files)
{
    struct merge *merge = g_new(struct merge, 1);
    *merge =
        (struct merge){trace, g_new0(struct input, count), g_new(struct head, count), count, 0, 0};
    struct reading narrow = *reading;
    narrow.buffer_size = INPUT_BUFFER;
    for (size_t i = 0; i < count; i++) {
        struct input *input = &merge->inputs[i];
        input->cursor = record_cursor_open(trace, files[i], &narrow);
        input->rests = count > max_files && i + 1 >= max_files;
        if (input->rests)
            record_cursor_rest(input->cursor);
        record_block_init(&input->block, CLAMP(ALL_RECORDS / count, FEWEST_RECORDS, MOST_RECORDS));
    }
    return merge;
}

void merge_free(struct merge *merge)
{
    if (!merge)
        return;
    for (size_t i = 0; i < merge->input_count; i++) {
        record_cursor_close(merge->inputs[i].cursor);
        record_block_clear(&merge->inputs[i].block);
    }
    g_free(merge->inputs);
    g_free(merge->heap);
    g_free(merge);
}

static bool refill(struct input *input, GError **error)
{
    record_block_reset(&input->block);
    input->next = 0;
    if (!input->cursor)
        return true;
    if (!record_cursor_read(input->cursor, &input->block, error))
        return false;
    if (input->cursor->ended)
        g_clear_pointer(&input->cursor, record_cursor_close);
    else if (input->rests)
        record_cursor_rest(input->cursor);
    return true;
}

static bool precedes(struct head a, struct head b)
{
    return a.time != b.time ? a.time < b.time : a.input < b.input;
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
    for (; merge->started < merge->input_count; merge->started++) {
        struct input *input = &merge->inputs[merge->started];
        if (!refill(input, error))
            return false;
        if (input->block.count)
            merge->heap[merge->heap_size++] =
                (struct head){input->block.records[0].time, merge->started};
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
        struct input *input = &merge->inputs[merge->heap[0].input];
        const struct record *record = &input->block.records[input->next++];
        record_block_copy(block, record, &merge->trace->kinds[record->kind]);
        if (input->next == input->block.count && !refill(input, error))
            return false;
        if (input->block.count)
            merge->heap[0].time = input->block.records[input->next].time;
        else
            merge->heap[0] = merge->heap[--merge->heap_size];
        sift_down(merge, 0);
    }
    *ended = !merge->heap_size;
    return true;
}
