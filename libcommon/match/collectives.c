/* Matches the collectives of one communicator: the Nth of each member belong together.  */
#include "match/pairing.h"

/* So many are worked on at once, which keeps them in the cache.  */
enum {
    INSTANCES = 512
};

struct arrival {
    uint64_t time;
    uint32_t process; /* NO_INDEX: nobody */
};

/* One collective, over all its members.  */
struct instance {
    struct arrival latest, root, latest_but_root;
    uint64_t first_end;
    uint32_t present, active; /* the members with a record, and those of them that carry bytes */
    uint32_t pattern, root_endpoint;
    bool discordant; /* the members disagree about what it is, so some record is missing */
};

static bool has_root(uint32_t pattern)
{
    return pattern == WAIT_LATE_BROADCAST || pattern == WAIT_EARLY_REDUCE;
}

static void keep_later(struct arrival *kept, struct arrival arrival)
{
    if (kept->process == NO_INDEX || arrival.time > kept->time)
        *kept = arrival;
}

static void add_member(const struct rosters *rosters, uint32_t communicator,
                       struct instance *instance, const struct queue *queue, size_t index)
{
    const struct record *record = &queue->records[index];
    instance->present++;
    if (record->detail == RECORD_NO_DETAIL)
        return;
    uint32_t root =
        has_root(record->detail) ? rosters_endpoint(rosters, communicator, record->root) : NO_INDEX;
    if (instance->active++ &&
        (instance->pattern != record->detail || instance->root_endpoint != root))
        instance->discordant = true;
    instance->pattern = record->detail;
    instance->root_endpoint = root;
    instance->first_end = MIN(instance->first_end, record->time);
    struct arrival arrival = {record->start, queue_process(queue, index)};
    keep_later(&instance->latest, arrival);
    keep_later(queue->endpoint == root ? &instance->root : &instance->latest_but_root, arrival);
}

static struct arrival awaited(const struct instance *instance, uint32_t endpoint)
{
    bool is_root = endpoint == instance->root_endpoint;
    if (!has_root(instance->pattern))
        return instance->latest;
    if (instance->pattern == WAIT_LATE_BROADCAST && !is_root)
        return instance->root;
    if (instance->pattern == WAIT_EARLY_REDUCE && is_root)
        return instance->latest_but_root;
    return (struct arrival){0, NO_INDEX};
}

static void answer(const struct instance *instance, uint32_t members, uint32_t endpoint,
                   struct record *record)
{
    if (instance->discordant)
        return;
    struct arrival arrival = awaited(instance, endpoint);
    bool together = instance->active == instance->present &&
                    (!has_root(instance->pattern) || instance->latest.time <= instance->first_end);
    record->start = arrival.time;
    record->partner = arrival.process;
    record->time = together ? instance->latest.time : 0;
    record->flags |= RECORD_MATCHED;
    if (instance->present < members)
        record->flags |= RECORD_PARTIAL;
}

/* Matches those from the sequence number FIRST up to END.  */
static void pair_range(const struct rosters *rosters, uint32_t communicator, const GArray *queues,
                       uint64_t first, uint64_t end)
{
    static const struct arrival nobody = {0, NO_INDEX};
    g_autofree struct instance *instances = g_new(struct instance, end - first);
    for (uint64_t i = 0; i < end - first; i++)
        instances[i] = (struct instance){nobody, nobody, nobody, .first_end = UINT64_MAX};
    for (guint i = 0; i < queues->len; i++) {
        const struct queue *queue = &g_array_index(queues, struct queue, i);
        uint64_t stop = MIN(end, queue->sequence + queue->count);
        for (uint64_t at = MAX(first, queue->sequence); at < stop; at++)
            add_member(rosters, communicator, &instances[at - first], queue, at - queue->sequence);
    }
    uint32_t members = rosters_size(rosters, communicator);
    for (guint i = 0; i < queues->len; i++) {
        const struct queue *queue = &g_array_index(queues, struct queue, i);
        uint64_t stop = MIN(end, queue->sequence + queue->count);
        for (uint64_t at = MAX(first, queue->sequence); at < stop; at++)
            answer(&instances[at - first], members, queue->endpoint,
                   &queue->records[at - queue->sequence]);
    }
}

/* Every process has a self communicator of its own, even where all share the definition.  */
static void pair_alone(const struct piece *piece)
{
    for (size_t i = 0; i < piece->count; i++)
        piece->records[i] = (struct record){.call = NO_INDEX, .flags = RECORD_MATCHED};
}

void pair_collectives(const struct rosters *rosters, const struct piece *pieces, size_t count)
{
    if (rosters_size(rosters, pieces->communicator) == 1) {
        for (size_t i = 0; i < count; i++)
            pair_alone(&pieces[i]);
        return;
    }
    g_autoptr(GArray) queues = g_array_new(FALSE, FALSE, sizeof(struct queue));
    uint64_t first = UINT64_MAX, end = 0;
    for (size_t i = 0, next = 0; i < count; i = next) {
        while (next < count && pieces[next].receiver == pieces[i].receiver)
            next++;
        struct queue queue = queue_open(pieces + i, next - i);
        g_array_append_val(queues, queue);
        first = MIN(first, queue.sequence);
        end = MAX(end, queue.sequence + queue.count);
    }
    for (; first < end; first += INSTANCES)
        pair_range(rosters, pieces->communicator, queues, first, MIN(first + INSTANCES, end));
    for (guint i = 0; i < queues->len; i++)
        queue_close(&g_array_index(queues, struct queue, i));
}
