/* Records collectives: those of communicators, windows and files, and those that are only calls. */
#include "match/sources/collectives.h"

#include "match/recorder.h"
#include "metric/keyed.h"

enum {
    /* A block has about so many arrivals, and at least so many collectives.  */
    BLOCK_ARRIVALS = 1 << 16,
    SHORTEST_BLOCK = 64
};

struct state {
    struct keyed_rows kinds;  /* struct mpi_call, by collective */
    struct keyed_rows counts; /* uint64_t, by communicator: the blocking ones so far */
    struct idmap requests;    /* the arrivals of those that are open */
    bool has_split;           /* the process has made a communicator of some ranks */
    uint64_t recorded;        /* when the latest record's call was entered, plus 1 */

    /* The last blocking call without a record.  That may still come, after its leave.  */
    struct {
        uint64_t end;
        uint32_t call, arrival;
    } bare;

    struct vector pending; /* uint32_t: the arrivals of non-blocking calls without records */
    size_t finished;       /* so many of those are */
};

static struct channel channel_of(enum collective_channel kind, uint32_t communicator, uint64_t key)
{
    return (struct channel){key, communicator, SOURCE_COLLECTIVES, (uint8_t)kind, 0};
}

static struct channel blocking_channel(struct state *state, const struct recorder *recorder,
                                       uint32_t communicator)
{
    const struct trace_traits *traits = &recorder->match->traits;
    /* A thread does not know how many collectives the others of its rank have made.  */
    if (traits->has_threads)
        return channel_of(CHANNEL_BLOCKING, communicator, 0);
    uint32_t members = members_count(&traits->members, communicator);
    uint64_t *count = keyed_rows_get(&state->counts, communicator, sizeof *count);
    uint64_t length = MAX((uint64_t)BLOCK_ARRIVALS >> g_bit_storage(members), SHORTEST_BLOCK);
    return channel_of(CHANNEL_BLOCKING, communicator, (*count)++ >> __builtin_ctzll(length));
}

static struct mpi_call kind_of(struct state *state, const struct recorder *recorder,
                               const struct operation *collective)
{
    if (collective->flags & OPERATION_ONE_SIDED)
        return (struct mpi_call){.shape = SHAPE_LOOSE, .pattern = WAIT_FENCE};
    struct mpi_call *kind = keyed_rows_get(&state->kinds, collective->subject, sizeof *kind);
    if (G_UNLIKELY(!kind->name)) {
        *kind =
            mpi_call_of_collective(&recorder->track->definitions->collectives[collective->subject]);
        kind->name = "";
    }
    return *kind;
}

static bool is_in_startup(const struct recorder *recorder, uint32_t row)
{
    return row != NO_INDEX && recorder->track->rows[row].role == ROLE_STARTUP;
}

static uint32_t blocking_call(struct state *state, struct recorder *recorder,
                              const struct operation *collective)
{
    struct vector *calls = &recorder->recording->calls;
    if (G_UNLIKELY(state->bare.end > collective->begin)) {
        state->bare.end = 0;
        if (state->bare.arrival != NO_INDEX)
            recorder_arrival(recorder, state->bare.arrival)->flags |= ARRIVAL_DROPPED;
    } else if (collective->row == NO_INDEX || is_in_startup(recorder, collective->row)) {
        return NO_INDEX;
    } else if (recorder_mpi(recorder, collective->row) &&
               !recorder_row(recorder, collective->row)->has_call) {
        state->bare.call = recorder_open_call(recorder, collective->row);
    } else {
        uint64_t entered = recorder_entered(recorder, collective->row);
        return recorder_add_call(recorder, collective->row, MAX(collective->begin, entered),
                                 collective->end);
    }
    struct call *call = &VECTOR_AT(calls, struct call, state->bare.call);
    call->begin = MAX(call->begin, collective->begin);
    call->end = MIN(call->end, collective->end);
    return state->bare.call;
}

