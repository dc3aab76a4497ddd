/* A host's call that blocks waits for the last kernel or transfer that ends within it, and a device
   is idle until the host starts the next.  No record links the two, so their times do.  */
#include "metric/devices.h"

#include "match/matching.h"
#include "match/recorder.h"
#include "match/sort.h"

enum kind {
    /* On the host, from "time" to "stamp".  */
    LAUNCHES,
    ENQUEUES, /* a transfer, or it blocks and may have started anything */
    BLOCKS,
    /* On a device.  An end's stamp is when the device became busy.  */
    KERNEL_STARTS,
    TRANSFER_STARTS,
    ENDS
};

/* A device's clock is only fitted to the host's, so what a call waited for may seem to end after
   it, by one part in so many of its length.  */
enum {
    CLOCK_ERROR_PARTS = 50
};

struct state {
    bool is_device;
    uint64_t busy;      /* how many kernels and transfers are under way */
    uint64_t since;     /* it has been busy, or idle */
    uint32_t innermost; /* the latest call to the device that was entered */
};

static const struct channel channel = {0, NO_INDEX, SOURCE_DEVICES, 0, 0};

static bool begin(void *data, struct recorder *recorder)
{
    const struct track *track = recorder->track;
    ((struct state *)data)->is_device =
        track->definitions->processes[track->process].kind == PROCESS_DEVICE;
    return true;
}

static enum device_activity activity_at(const struct recorder *recorder, uint32_t row)
{
    const struct track *track = recorder->track;
    return device_activity_of(&track->definitions->functions[track->rows[row].function]);
}

static bool watches(void *data, struct recorder *recorder, uint32_t row)
{
    return ((struct state *)data)->is_device
               ? activity_at(recorder, row) != DEVICE_IDLE
               : recorder_construct(recorder, row) >= CONSTRUCT_LAUNCH;
}

static void start_activity(struct state *state, struct recorder *recorder, enum kind kind,
                           uint64_t time)
{
    uint32_t call = recorder_add_absence(recorder, state->busy ? time : state->since, time);
    recorder_add(
        recorder, channel,
        (struct arrival){time, time, .call = call, ARRIVAL_WAITS, WAIT_IDLE, (uint8_t)kind});
    if (!state->busy++)
        state->since = time;
}

static void end_activity(struct state *state, struct recorder *recorder, uint64_t time)
{
    if (!state->busy)
        return;
    recorder_add(recorder, channel,
                 (struct arrival){time, state->since, .call = NO_INDEX, .kind = ENDS});
    if (!--state->busy)
        state->since = time;
}

static void enter(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    state->innermost = row;
    if (state->is_device)
        start_activity(
            state, recorder,
            activity_at(recorder, row) == DEVICE_KERNEL ? KERNEL_STARTS : TRANSFER_STARTS, time);
}

/* Of a runtime's call and the driver's within it, only the inner one counts.  */
static void leave(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    if (state->is_device)
        end_activity(state, recorder, time);
    if (state->is_device || state->innermost != row)
        return;
    state->innermost = NO_INDEX;
    enum construct construct = recorder_construct(recorder, row);
    struct arrival arrival = {recorder_entered(recorder, row), time, .call = NO_INDEX,
                              .kind = construct == CONSTRUCT_LAUNCH ? LAUNCHES : ENQUEUES};
    if (construct >= CONSTRUCT_DEVICE_COPY) {
        arrival.call = recorder_open_call(recorder, row);
        arrival.flags = ARRIVAL_WAITS;
        arrival.pattern = WAIT_DEVICE;
        arrival.kind = BLOCKS;
    }
    recorder_add(recorder, channel, arrival);
}

static void take_operation(void *data, struct recorder *recorder, const struct operation *operation)
{
    struct state *state = data;
    if (state->is_device && operation->kind == OPERATION_TRANSFER_DONE)
        end_activity(state, recorder, operation->begin);
    else if (state->is_device)
        start_activity(state, recorder, TRANSFER_STARTS, operation->begin);
}

/* A copy of what an answer overwrites.  */
struct entry {
    uint64_t time, stamp;
    struct party party;
};

