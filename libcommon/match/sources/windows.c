/* The locks of one-sided communication, and its post, start, complete and wait.  Fences are
   collectives.  */
#include "match/matching.h"
#include "match/recorder.h"
#include "match/sort.h"
#include "metric/keyed.h"

/* A lock's channel has the window as its key; the others have the target and the origin.  */
enum window_channel {
    CHANNEL_LOCK,
    CHANNEL_POST,
    CHANNEL_COMPLETE
};

/* An arrival at a lock has the target as its tag, and the end of its epoch as its stamp.  Its time
   is the end of a call that may wait, or the begin of the call that releases.  */
enum {
    ARRIVAL_EXCLUSIVE = ARRIVAL_FIRST_OWN_FLAG
};

/* From a lock to its release.  */
struct epoch {
    uint32_t window, communicator, target; /* NO_INDEX: all targets */
    uint32_t last; /* the latest of its arrivals, each of which names the one before in "bytes" */
    bool is_exclusive, is_released;
};

/* A flush does not say which lock it is under, so it may wait for each of the latest few.  */
enum {
    MOST_FLUSHED = 8
};

struct state {
    struct vector epochs;     /* the open ones */
    uint32_t row;             /* the call that has locked or released, plus 1 */
    size_t touched;           /* the epoch of that call */
    struct keyed_rows counts; /* struct counts, by window and peer */
};

/* The calls that each rank has made with a peer.  */
struct counts {
    uint32_t posts, starts;
};

static struct epoch *epoch_at(const struct state *state, size_t index)
{
    return &VECTOR_AT(&state->epochs, struct epoch, index);
}

static void arrive(struct recorder *recorder, struct epoch *epoch, uint32_t call, uint64_t time)
{
    unsigned flags = call == NO_INDEX ? ARRIVAL_AWAITED : ARRIVAL_WAITS | ARRIVAL_OPTIONAL;
    epoch->last = recorder_add(
        recorder,
        (struct channel){epoch->window, epoch->communicator, SOURCE_WINDOWS, CHANNEL_LOCK, 0},
        (struct arrival){.time = time,
                         .stamp = time,
                         .tag = epoch->target,
                         .bytes = epoch->last,
                         .call = call,
                         .flags = (uint16_t)(flags | (epoch->is_exclusive ? ARRIVAL_EXCLUSIVE : 0)),
                         .pattern = WAIT_WINDOW_LOCK});
}

static void lock_or_release(struct state *state, const struct operation *operation)
{
    uint32_t target = operation->flags & OPERATION_ALL_TARGETS ? NO_INDEX : operation->peer;
    size_t index = state->epochs.count;
    while (index && (epoch_at(state, index - 1)->window != operation->window ||
                     epoch_at(state, index - 1)->target != target))
        index--;
    if (!index && operation->kind == OPERATION_WINDOW_RELEASE)
        return;
    if (!index) {
        *VECTOR_ADD(&state->epochs, struct epoch) =
            (struct epoch){operation->window, operation->communicator, target, NO_INDEX,
                           .is_exclusive = operation->flags & OPERATION_EXCLUSIVE};
        index = state->epochs.count;
    }
    state->row = operation->row + 1;
    state->touched = index - 1;
    epoch_at(state, index - 1)->is_released = operation->kind == OPERATION_WINDOW_RELEASE;
}

static void leave(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    if (state->row != row + 1) {
        size_t count = state->epochs.count;
        bool flushes = recorder_mpi(recorder, row)->action == MPI_CALL_FLUSHES;
        for (size_t i = count - MIN(count, MOST_FLUSHED); flushes && i < count; i++)
            arrive(recorder, epoch_at(state, i), recorder_open_call(recorder, row), time);
        return;
    }
    state->row = 0;
    struct epoch *epoch = epoch_at(state, state->touched);
    arrive(recorder, epoch, recorder_open_call(recorder, row), time);
    if (!epoch->is_released)
        return;
    arrive(recorder, epoch, NO_INDEX, recorder_entered(recorder, row));
    for (uint32_t index = epoch->last; index != NO_INDEX;
         index = recorder_arrival(recorder, index)->bytes)
        recorder_arrival(recorder, index)->stamp = time;
    *epoch = *epoch_at(state, --state->epochs.count);
}

static void add_step(struct recorder *recorder, const struct operation *operation,
                     enum window_channel kind, uint64_t pair, uint32_t number, unsigned flags)
{
    bool waits = flags & ARRIVAL_WAITS;
    recorder_add(
        recorder, (struct channel){pair, operation->communicator, SOURCE_WINDOWS, (uint8_t)kind, 0},
        (struct arrival){.time = recorder_entered(recorder, operation->row),
                         .stamp = operation->end,
                         .key = idmap_pair(operation->window, number),
                         .call = waits ? recorder_open_call(recorder, operation->row) : NO_INDEX,
                         .flags = (uint16_t)flags,
                         .pattern = kind == CHANNEL_POST ? WAIT_LATE_POST : WAIT_LATE_COMPLETE});
}

/* An implementation may wait for the post in the start or in the complete.  Epochs are numbered by
   their posts and starts, since a test may end one in place of a wait.  */
