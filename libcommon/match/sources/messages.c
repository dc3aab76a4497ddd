/* Records sends, receives and probes.  */
#include "match/sources/messages.h"

#include "match/recorder.h"

struct state {
    struct idmap requests; /* the arrivals of those that are open */
    uint32_t probe;        /* the call of one that no receive has followed yet, plus 1 */
    uint32_t first_lost;   /* the first post whose id was used again, plus 1 */
};

/* NULL if the operation is made outside MPI's calls.  */
static const struct mpi_call *call_of(const struct recorder *recorder, uint32_t row)
{
    static const struct mpi_call unnamed = {.action = MPI_CALL_BLOCKS};
    const struct mpi_call *call = recorder_mpi(recorder, row);
    /* A killed run has no definitions: a call that has called nothing must stand for MPI's.  */
    if (!call && row != NO_INDEX && row == recorder->entered_row &&
        recorder->track->rows[row].role == ROLE_WORK && !recorder->match->traits.names_mpi)
        return &unnamed;
    return call;
}

static uint64_t posting_time(const struct recorder *recorder, const struct mpi_call *call,
                             const struct operation *operation)
{
    return call ? recorder_row(recorder, operation->row)->entered : operation->begin;
}

/* All the messages that one call completes share it, since it waits only once.  */
static uint32_t completing_call(struct recorder *recorder, const struct mpi_call *call,
                                uint32_t row)
{
    return call && call->action != MPI_CALL_STARTS && call->action != MPI_CALL_TESTS
               ? recorder_open_call(recorder, row)
               : NO_INDEX;
}

static struct channel channel_of(const struct recorder *recorder, const struct operation *message)
{
    uint32_t self = recorder->track->process, peer = message->peer;
    if (recorder->match->traits.has_threads) {
        self = members_endpoint(&recorder->match->traits.members, message->communicator, self);
        peer = members_endpoint(&recorder->match->traits.members, message->communicator, peer);
    }
    bool sends = message->kind == OPERATION_SEND;
    return (struct channel){.key = sends ? idmap_pair(self, peer) : idmap_pair(peer, self),
                            .communicator = message->communicator,
                            .source = SOURCE_MESSAGES,
                            .side = sends ? SIDE_SENDS : SIDE_RECEIVES};
}

static void open_request(struct state *state, struct recorder *recorder, uint64_t id,
                         uint32_t index)
{
    uint32_t earlier = idmap_get(&state->requests, id);
    if (G_UNLIKELY(earlier != NO_INDEX && recorder_is_reserved(recorder, earlier))) {
        recorder_add_request(recorder, REQUEST_RECEIVE_POST, id,
                             recorder_arrival(recorder, earlier)->time, NO_INDEX);
        state->first_lost = MIN(state->first_lost - 1, earlier) + 1;
    }
    idmap_set(&state->requests, id, index);
}

/* The arrival that OPERATION completes, or NO_INDEX.  */
static uint32_t take_request(struct state *state, const struct operation *operation)
{
    uint32_t index = idmap_get(&state->requests, operation->request);
    idmap_remove(&state->requests, operation->request);
    return index;
}

static void add_send(struct state *state, struct recorder *recorder, const struct operation *send)
{
    const struct mpi_call *call = call_of(recorder, send->row);
    unsigned mode = call ? call->flags : 0;
    struct arrival arrival = {.time = posting_time(recorder, call, send),
                              .stamp = send->begin,
                              .tag = send->tag,
                              .bytes = (uint32_t)send->sent,
                              .call = NO_INDEX,
                              .flags = ARRIVAL_AWAITED | ARRIVAL_WAITS | ARRIVAL_OPTIONAL,
                              .pattern = WAIT_LATE_RECEIVER};
    if (!(mode & MPI_CALL_SYNCHRONOUS))
        arrival.flags |= ARRIVAL_IF_LATE;
    if (mode & MPI_CALL_BUFFERED)
        arrival.flags &= (uint16_t)~ARRIVAL_WAITS;
    if (send->end > send->begin)
        arrival.flags |= ARRIVAL_TIMED;
    if (G_UNLIKELY(send->sent > UINT32_MAX)) {
        arrival.flags |= ARRIVAL_LONG;
        arrival.bytes = (uint32_t)recorder->recording->lengths.count;
        *VECTOR_ADD(&recorder->recording->lengths, uint64_t) = send->sent;
    }
    if (!(send->flags & OPERATION_NONBLOCKING))
        arrival.call = completing_call(recorder, call, send->row);
    uint32_t index = recorder_add(recorder, channel_of(recorder, send), arrival);
    if (send->flags & OPERATION_NONBLOCKING)
        open_request(state, recorder, send->request, index);
}

