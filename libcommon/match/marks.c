#include "match/marks.h"

enum {
    SHORT_RUN = 16,
    WORTH_TIDYING = 1024
};

static bool precedes(const struct mark *a, const struct mark *b)
{
    return a->time < b->time || (a->time == b->time && a->key < b->key);
}

static void insertion_sort(struct mark *marks, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct mark mark = marks[i];
        size_t place = i;
        for (; place && precedes(&mark, &marks[place - 1]); place--)
            marks[place] = marks[place - 1];
        marks[place] = mark;
    }
}

/* Merges the runs before and after MIDDLE, and touches only the part in which they overlap.  */
static void merge(struct mark *marks, size_t middle, size_t count, struct vector *spare)
{
    size_t first = middle;
    while (first && precedes(&marks[middle], &marks[first - 1]))
        first--;
    if (first == middle)
        return;
    spare->count = 0;
    struct mark *left = vector_extend(spare, middle - first, sizeof *marks);
    const struct mark *left_end = mempcpy(left, marks + first, (middle - first) * sizeof *marks);
    const struct mark *right = marks + middle;
    for (struct mark *to = marks + first; left < left_end; to++)
        *to = right < marks + count && precedes(right, left) ? *right++ : *left++;
}

/* Marks come in a few nearly sorted runs, which this takes in nearly linear time; qsort does not.
 */
static void sort(struct mark *marks, size_t count, struct vector *spare)
{
    for (size_t at = 0; at < count; at += SHORT_RUN)
        insertion_sort(marks + at, MIN(SHORT_RUN, count - at));
    for (size_t run = SHORT_RUN; run < count; run *= 2)
        for (size_t at = 0; at + run < count; at += 2 * run)
            merge(marks + at, run, MIN(2 * run, count - at), spare);
}

void marks_tidy(struct marks *marks)
{
    struct mark *list = marks->list.data;
    size_t count = marks->list.count, kept = 0;
    if (marks->tidy == count)
        return;
    struct vector spare = {0};
    sort(list + marks->tidy, count - marks->tidy, &spare);
    merge(list, marks->tidy, count, &spare);
    vector_clear(&spare);
    for (size_t i = 0; i < count; i++) {
        if (!kept || precedes(&list[kept - 1], &list[i]))
            list[kept++] = list[i];
        else if ((list[kept - 1].step += list[i].step) == 0)
            kept--;
    }
    marks->tidy = marks->list.count = kept;
}

void marks_tidy_now_and_then(struct marks *marks)
{
    if (marks->list.count > 2 * marks->tidy + WORTH_TIDYING)
        marks_tidy(marks);
}

/* In a buffer, each list follows a mark whose time is its length and whose key is its process.  */
void marks_deliver(struct ranks *ranks, const unsigned *readers, struct marks *lists,
                   uint32_t count)
{
    g_autofree struct vector *outgoing = g_new0(struct vector, ranks_count(ranks));
    for (uint32_t process = 0; process < count; process++) {
        struct vector *list = &lists[process].list, *to = &outgoing[readers[process]];
        if (readers[process] == ranks_self(ranks) || !list->count)
            continue;
        marks_tidy(&lists[process]);
        *VECTOR_ADD(to, struct mark) = (struct mark){list->count, process, 0};
        memcpy(vector_extend(to, list->count, sizeof(struct mark)), list->data,
               list->count * sizeof(struct mark));
        marks_clear(&lists[process]);
    }
    g_autofree struct byte_buffer *buffers = g_new(struct byte_buffer, ranks_count(ranks));
    for (unsigned member = 0; member < ranks_count(ranks); member++)
        buffers[member] = (struct byte_buffer){outgoing[member].data,
                                               outgoing[member].count * sizeof(struct mark)};
    ranks_exchange(ranks, buffers);
    for (unsigned member = 0; member < ranks_count(ranks); member++) {
        const struct mark *marks = buffers[member].data;
        for (size_t at = 0; at < buffers[member].size / sizeof *marks; at += marks[at].time + 1) {
            struct marks *to = &lists[marks[at].key];
            if (marks[at].time)
                memcpy(vector_extend(&to->list, marks[at].time, sizeof *marks), &marks[at + 1],
                       marks[at].time * sizeof *marks);
            marks_tidy_now_and_then(to);
        }
        g_free(buffers[member].data);
    }
}

void marks_free(struct marks *lists, uint32_t count)
{
    for (uint32_t i = 0; lists && i < count; i++)
        vector_clear(&lists[i].list);
    g_free(lists);
}