static void synchronise(struct state *state, struct recorder *recorder,
                        const struct operation *operation, enum mpi_action action, uint32_t peer)
{
    uint32_t self = members_endpoint(&recorder->match->traits.members, operation->communicator,
                                     recorder->track->process);
    struct counts *counts =
        keyed_rows_get(&state->counts, idmap_pair(operation->window, peer), sizeof *counts);
    uint64_t as_target = idmap_pair(self, peer), as_origin = idmap_pair(peer, self);
    const unsigned may_wait = ARRIVAL_WAITS | ARRIVAL_OPTIONAL;
    if (action == MPI_CALL_WINDOW_POST) {
        add_step(recorder, operation, CHANNEL_POST, as_target, ++counts->posts, ARRIVAL_AWAITED);
    } else if (action == MPI_CALL_WINDOW_START) {
        add_step(recorder, operation, CHANNEL_POST, as_origin, ++counts->starts, may_wait);
    } else if (action == MPI_CALL_WINDOW_COMPLETE) {
        add_step(recorder, operation, CHANNEL_POST, as_origin, counts->starts, may_wait);
        add_step(recorder, operation, CHANNEL_COMPLETE, as_origin, counts->starts, ARRIVAL_AWAITED);
    } else if (action == MPI_CALL_WINDOW_WAIT) {
        add_step(recorder, operation, CHANNEL_COMPLETE, as_target, counts->posts, ARRIVAL_WAITS);
    }
}

static void operation(void *state, struct recorder *recorder, const struct operation *operation)
{
    const struct mpi_call *call = recorder_mpi(recorder, operation->row);
    if (!call)
        return;
    if (operation->kind != OPERATION_WINDOW_SYNC) {
        if (g_str_has_prefix(call->name, "win_"))
            lock_or_release(state, operation);
        return;
    }
    for (uint32_t i = 0; operation->group && i < operation->group->member_count; i++)
        synchronise(state, recorder, operation, call->action, operation->group->members[i]);
}

static bool watches(G_GNUC_UNUSED void *state, struct recorder *recorder, uint32_t row)
{
    const struct mpi_call *call = recorder_mpi(recorder, row);
    return call && g_str_has_prefix(call->name, "win_");
}

static void finish(void *data, G_GNUC_UNUSED struct recorder *recorder)
{
    struct state *state = data;
    vector_clear(&state->epochs);
    g_free(keyed_rows_take(&state->counts).data);
}

/* The release of a lock lies somewhere in its call.  */
struct release {
    uint64_t begin, end;
    uint32_t process; /* plus 1; 0 if there is none */
};

/* The latest releases on one target.  */
struct holders {
    struct release any, exclusive;
};

static inline bool epoch_precedes(const void *left, const void *right)
{
    const struct party *a = left, *b = right;
    return a->arrival->stamp < b->arrival->stamp;
}

static struct release later(struct release a, struct release b)
{
    return !a.process || (b.process && b.end > a.end) ? b : a;
}

/* The holders of a lock are in the order of their releases.  A shared lock on all targets is one
   more target, whose exclusive holders are those of all the others.  */
static void match_locks(const struct matching *matching, const struct queue *queues, size_t count)
{
    struct vector parties = {.store = matching->match->store};
    for (const struct queue *queue = queues; queue < queues + count; queue++)
        for (uint32_t i = 0; i < queue->count; i++)
            *VECTOR_ADD(&parties, struct party) =
                (struct party){&queue->arrivals[i], queue->process};
    vector_sort(&parties, sizeof(struct party), epoch_precedes);
    struct keyed_rows targets = {0};
    struct holders all = {0};
    VECTOR_FOR_EACH (struct party, party, &parties) {
        struct arrival *arrival = party->arrival;
        struct holders *own =
            arrival->tag == NO_INDEX ? &all : keyed_rows_get(&targets, arrival->tag, sizeof *own);
        bool is_exclusive = arrival->flags & ARRIVAL_EXCLUSIVE;
        if (arrival->flags & ARRIVAL_AWAITED) {
            own->any = (struct release){arrival->time, arrival->stamp, party->process + 1};
            if (is_exclusive)
                own->exclusive = all.exclusive = own->any;
            continue;
        }
        struct release previous = is_exclusive ? later(own->any, all.any) : own->exclusive;
        arrival_answer(arrival, previous.process - 1,
                       previous.end < arrival->time ? previous.end : previous.begin);
    }
    g_free(keyed_rows_take(&targets).data);
    vector_clear(&parties);
}

static void match(struct matching *matching, const struct queue *queues, size_t count)
{
    if (queues->channel.kind != CHANNEL_LOCK)
        match_by_key(matching, queues, count);
    else if (!matching->check)
        match_locks(matching, queues, count);
}

const struct source window_source = {
    .state_size = sizeof(struct state),
    .operations = UINT64_C(1) << OPERATION_WINDOW_SYNC | UINT64_C(1) << OPERATION_WINDOW_REQUEST |
                  UINT64_C(1) << OPERATION_WINDOW_ACQUIRE | UINT64_C(1) << OPERATION_WINDOW_RELEASE,
    .spans_ranks = true,
    .watches = watches,
    .leave = leave,
    .operation = operation,
    .finish = finish,
    .match = match,
};