/* A probe's arrival stands just before that of its receive.  */
static uint32_t post_receive(struct state *state, struct recorder *recorder, uint64_t time)
{
    struct arrival arrival = {
        .time = time, .call = NO_INDEX, .flags = ARRIVAL_WAITS, .pattern = WAIT_LATE_SENDER};
    if (G_UNLIKELY(state->probe)) {
        struct arrival probe = arrival;
        probe.call = state->probe - 1;
        probe.stamp = VECTOR_AT(&recorder->recording->calls, struct call, probe.call).end;
        probe.flags |= ARRIVAL_PROBE;
        recorder_reserve(recorder, probe);
        state->probe = 0;
    }
    return recorder_reserve(recorder, arrival);
}

static void add_receive(struct state *state, struct recorder *recorder,
                        const struct operation *receive)
{
    const struct mpi_call *call = call_of(recorder, receive->row);
    bool blocking = !(receive->flags & OPERATION_NONBLOCKING);
    uint32_t index = blocking ? NO_INDEX : take_request(state, receive);
    if (index == NO_INDEX || !recorder_is_reserved(recorder, index)) {
        index = post_receive(state, recorder, posting_time(recorder, call, receive));
        if (!blocking || !call || call->action != MPI_CALL_BLOCKS)
            recorder_arrival(recorder, index)->flags |= ARRIVAL_NO_POST;
        if (!blocking && recorder->match->traits.has_threads)
            recorder_add_request(recorder, REQUEST_COMPLETION, receive->request, receive->begin,
                                 index);
    }
    struct channel channel = channel_of(recorder, receive);
    struct arrival *arrival = recorder_arrival(recorder, index);
    arrival->stamp = receive->begin;
    arrival->tag = receive->tag;
    arrival->bytes = (uint32_t)MIN(receive->received, UINT32_MAX);
    arrival->call = completing_call(recorder, call, receive->row);
    recorder_move(recorder, index, channel);
    if (index && arrival[-1].flags & ARRIVAL_PROBE && recorder_is_reserved(recorder, index - 1)) {
        arrival[-1].tag = receive->tag;
        recorder_move(recorder, index - 1, channel);
    }
}

static void end_request(struct state *state, struct recorder *recorder,
                        const struct operation *operation)
{
    const struct mpi_call *call = call_of(recorder, operation->row);
    uint32_t index = take_request(state, operation);
    uint32_t completing = completing_call(recorder, call, operation->row);
    if (index == NO_INDEX) {
        /* Another thread may have posted it.  */
        if (recorder->match->traits.has_threads)
            recorder_add_request(recorder, REQUEST_COMPLETION, operation->request, operation->begin,
                                 NO_INDEX);
        if (completing != NO_INDEX)
            recorder_skip_open_call(recorder, operation->row);
    } else if (operation->kind == OPERATION_CANCEL) {
        recorder_arrival(recorder, index)->flags |= ARRIVAL_DROPPED;
        if (completing != NO_INDEX)
            VECTOR_AT(&recorder->recording->calls, struct call, completing).is_searched = true;
    } else if (!recorder_is_reserved(recorder, index)) {
        recorder_arrival(recorder, index)->call = completing;
    } else {
        open_request(state, recorder, operation->request, index);
    }
}

static void operation(void *data, struct recorder *recorder, const struct operation *operation)
{
    struct state *state = data;
    if (operation->kind == OPERATION_SEND) {
        add_send(state, recorder, operation);
    } else if (operation->kind == OPERATION_RECEIVE) {
        add_receive(state, recorder, operation);
    } else if (operation->kind == OPERATION_RECEIVE_POST) {
        uint64_t time = posting_time(recorder, call_of(recorder, operation->row), operation);
        open_request(state, recorder, operation->request, post_receive(state, recorder, time));
    } else {
        end_request(state, recorder, operation);
    }
}

