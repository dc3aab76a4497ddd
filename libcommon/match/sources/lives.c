/* Threads that are created and joined one by one.  A thread begins after its creation, and a join
   waits for its end.  Without records of those two, the latest before is taken for the partner.  */
#include "match/matching.h"
#include "match/recorder.h"

enum channel_kind {
    CREATIONS,
    JOINS
};

/* The key is the thread's number in its contingent.  */
enum kind {
    OF_THREAD,
    RECORDED, /* by the thread that creates or joins */
    INFERRED
};

struct state {
    bool has_record; /* the open call that creates or joins has one */
    bool is_worker;  /* of OpenMP: the regions say when it runs */
    bool has_ended;
    uint64_t end;
    uint32_t first_begin; /* an arrival, or NO_INDEX */
};

static struct channel channel_of(enum channel_kind kind)
{
    return (struct channel){0, NO_INDEX, SOURCE_LIVES, (uint8_t)kind, 0};
}

static bool is_further_thread(const struct track *track)
{
    return track->definitions->processes[track->process].kind == PROCESS_THREAD;
}

static bool begin(void *data, struct recorder *recorder)
{
    ((struct state *)data)->first_begin = NO_INDEX;
    return recorder->match->traits.has_threads;
}

static bool watches(void *data, struct recorder *recorder, uint32_t row)
{
    enum construct construct = recorder_construct(recorder, row);
    uint32_t parent = recorder->track->rows[row].parent;
    ((struct state *)data)->is_worker |=
        construct == CONSTRUCT_PARALLEL &&
        (parent == NO_INDEX || recorder_construct(recorder, parent) == CONSTRUCT_THREAD_ROOT);
    return construct == CONSTRUCT_THREAD_CREATE || construct == CONSTRUCT_THREAD_JOIN;
}

static void add_awaited(struct recorder *recorder, enum channel_kind channel, enum kind kind,
                        uint64_t key, uint64_t time)
{
    recorder_add(recorder, channel_of(channel),
                 (struct arrival){time, time, .key = key, .call = NO_INDEX, ARRIVAL_AWAITED,
                                  .kind = (uint8_t)kind});
}

static uint32_t add_begin(struct recorder *recorder, uint64_t key, uint64_t since, uint64_t time)
{
    return recorder_add(recorder, channel_of(CREATIONS),
                        (struct arrival){time, time, .key = key,
                                         .call = recorder_add_absence(recorder, since, time),
                                         ARRIVAL_WAITS, WAIT_IDLE, OF_THREAD});
}

static void add_join(struct recorder *recorder, enum kind kind, uint64_t key, uint32_t row,
                     uint64_t time)
{
    bool in_join = recorder_construct(recorder, row) == CONSTRUCT_THREAD_JOIN;
    uint32_t call =
        in_join ? recorder_open_call(recorder, row) : recorder_add_absence(recorder, time, time);
    recorder_add(recorder, channel_of(JOINS),
                 (struct arrival){time, time, .key = key, .call = call, ARRIVAL_WAITS,
                                  in_join ? WAIT_JOIN : WAIT_IDLE, (uint8_t)kind});
}

static void enter(void *data, G_GNUC_UNUSED struct recorder *recorder, G_GNUC_UNUSED uint32_t row,
                  G_GNUC_UNUSED uint64_t time)
{
    ((struct state *)data)->has_record = false;
}

static void leave(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    if (((struct state *)data)->has_record)
        return;
    if (recorder_construct(recorder, row) == CONSTRUCT_THREAD_JOIN)
        add_join(recorder, INFERRED, UINT64_MAX - 1, row, time);
    else
        add_awaited(recorder, CREATIONS, INFERRED, UINT64_MAX - 1, recorder_entered(recorder, row));
}

static void take_operation(void *data, struct recorder *recorder, const struct operation *operation)
{
    struct state *state = data;
    bool is_further = is_further_thread(recorder->track);
    if (operation->kind == OPERATION_THREAD_CREATE) {
        state->has_record = true;
        add_awaited(recorder, CREATIONS, RECORDED, operation->sequence, operation->begin);
    } else if (operation->kind == OPERATION_THREAD_WAIT) {
        state->has_record = true;
        add_join(recorder, RECORDED, operation->sequence, operation->row, operation->begin);
    } else if (operation->kind == OPERATION_THREAD_BEGIN && is_further) {
        uint32_t index = add_begin(recorder, operation->sequence, state->end, operation->begin);
        state->first_begin = MIN(state->first_begin, index);
    } else if (operation->kind == OPERATION_THREAD_END && is_further) {
        state->has_ended = true;
        state->end = operation->begin;
        if (!state->is_worker)
            add_awaited(recorder, JOINS, OF_THREAD, operation->sequence, operation->begin);
    }
}

static void finish(void *data, struct recorder *recorder)
{
    const struct state *state = data;
    const struct track *track = recorder->track;
    if (state->is_worker && state->first_begin != NO_INDEX) {
        struct arrival *first = recorder_arrival(recorder, state->first_begin);
        first->flags |= ARRIVAL_DROPPED;
    }
    if (state->is_worker || !is_further_thread(track) || recorder->first > track->span.to)
        return;
    if (state->first_begin == NO_INDEX)
        add_begin(recorder, UINT64_MAX, 0, recorder->first);
    if (!state->has_ended)
        add_awaited(recorder, JOINS, OF_THREAD, UINT64_MAX, track->span.to);
}

static void match(struct matching *matching, const struct queue *queues, size_t count)
{
    bool has_records = false;
    for (const struct queue *queue = queues; queue < queues + count; queue++)
        for (uint32_t i = 0; i < queue->count; i++)
            has_records |= queue->arrivals[i].kind == RECORDED;
    if (has_records) {
        match_by_key(matching, queues, count);
        return;
    }
    if (queues->channel.kind == JOINS)
        matching_count_inferred(matching, queues, count);
    match_previous(matching, queues, count);
}

const struct source life_source = {
    .state_size = sizeof(struct state),
    .operations = 1U << OPERATION_THREAD_CREATE | 1U << OPERATION_THREAD_BEGIN |
                  1U << OPERATION_THREAD_WAIT | 1U << OPERATION_THREAD_END,
    .begin = begin,
    .watches = watches,
    .enter = enter,
    .leave = leave,
    .operation = take_operation,
    .finish = finish,
    .match = match,
};