static void describe(struct arrival *arrival, struct mpi_call kind,
                     const struct operation *collective)
{
    arrival->stamp = collective->end;
    arrival->tag = collective->peer;
    arrival->kind = kind.shape;
    arrival->pattern = kind.pattern;
    arrival->flags = ARRIVAL_AWAITED | ARRIVAL_WAITS;
    if (kind.shape == SHAPE_VARYING)
        arrival->flags =
            (collective->sent ? ARRIVAL_AWAITED : 0) | (collective->received ? ARRIVAL_WAITS : 0);
    if (kind.pattern != WAIT_BARRIER && kind.shape != SHAPE_LOOSE && !collective->sent &&
        !collective->received)
        arrival->kind = SHAPE_NONE;
}

static void complete(struct state *state, struct recorder *recorder, struct mpi_call kind,
                     const struct operation *collective)
{
    uint32_t index = idmap_get(&state->requests, collective->request);
    idmap_remove(&state->requests, collective->request);
    if (index == NO_INDEX) {
        index = recorder_reserve(recorder, (struct arrival){.time = collective->begin});
        if (recorder->match->traits.has_threads)
            recorder_add_request(recorder, REQUEST_COMPLETION, collective->request, collective->end,
                                 index);
    }
    const struct mpi_call *call = recorder_mpi(recorder, collective->row);
    struct arrival *arrival = recorder_arrival(recorder, index);
    describe(arrival, kind, collective);
    arrival->call = call && call->action == MPI_CALL_FINISHES
                        ? recorder_open_call(recorder, collective->row)
                        : NO_INDEX;
    recorder_move(recorder, index,
                  channel_of(kind.shape ? CHANNEL_NONBLOCKING : CHANNEL_UNKNOWN,
                             kind.shape ? collective->communicator : NO_INDEX, 0));
}

static void add_collective(struct state *state, struct recorder *recorder,
                           const struct operation *collective)
{
    struct mpi_call kind = kind_of(state, recorder, collective);
    if (collective->flags & OPERATION_NONBLOCKING) {
        complete(state, recorder, kind, collective);
        return;
    }
    if (!kind.shape && is_in_startup(recorder, collective->row))
        return;
    struct arrival arrival = {.time = collective->begin,
                              .call = blocking_call(state, recorder, collective)};
    describe(&arrival, kind, collective);
    struct channel channel = channel_of(CHANNEL_UNKNOWN, NO_INDEX, recorder->track->process);
    if (collective->flags & OPERATION_ONE_SIDED)
        channel = channel_of(CHANNEL_WINDOW, collective->communicator, collective->window);
    else if (kind.shape)
        channel = blocking_channel(state, recorder, collective->communicator);
    recorder_add(recorder, channel, arrival);
}

/* Only the first operation of a call counts: the call is what is collective.  */
static void add_file_operation(struct recorder *recorder, const struct operation *operation)
{
    const struct mpi_call *call = recorder_mpi(recorder, operation->row);
    if (!call || operation->communicator == NO_INDEX ||
        recorder_has_call(recorder, operation->row) ||
        (call->action != MPI_CALL_FILE &&
         (call->action != MPI_CALL_BLOCKS || !(operation->flags & OPERATION_COLLECTIVE_IO))))
        return;
    recorder_add(recorder, channel_of(CHANNEL_FILE, operation->communicator, operation->subject),
                 (struct arrival){.time = recorder_entered(recorder, operation->row),
                                  .stamp = operation->end,
                                  .call = recorder_open_call(recorder, operation->row),
                                  .flags = ARRIVAL_AWAITED | ARRIVAL_WAITS,
                                  .pattern = WAIT_FILE,
                                  .kind = SHAPE_LOOSE});
}

static void operation(void *data, struct recorder *recorder, const struct operation *operation)
{
    struct state *state = data;
    if (operation->kind == OPERATION_COLLECTIVE) {
        add_collective(state, recorder, operation);
    } else if (operation->kind == OPERATION_COLLECTIVE_POST) {
        uint64_t time = recorder_mpi(recorder, operation->row)
                            ? recorder_entered(recorder, operation->row)
                            : operation->begin;
        idmap_set(&state->requests, operation->request,
                  recorder_reserve(recorder, (struct arrival){.time = time}));
        state->recorded = time + 1;
    } else {
        add_file_operation(recorder, operation);
    }
}

static bool watches(G_GNUC_UNUSED void *state, struct recorder *recorder, uint32_t row)
{
    const struct mpi_call *call = recorder_mpi(recorder, row);
    if (!call || recorder_mpi(recorder, recorder->track->rows[row].parent))
        return false;
    return call->shape || call->action == MPI_CALL_FINISHES || call->action == MPI_CALL_SPLITS;
}