static bool watches(G_GNUC_UNUSED void *state, struct recorder *recorder, uint32_t row)
{
    const struct mpi_call *call = recorder_mpi(recorder, row);
    return call && call->action == MPI_CALL_PROBES;
}

/* The call counts as not searched unless a receive's message turns out to be the one it saw.  */
static void leave(void *data, struct recorder *recorder, uint32_t row, G_GNUC_UNUSED uint64_t time)
{
    ((struct state *)data)->probe = recorder_open_call(recorder, row) + 1;
}

static void finish(void *data, struct recorder *recorder)
{
    struct state *state = data;
    const struct idmap *open = &state->requests;
    uint32_t first_lost = state->first_lost - 1;
    for (size_t i = 0; open->slots && i <= open->mask; i++)
        if (open->slots[i].value < first_lost &&
            recorder_is_reserved(recorder, open->slots[i].value))
            first_lost = open->slots[i].value;
    const struct queue *queues = recorder->recording->queues.data;
    for (size_t i = first_lost; i < recorder->arrivals.count; i++) {
        uint32_t queue = VECTOR_AT(&recorder->queue_of, uint32_t, i);
        if (queue != NO_INDEX && queues[queue].channel.source == SOURCE_MESSAGES)
            recorder_arrival(recorder, (uint32_t)i)->flags |= ARRIVAL_AFTER_LOST;
    }
    recorder_add_open_requests(recorder, REQUEST_RECEIVE_POST, open);
    idmap_clear(&state->requests);
}

const struct source message_source = {
    .state_size = sizeof(struct state),
    .operations = 1U << OPERATION_SEND | 1U << OPERATION_RECEIVE | 1U << OPERATION_SEND_DONE |
                  1U << OPERATION_RECEIVE_POST | 1U << OPERATION_CANCEL,
    .spans_ranks = true,
    .watches = watches,
    .leave = leave,
    .operation = operation,
    .finish = finish,
    .match = match_messages,
};

static int compare_size(const void *bytes, const void *row)
{
    return COMPARE(*(const uint64_t *)bytes, ((const struct size_row *)row)->bytes);
}

static int compare_peer(const void *peer, const void *row)
{
    return COMPARE(*(const uint32_t *)peer, ((const struct peer_row *)row)->peer);
}

void messages_add_durations(struct profile *profile, const struct recording *recording,
                            const struct queue *queue)
{
    if (queue->channel.source != SOURCE_MESSAGES || queue->channel.side != SIDE_SENDS)
        return;
    struct rows peers = profile->peers.of[queue->process];
    struct rows sizes = profile->sizes.of[queue->process];
    if (!peers.count || !sizes.count)
        return;
    uint32_t receiver = (uint32_t)queue->channel.key;
    struct peer_row *peer = bsearch(&receiver, peers.data, peers.count, sizeof *peer, compare_peer);
    struct size_row *size = NULL;
    const unsigned heeded = ARRIVAL_MATCHED | ARRIVAL_TIMED | ARRIVAL_BEFORE | ARRIVAL_AFTER;
    for (const struct arrival *send = queue->arrivals; send < queue->arrivals + queue->count;
         send++) {
        if ((send->flags & heeded) != ARRIVAL_MATCHED || !send->stamp)
            continue;
        uint64_t bytes = send->flags & ARRIVAL_LONG
                             ? VECTOR_AT(&recording->lengths, uint64_t, send->bytes)
                             : send->bytes;
        if (!size || size->bytes != bytes)
            size = bsearch(&bytes, sizes.data, sizes.count, sizeof *size, compare_size);
        /* The record may name a thread of the receiver.  */
        struct peer_row *to =
            peer ? peer
                 : bsearch(&send->cause, peers.data, peers.count, sizeof *peer, compare_peer);
        if (!size || !to)
            continue;
        to->timed++;
        to->ticks = add_saturating(to->ticks, send->stamp);
        size_row_add_duration(size, send->stamp);
    }
}
