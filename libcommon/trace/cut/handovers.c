#include "trace/cut/handovers.h"

#include <pthread.h>

struct handovers {
    const struct definitions *definitions;
    bool has_threads;
    pthread_mutex_t lock;
    GArray *halves;         /* struct request_half, with the rank as its process */
    struct idmap followers; /* by stream and number of a half with a channel: the other's index */
};

struct handovers *handovers_new(const struct definitions *definitions)
{
    struct handovers *handovers = g_new0(struct handovers, 1);
    handovers->definitions = definitions;
    for (uint32_t i = 0; i < definitions->process_count; i++)
        handovers->has_threads |= definitions->processes[i].kind == PROCESS_THREAD;
    pthread_mutex_init(&handovers->lock, NULL);
    handovers->halves = g_array_new(FALSE, FALSE, sizeof(struct request_half));
    return handovers;
}

void handovers_free(struct handovers *handovers)
{
    if (!handovers)
        return;
    pthread_mutex_destroy(&handovers->lock);
    g_array_unref(handovers->halves);
    idmap_clear(&handovers->followers);
    g_free(handovers);
}

void handovers_add(struct handovers *handovers, struct request_half half)
{
    if (!handovers->has_threads)
        return;
    half.process = definitions_rank_of(handovers->definitions, half.process);
    pthread_mutex_lock(&handovers->lock);
    g_array_append_val(handovers->halves, half);
    pthread_mutex_unlock(&handovers->lock);
}

static const struct request_half *half_at(const struct handovers *handovers, guint index)
{
    return &g_array_index(handovers->halves, struct request_half, index);
}

static int compare_halves(const void *left, const void *right)
{
    const struct request_half *a = left, *b = right;
    return a->process != b->process ? COMPARE(a->process, b->process) : COMPARE(a->match, b->match);
}

static struct surveyed_operation operation_of(const struct request_half *half)
{
    struct surveyed_operation operation = {0};
    spool_get(half->spool, half->offset, &operation, sizeof operation);
    return operation;
}

static void join_halves(struct handovers *handovers, guint first, guint second)
{
    /* A send names its channel when it starts, and a receive when it completes.  */
    bool first_leads = operation_of(half_at(handovers, first)).channel != NO_INDEX;
    guint follower = first_leads ? second : first;
    const struct request_half *leader = half_at(handovers, first_leads ? first : second);
    struct surveyed_operation whole = operation_of(leader);
    struct surveyed_operation other = operation_of(half_at(handovers, follower));
    if (other.channel != NO_INDEX)
        return;
    whole.level = MAX(whole.level, other.level);
    whole.outside |= other.outside;
    spool_set(leader->spool, leader->offset, &whole, sizeof whole);
    idmap_set(&handovers->followers, idmap_pair(leader->stream, leader->number), follower);
}

void handovers_join(struct handovers *handovers)
{
    g_array_sort(handovers->halves, compare_halves);
    for (guint first = 0, end = 0; first < handovers->halves->len; first = end) {
        while (end < handovers->halves->len &&
               compare_halves(half_at(handovers, first), half_at(handovers, end)) == 0)
            end++;
        /* If an id is used again, it does not tell which halves belong together.  */
        if (end - first == 2 &&
            half_at(handovers, first)->completes != half_at(handovers, first + 1)->completes)
            join_halves(handovers, first, first + 1);
    }
}

static void set_level(const struct request_half *half, unsigned level)
{
    struct surveyed_operation operation = {
        .channel = NO_INDEX, .level = (uint16_t)level, .outside = level == LEVEL_NEVER};
    spool_set(half->spool, half->offset, &operation, sizeof operation);
}

int handovers_settle(const struct handovers *handovers, const struct channels *channels,
                     const struct spool_range *streams, size_t count)
{
    int failure = 0;
    for (uint32_t i = 0; handovers->followers.count && i < count && !failure; i++) {
        struct survey_reader reader = survey_read(streams[i]);
        for (uint32_t number = 0; survey_next(&reader); number++) {
            uint32_t follower = idmap_get(&handovers->followers, idmap_pair(i, number));
            if (follower != NO_INDEX)
                set_level(half_at(handovers, follower), channels_level(channels, &reader));
        }
        failure = survey_stop_reading(&reader);
    }
    return failure;
}