/* NO_INDEX if the members cannot be told.  The root is not known either.  */
static uint32_t infer(const struct state *state, struct recorder *recorder,
                      enum collective_channel kind, uint32_t row, uint64_t time)
{
    /* A cut leaves each rank other calls, so their order says nothing.  */
    if (state->has_split || !recorder->match->traits.has_one_group ||
        recorder->track->definitions->cut || recorder->match->options->for_records)
        return NO_INDEX;
    const struct mpi_call *call = recorder_mpi(recorder, row);
    bool has_root = call->shape == SHAPE_BROADCAST || call->shape == SHAPE_REDUCE;
    return recorder_add(recorder, channel_of(kind, NO_INDEX, 0),
                        (struct arrival){.time = recorder_entered(recorder, row),
                                         .stamp = kind == CHANNEL_INFERRED ? time : UINT64_MAX,
                                         .bytes = mpi_call_number(call),
                                         .call = NO_INDEX,
                                         .flags = ARRIVAL_AWAITED | ARRIVAL_WAITS,
                                         .pattern = call->pattern,
                                         .kind = has_root ? SHAPE_VARYING : call->shape});
}

/* A wait that holds no record completes the oldest, or all.  One that holds some may do so too.  */
static void finish_pending(struct state *state, struct recorder *recorder, uint32_t row,
                           uint64_t time)
{
    if (recorder_has_call(recorder, row)) {
        if (recorder_mpi(recorder, row)->flags & MPI_CALL_FOR_ALL)
            recorder_skip_open_call(recorder, row);
        return;
    }
    do {
        uint32_t index = VECTOR_AT(&state->pending, uint32_t, state->finished++);
        if (index == NO_INDEX) {
            recorder_skip_open_call(recorder, row);
            continue;
        }
        recorder_arrival(recorder, index)->stamp = time;
        recorder_arrival(recorder, index)->call = recorder_open_call(recorder, row);
    } while (state->finished < state->pending.count &&
             recorder_mpi(recorder, row)->flags & MPI_CALL_FOR_ALL);
    if (state->finished == state->pending.count)
        state->finished = state->pending.count = 0;
}

static void leave(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    const struct recorder_row *left = recorder_row(recorder, row);
    if (left->mpi->action == MPI_CALL_SPLITS) {
        state->has_split = true;
    } else if (left->mpi->action == MPI_CALL_FINISHES) {
        if (state->pending.count)
            finish_pending(state, recorder, row, time);
    } else if (left->mpi->action == MPI_CALL_STARTS) {
        if (state->recorded != left->entered + 1)
            *VECTOR_ADD(&state->pending, uint32_t) =
                infer(state, recorder, CHANNEL_INFERRED_NONBLOCKING, row, time);
    } else if (!left->has_call) {
        state->bare.end = time;
        state->bare.call = recorder_open_call(recorder, row);
        state->bare.arrival = infer(state, recorder, CHANNEL_INFERRED, row, time);
        if (state->bare.arrival != NO_INDEX)
            recorder_arrival(recorder, state->bare.arrival)->call = state->bare.call;
    }
}

static void finish(void *data, struct recorder *recorder)
{
    struct state *state = data;
    recorder_add_open_requests(recorder, REQUEST_COLLECTIVE_POST, &state->requests);
    idmap_clear(&state->requests);
    g_free(keyed_rows_take(&state->kinds).data);
    g_free(keyed_rows_take(&state->counts).data);
    vector_clear(&state->pending);
}

const struct source collective_source = {
    .state_size = sizeof(struct state),
    .operations = UINT64_C(1) << OPERATION_COLLECTIVE | UINT64_C(1) << OPERATION_COLLECTIVE_POST |
                  UINT64_C(1) << OPERATION_FILE_OPEN | UINT64_C(1) << OPERATION_FILE_CLOSE |
                  UINT64_C(1) << OPERATION_FILE_READ | UINT64_C(1) << OPERATION_FILE_WRITE |
                  UINT64_C(1) << OPERATION_FILE_OTHER,
    .spans_ranks = true,
    .watches = watches,
    .leave = leave,
    .operation = operation,
    .finish = finish,
    .match = match_collectives,
};
