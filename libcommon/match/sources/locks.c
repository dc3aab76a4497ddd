/* Critical sections, locks and mutexes: an acquisition waits for the release by the previous
   holder.  Without records, the holder is taken to be the thread that last released any lock.  */
#include "match/matching.h"
#include "match/recorder.h"

/* Before these come the paradigms, whose channels have a lock as their key.  */
enum {
    INFERRED_LOCKS = PARADIGM_PTHREAD + 1,
    INFERRED_SECTIONS
};

struct state {
    bool has_release; /* the open call that unlocks has a record */
    /* A stack of bits for the open bodies of critical sections: whether they have no records.  */
    uint64_t inferred_bodies;
};

static struct channel channel_of(unsigned kind, uint64_t lock)
{
    return (struct channel){lock, NO_INDEX, SOURCE_LOCKS, (uint8_t)kind, 0};
}

static bool begin(G_GNUC_UNUSED void *data, struct recorder *recorder)
{
    return recorder->match->traits.has_threads;
}

static bool may_wait(enum construct construct)
{
    return construct == CONSTRUCT_LOCK || construct == CONSTRUCT_CRITICAL ||
           construct == CONSTRUCT_CONDITION;
}

static bool watches(G_GNUC_UNUSED void *data, struct recorder *recorder, uint32_t row)
{
    enum construct construct = recorder_construct(recorder, row);
    return may_wait(construct) || construct == CONSTRUCT_UNLOCK ||
           construct == CONSTRUCT_CRITICAL_BODY;
}

static void add_release(struct recorder *recorder, struct channel channel, uint64_t order,
                        uint64_t time)
{
    recorder_add(recorder, channel,
                 (struct arrival){time, time, .key = order, .call = NO_INDEX, ARRIVAL_AWAITED});
}

/* An inferred holder may be that of another lock, so it counts only if the thread waited.  */
static void add_acquisition(struct recorder *recorder, struct channel channel, uint64_t previous,
                            uint32_t row, uint64_t time)
{
    bool waits = may_wait(recorder_construct(recorder, row));
    uint32_t call = waits ? recorder_add_call(recorder, row, recorder_entered(recorder, row), time)
                          : recorder_add_absence(recorder, time, time);
    uint16_t flags =
        channel.kind < INFERRED_LOCKS ? ARRIVAL_WAITS : ARRIVAL_WAITS | ARRIVAL_IF_LATE;
    recorder_add(recorder, channel,
                 (struct arrival){time, time, .key = previous, .call = call, flags,
                                  waits ? WAIT_LOCK : WAIT_IDLE});
}

static void enter(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    state->has_release = false;
    if (recorder_construct(recorder, row) != CONSTRUCT_CRITICAL_BODY)
        return;
    uint32_t section = recorder->track->rows[row].parent;
    bool infers = recorder_construct(recorder, section) == CONSTRUCT_CRITICAL &&
                  !recorder_has_call(recorder, section);
    state->inferred_bodies = state->inferred_bodies << 1 | infers;
    if (infers)
        add_acquisition(recorder, channel_of(INFERRED_SECTIONS, 0), 0, section, time);
}

static void leave(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    enum construct construct = recorder_construct(recorder, row);
    if (construct == CONSTRUCT_CRITICAL_BODY) {
        if (state->inferred_bodies & 1)
            add_release(recorder, channel_of(INFERRED_SECTIONS, 0), 0, time);
        state->inferred_bodies >>= 1;
    } else if (construct == CONSTRUCT_UNLOCK) {
        if (!state->has_release)
            add_release(recorder, channel_of(INFERRED_LOCKS, 0), 0,
                        recorder_entered(recorder, row));
    } else if (construct == CONSTRUCT_LOCK && !recorder_has_call(recorder, row)) {
        add_acquisition(recorder, channel_of(INFERRED_LOCKS, 0), 0, row, time);
    } else if (!recorder_has_call(recorder, row)) {
        recorder_skip_open_call(recorder, row);
    }
}

static void take_operation(void *data, struct recorder *recorder, const struct operation *operation)
{
    struct channel channel = channel_of(operation->paradigm, operation->lock);
    if (operation->kind == OPERATION_LOCK_ACQUIRE) {
        add_acquisition(recorder, channel, operation->order, operation->row, operation->begin);
        return;
    }
    ((struct state *)data)->has_release = true;
    add_release(recorder, channel, (uint64_t)operation->order + 1, operation->begin);
}

static void match_in_order(struct matching *matching, const struct queue *queues, size_t count)
{
    match_by_key(matching, queues, count);
    for (const struct queue *queue = queues; queue < queues + count; queue++) {
        for (struct arrival *arrival = queue->arrivals; arrival < queue->arrivals + queue->count;
             arrival++) {
            /* A release may be recorded after it has happened.  Tracers count from 0 or 1.  */
            if (arrival->flags & ARRIVAL_MATCHED)
                arrival->time = MIN(arrival->time, arrival->stamp);
            else if (arrival->flags & ARRIVAL_WAITS && arrival->key <= 1)
                arrival_answer(arrival, NO_INDEX, 0);
            /* A nested lock is released several times.  */
            arrival->flags &= (uint16_t)~ARRIVAL_ON_GROUP;
        }
    }
}

static bool has_releases(const struct queue *queues, size_t count)
{
    for (const struct queue *queue = queues; queue < queues + count; queue++)
        for (uint32_t i = 0; i < queue->count; i++)
            if (queue->arrivals[i].flags & ARRIVAL_AWAITED)
                return true;
    return false;
}

static void match(struct matching *matching, const struct queue *queues, size_t count)
{
    if (queues->channel.kind < INFERRED_LOCKS) {
        match_in_order(matching, queues, count);
    } else if (has_releases(queues, count)) {
        matching_count_inferred(matching, queues, count);
        match_previous(matching, queues, count);
    }
}

const struct source lock_source = {
    .state_size = sizeof(struct state),
    .operations = 1U << OPERATION_LOCK_ACQUIRE | 1U << OPERATION_LOCK_RELEASE,
    .begin = begin,
    .watches = watches,
    .enter = enter,
    .leave = leave,
    .operation = take_operation,
    .match = match,
};
