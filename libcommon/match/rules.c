/* The ready-made rules of match/source.h.  */
#include "match/matching.h"
#include "match/sort.h"

/* A copy of what an answer overwrites.  */
struct entry {
    uint64_t key, time;
    struct party party;
};

static inline bool entry_precedes(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->key < b->key;
}

static struct entry entry_of(const struct matching *matching, const struct queue *queue,
                             struct arrival *arrival)
{
    return (struct entry){arrival->key,
                          matching_time(matching, queue->process, arrival->time),
                          {arrival, queue->process}};
}

static void check_key(struct matching *matching, const struct entry *entries, size_t count,
                      struct party last)
{
    for (const struct entry *entry = entries; entry < entries + count; entry++)
        if ((entry->party.arrival->flags & (ARRIVAL_WAITS | ARRIVAL_OPTIONAL)) == ARRIVAL_WAITS)
            matching_order(
                matching, CHECK_OTHERS, (struct moment){last.arrival->time, last.process},
                (struct moment){entry->party.arrival->stamp, entry->party.process}, true);
}

static void match_key(struct matching *matching, const struct entry *entries, size_t count)
{
    const struct entry *last = NULL;
    size_t awaited = 0, waiting = 0;
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        waiting += (entry->party.arrival->flags & ARRIVAL_WAITS) != 0;
        if (entry->party.arrival->flags & ARRIVAL_AWAITED &&
            (!awaited++ || entry->time > last->time))
            last = entry;
    }
    if (!last || !waiting)
        return;
    if (matching->check) {
        check_key(matching, entries, count, last->party);
        return;
    }
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        struct arrival *arrival = entry->party.arrival;
        if (awaited > 1 && arrival->flags & ARRIVAL_AWAITED)
            matching_add_member(matching, last->party.process, last->time, entry->party.process,
                                entry->time);
        if (!(arrival->flags & ARRIVAL_WAITS))
            continue;
        arrival_answer(arrival, last->party.process, last->time);
        if (awaited > 1)
            arrival->flags |= ARRIVAL_ON_GROUP;
        if (awaited > 1 && awaited == count && waiting == count) {
            arrival->flags |= ARRIVAL_MET;
            arrival->stamp = last->time;
        }
    }
}

void match_by_key(struct matching *matching, const struct queue *queues, size_t count)
{
    struct vector list = {.store = matching->match->store};
    for (const struct queue *queue = queues; queue < queues + count; queue++)
        for (uint32_t i = 0; i < queue->count; i++)
            *VECTOR_ADD(&list, struct entry) = entry_of(matching, queue, &queue->arrivals[i]);
    vector_sort(&list, sizeof(struct entry), entry_precedes);
    const struct entry *entries = list.data;
    for (size_t first = 0, next = 0; first < list.count; first = next) {
        while (next < list.count && entries[next].key == entries[first].key)
            next++;
        match_key(matching, entries + first, next - first);
    }
    vector_clear(&list);
}

/* In this list, an entry's key is when it takes effect: the time of one that is awaited, which
   "time" holds too, or the stamp of one that waits.  */
static void list_turns(struct vector *list, const struct queue *queues, size_t count, unsigned flag)
{
    for (const struct queue *queue = queues; queue < queues + count; queue++)
        for (struct arrival *arrival = queue->arrivals; arrival < queue->arrivals + queue->count;
             arrival++)
            if (arrival->flags & flag)
                *VECTOR_ADD(list, struct entry) =
                    (struct entry){flag == ARRIVAL_AWAITED ? arrival->time : arrival->stamp,
                                   arrival->time,
                                   {flag == ARRIVAL_AWAITED ? NULL : arrival, queue->process}};
}

void match_previous(struct matching *matching, const struct queue *queues, size_t count)
{
    if (matching->check)
        return;
    struct vector list = {.store = matching->match->store};
    list_turns(&list, queues, count, ARRIVAL_AWAITED);
    list_turns(&list, queues, count, ARRIVAL_WAITS);
    vector_sort(&list, sizeof(struct entry), entry_precedes);
    struct moment last = {0, NO_INDEX}, other = last; /* the last of another process */
    VECTOR_FOR_EACH (struct entry, entry, &list) {
        if (entry->party.arrival) {
            struct moment cause = last.process == entry->party.process ? other : last;
            arrival_answer(entry->party.arrival, cause.process, cause.time);
            continue;
        }
        if (last.process != entry->party.process)
            other = last;
        last = (struct moment){entry->time, entry->party.process};
    }
    vector_clear(&list);
}

void matching_count_inferred(struct matching *matching, const struct queue *queues, size_t count)
{
    for (const struct queue *queue = queues; queue < queues + count; queue++)
        for (uint32_t i = 0; i < queue->count; i++)
            matching->counts[COUNT_INFERRED_THREADS] +=
                queue->arrivals[i].flags & ARRIVAL_WAITS && arrival_is_inside(&queue->arrivals[i]);
}
