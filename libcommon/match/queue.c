#include "match/pairing.h"

static int compare_postings(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct queue_source *a = left, *b = right;
    return COMPARE(a->record->start, b->record->start);
}

struct queue queue_open(const struct piece *pieces, size_t count)
{
    struct queue queue = {
        .records = pieces->records, .endpoint = pieces->receiver, .process = pieces->process};
    for (size_t i = 0; i < count; i++) {
        queue.count += pieces[i].count;
        queue.sequence += pieces[i].sequence;
    }
    if (count == 1 || !queue.count)
        return queue;

    GArray *sources = g_array_sized_new(FALSE, FALSE, sizeof *queue.sources, (guint)queue.count);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < pieces[i].count; k++) {
            struct queue_source source = {&pieces[i].records[k], pieces[i].process};
            g_array_append_val(sources, source);
        }
    }
    g_array_sort_with_data(sources, compare_postings, NULL); /* which is stable */
    queue.sources = (struct queue_source *)g_array_free(sources, FALSE);
    queue.records = g_new(struct record, queue.count);
    for (size_t i = 0; i < queue.count; i++)
        queue.records[i] = *queue.sources[i].record;
    return queue;
}

void queue_close(struct queue *queue)
{
    if (!queue->sources)
        return;
    for (size_t i = 0; i < queue->count; i++)
        *queue->sources[i].record = queue->records[i];
    g_free(queue->records);
    g_free(queue->sources);
}