static inline bool entry_precedes(const void *a, const void *b)
{
    return ((const struct entry *)a)->time < ((const struct entry *)b)->time;
}

/* Lists the arrivals of the KINDS, a bit for each, by time.  */
static struct vector list_kinds(const struct matching *matching, const struct queue *queues,
                                size_t count, unsigned kinds)
{
    struct vector list = {.store = matching->match->store};
    for (const struct queue *queue = queues; queue < queues + count; queue++)
        for (struct arrival *arrival = queue->arrivals; arrival < queue->arrivals + queue->count;
             arrival++)
            if (kinds >> arrival->kind & 1)
                *VECTOR_ADD(&list, struct entry) =
                    (struct entry){arrival->time, arrival->stamp, {arrival, queue->process}};
    vector_sort(&list, sizeof(struct entry), entry_precedes);
    return list;
}

/* How many of LIST are not after TIME.  */
static size_t count_until(const struct vector *list, uint64_t time)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (VECTOR_AT(list, struct entry, middle).time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The time that a call takes to start something is the host's, unless it also waits for that.  */
static void answer_start(const struct entry *start, const struct entry *call)
{
    uint64_t time = call->party.arrival->kind == BLOCKS ? call->time : call->stamp;
    arrival_answer(start->party.arrival, call->party.process, MIN(time, start->time));
}

/* With as many kernels as launches, the k-th cannot start before the k-th launch.  Else it is only
   known that an idle device waited for the latest call.  */
static void answer_starts(const struct vector *starts, const struct vector *launches,
                          const struct vector *calls)
{
    for (size_t i = 0; i < starts->count; i++) {
        const struct entry *start = &VECTOR_AT(starts, struct entry, i);
        size_t known = count_until(calls, start->time);
        if (launches && launches->count == starts->count &&
            VECTOR_AT(launches, struct entry, i).time <= start->time) {
            answer_start(start, &VECTOR_AT(launches, struct entry, i));
        } else if (known) {
            answer_start(start, &VECTOR_AT(calls, struct entry, known - 1));
            start->party.arrival->flags |= ARRIVAL_IF_LATE;
        }
    }
}

static void answer_call(const struct entry *call, const struct vector *ends)
{
    size_t within = count_until(ends, call->stamp);
    if (within < ends->count) {
        const struct entry *next = &VECTOR_AT(ends, struct entry, within);
        within += next->stamp < call->stamp &&
                  next->time - call->stamp <= (call->stamp - call->time) / CLOCK_ERROR_PARTS;
    }
    const struct entry *last = within ? &VECTOR_AT(ends, struct entry, within - 1) : NULL;
    arrival_answer(call->party.arrival, last ? last->party.process : NO_INDEX,
                   last ? MIN(last->time, call->stamp) : 0);
}

static void match(struct matching *matching, const struct queue *queues, size_t count)
{
    struct vector calls =
        list_kinds(matching, queues, count, 1U << LAUNCHES | 1U << ENQUEUES | 1U << BLOCKS);
    struct vector launches = list_kinds(matching, queues, count, 1U << LAUNCHES);
    struct vector list = list_kinds(matching, queues, count, 1U << KERNEL_STARTS);
    answer_starts(&list, &launches, launches.count ? &launches : &calls);
    vector_clear(&launches);
    vector_clear(&list);
    list = list_kinds(matching, queues, count, 1U << TRANSFER_STARTS);
    answer_starts(&list, NULL, &calls);
    vector_clear(&list);

    /* If no device was traced, the calls stay unmatched, and so count as not searched.  */
    list = list_kinds(matching, queues, count, 1U << ENDS);
    VECTOR_FOR_EACH (struct entry, call, &calls)
        if (list.count && call->party.arrival->kind == BLOCKS)
            answer_call(call, &list);
    vector_clear(&list);
    vector_clear(&calls);
}

const struct source device_source = {
    .state_size = sizeof(struct state),
    .operations = UINT64_C(1) << OPERATION_PUT | UINT64_C(1) << OPERATION_GET |
                  UINT64_C(1) << OPERATION_TRANSFER_DONE,
    .begin = begin,
    .watches = watches,
    .enter = enter,
    .leave = leave,
    .operation = take_operation,
    .match = match,
};
