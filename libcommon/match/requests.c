/* A request belongs to a rank: one thread may post it, and another complete it.  */
#include "match/sources/messages.h"
#include "match/state.h"
#include "metric/sharing.h"

/* The threads of a rank may have been read by different ranks of this job.  */
static GArray *share_requests(const struct match *match)
{
    uint32_t processes = match->definitions->process_count;
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct request));
    for (uint32_t process = 0; process < processes; process++) {
        const struct recording *recording = match->recordings[process];
        if (recording)
            g_array_append_vals(all, recording->requests.data, (guint)recording->requests.count);
    }
    share_array(match->scan->ranks, all);
    return all;
}

static int compare_requests(const void *left, const void *right)
{
    const struct request *a = left, *b = right;
    if (a->rank != b->rank || a->id != b->id)
        return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->id, b->id);
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->kind, b->kind);
}

/* Ids are used again, so a completion belongs to the post just before it.  */
static void join(struct recording *recording, struct request *own, const GArray *all)
{
    const struct request *first = (const struct request *)all->data;
    const struct request *found = bsearch(own, first, all->len, sizeof *own, compare_requests);
    bool completes = own->kind == REQUEST_COMPLETION;
    if (found == (completes ? first : first + all->len - 1))
        return;
    const struct request *other = completes ? found - 1 : found + 1;
    if (other->rank != own->rank || other->id != own->id ||
        (other->kind == REQUEST_COMPLETION) == completes)
        return;
    own->kind = REQUEST_SETTLED;
    if (!completes || own->arrival == NO_INDEX)
        return;
    struct arrival *arrival = &VECTOR_AT(&recording->arrivals, struct arrival, own->arrival);
    arrival->time = other->time;
    arrival->flags &= (uint16_t)~ARRIVAL_NO_POST;
    VECTOR_AT(&recording->queues, struct queue, own->queue).is_unordered = true;
}

static bool has_threads(const struct definitions *definitions)
{
    for (uint32_t process = 0; process < definitions->process_count; process++)
        if (definitions->processes[process].kind == PROCESS_THREAD)
            return true;
    return false;
}

void requests_join(struct match *match)
{
    g_autoptr(GArray) all = has_threads(match->definitions) ? share_requests(match) : NULL;
    if (all)
        g_array_sort(all, compare_requests);
    for (uint32_t process = 0; process < match->definitions->process_count; process++) {
        struct recording *recording = match->recordings[process];
        if (!recording)
            continue;
        VECTOR_FOR_EACH (struct request, request, &recording->requests) {
            if (all)
                join(recording, request, all);
            match->counts[COUNT_OPEN_POSTS] += request->kind == REQUEST_RECEIVE_POST &&
                                               request->time >= match->range.from &&
                                               request->time < match->range.to;
        }
        vector_clear(&recording->requests);
    }
}
