/* The collector that hands a process's events to the sources, and keeps what they add.  */
#include "match/recorder.h"

G_STATIC_ASSERT(SOURCE_COUNT <= 16);

static bool holds_some_ranks(const struct definitions *definitions,
                             const struct communicator *communicator, uint32_t ranks)
{
    uint32_t held = 0;
    for (uint32_t i = 0; i < communicator->member_count; i++)
        held += communicator->members[i] != NO_INDEX &&
                definitions->processes[communicator->members[i]].kind == PROCESS_RANK;
    return held > 1 && held < ranks;
}

static void find_traits(struct trace_traits *traits, const struct definitions *definitions)
{
    uint64_t size = 1 + (uint64_t)definitions->process_count + definitions->function_count +
                    definitions->communicator_count;
    if (traits->size == size && traits->members.definitions == definitions)
        return;
    members_clear(&traits->members);
    *traits = (struct trace_traits){members_new(definitions), size, .has_one_group = true};
    for (uint32_t i = 0; i < definitions->process_count; i++)
        traits->has_threads |= definitions->processes[i].kind == PROCESS_THREAD;
    for (uint32_t i = 0; i < definitions->function_count; i++)
        traits->names_mpi |= definitions->functions[i].role == ROLE_MPI;
    uint32_t ranks = definitions_count_ranks(definitions);
    for (uint32_t i = 0; i < definitions->communicator_count; i++)
        if (holds_some_ranks(definitions, &definitions->communicators[i], ranks))
            traits->has_one_group = false;
}

static void begin(void *state, const struct track *track, const void *settings)
{
    struct recorder *recorder = state;
    struct match *match = recorder->match = (struct match *)settings;
    const struct vector empty = {.store = match->store};
    recorder->track = track;
    recorder->entered_row = NO_INDEX;
    recorder->first = UINT64_MAX;
    recorder->arrivals = recorder->queue_of = recorder->origins = empty;
    recorder->recording = g_new(struct recording, 1);
    *recorder->recording = (struct recording){empty, empty, empty, empty, empty, empty};

    pthread_mutex_lock(&match->lock);
    find_traits(&match->traits, track->definitions);
    g_ptr_array_add(match->made, recorder->recording);
    if (match->spare->len) {
        recorder->arrivals = g_array_index(match->spare, struct vector, match->spare->len - 2);
        recorder->queue_of = g_array_index(match->spare, struct vector, match->spare->len - 1);
        g_array_set_size(match->spare, match->spare->len - 2);
    }
    pthread_mutex_unlock(&match->lock);

    for (unsigned id = 0; id < SOURCE_COUNT; id++) {
        const struct source *source = sources[id];
        if (match->options->for_records && !source->spans_ranks)
            continue;
        recorder->states[id] = g_malloc0(MAX(source->state_size, 1));
        if (source->begin && !source->begin(recorder->states[id], recorder))
            g_clear_pointer(&recorder->states[id], g_free);
        for (unsigned kind = 0; recorder->states[id] && kind < G_N_ELEMENTS(recorder->takers);
             kind++)
            recorder->takers[kind] |= (uint16_t)((source->operations >> kind & 1) << id);
    }
}

const struct track *recorder_track(const struct recorder *recorder)
{
    return recorder->track;
}

uint64_t recorder_entered(const struct recorder *recorder, uint32_t row)
{
    return recorder_row(recorder, row)->entered;
}

static struct call *call_at(const struct recorder *recorder, uint32_t index)
{
    return &VECTOR_AT(&recorder->recording->calls, struct call, index);
}

uint32_t recorder_add_call(struct recorder *recorder, uint32_t row, uint64_t begin, uint64_t end)
{
    struct vector *calls = &recorder->recording->calls;
    *VECTOR_ADD(calls, struct call) = (struct call){.begin = begin, .end = end, .row = row};
    if (row != NO_INDEX)
        recorder_row(recorder, row)->has_call = true;
    return (uint32_t)calls->count - 1;
}

uint32_t recorder_add_absence(struct recorder *recorder, uint64_t begin, uint64_t end)
{
    uint32_t index = recorder_add_call(recorder, NO_INDEX, begin, end);
    call_at(recorder, index)->is_absence = true;
    return index;
}

uint32_t recorder_add_retirement(struct recorder *recorder, uint64_t begin)
{
    uint32_t index = recorder_add_call(recorder, NO_INDEX, begin, UINT64_MAX);
    call_at(recorder, index)->is_retirement = true;
    return index;
}

void recorder_skip_call(struct recorder *recorder, uint32_t call)
{
    call_at(recorder, call)->is_skipped = true;
}

uint32_t recorder_open_call(struct recorder *recorder, uint32_t row)
{
    struct recorder_row *state = recorder_row(recorder, row);
    if (state->open_call == NO_INDEX)
        state->open_call = recorder_add_call(recorder, row, state->entered, UINT64_MAX);
    return state->open_call;
}

void recorder_skip(struct recorder *recorder, uint32_t row, uint64_t begin, uint64_t end)
{
    call_at(recorder, recorder_add_call(recorder, row, begin, end))->is_skipped = true;
}

void recorder_skip_open_call(struct recorder *recorder, uint32_t row)
{
    call_at(recorder, recorder_open_call(recorder, row))->is_skipped = true;
}

bool recorder_has_call(const struct recorder *recorder, uint32_t row)
{
    return recorder_row(recorder, row)->has_call;
}

static uint32_t add_queue(struct recorder *recorder, struct channel channel, uint64_t hash)
{
    struct vector *queues = &recorder->recording->queues;
    uint32_t process = recorder->track->process;
    *VECTOR_ADD(queues, struct queue) = (struct queue){
        .channel = channel,
        .process = process,
        .endpoint =
            sources[channel.source]->spans_ranks
                ? members_endpoint(&recorder->match->traits.members, channel.communicator, process)
                : definitions_rank_of(recorder->track->definitions, process)};
    idmap_set(&recorder->queues, hash, (uint32_t)queues->count - 1);
    return (uint32_t)queues->count - 1;
}

static inline uint32_t find_queue(struct recorder *recorder, struct channel channel)
{
    const struct queue *queues = recorder->recording->queues.data;
    for (uint64_t hash = channel_hash(channel);; hash++) {
        uint32_t index = idmap_get(&recorder->queues, hash);
        if (G_UNLIKELY(index == NO_INDEX))
            return add_queue(recorder, channel, hash);
        if (G_LIKELY(memcmp(&queues[index].channel, &channel, sizeof channel) == 0))
            return index;
    }
}

uint32_t recorder_reserve(struct recorder *recorder, struct arrival arrival)
{
    *VECTOR_ADD(&recorder->arrivals, struct arrival) = arrival;
    *VECTOR_ADD(&recorder->queue_of, uint32_t) = NO_INDEX;
    if (recorder->match->options->for_records)
        VECTOR_ADD(&recorder->origins, struct origin)->line = 0;
    return (uint32_t)recorder->arrivals.count - 1;
}

void recorder_move(struct recorder *recorder, uint32_t index, struct channel channel)
{
    VECTOR_AT(&recorder->queue_of, uint32_t, index) = find_queue(recorder, channel);
    if (recorder->origins.count)
        VECTOR_AT(&recorder->origins, struct origin, index).line = recorder->line;
}

uint32_t recorder_add(struct recorder *recorder, struct channel channel, struct arrival arrival)
{
    uint32_t index = recorder_reserve(recorder, arrival);
    recorder_move(recorder, index, channel);
    return index;
}

struct arrival *recorder_arrival(struct recorder *recorder, uint32_t index)
{
    return &VECTOR_AT(&recorder->arrivals, struct arrival, index);
}

void recorder_add_request(struct recorder *recorder, enum request_kind kind, uint64_t id,
                          uint64_t time, uint32_t arrival)
{
    const struct track *track = recorder->track;
    *VECTOR_ADD(&recorder->recording->requests, struct request) = (struct request){
        id, time, NO_INDEX, arrival, definitions_rank_of(track->definitions, track->process), kind};
}

void recorder_add_open_requests(struct recorder *recorder, enum request_kind kind,
                                const struct idmap *open)
{
    for (size_t i = 0; open->slots && i <= open->mask; i++) {
        uint32_t index = open->slots[i].value;
        if (index != NO_INDEX && recorder_is_reserved(recorder, index))
            recorder_add_request(recorder, kind, open->slots[i].key,
                                 recorder_arrival(recorder, index)->time, NO_INDEX);
    }
}

static void add_row(struct recorder *recorder, uint32_t row)
{
    const struct track *track = recorder->track;
    *VECTOR_ADD(&recorder->rows, struct recorder_row) = (struct recorder_row){
        .open_call = NO_INDEX,
        .mpi = mpi_call_of(&track->definitions->functions[track->rows[row].function],
                           track->rows[row].role)};
    for (unsigned id = 0; id < SOURCE_COUNT; id++)
        if (recorder->states[id] && sources[id]->watches &&
            sources[id]->watches(recorder->states[id], recorder, row))
            recorder_row(recorder, row)->watchers |= (uint16_t)(1U << id);
}

static void tell_watchers(struct recorder *recorder, unsigned watchers, const struct event *event)
{
    for (; watchers; watchers &= watchers - 1) {
        unsigned id = (unsigned)__builtin_ctz(watchers);
        void (*tell)(void *, struct recorder *, uint32_t, uint64_t) =
            event->kind == EVENT_LEAVE ? sources[id]->leave : sources[id]->enter;
        if (tell)
            tell(recorder->states[id], recorder, event->ref, event->time);
    }
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct recorder *recorder = state;
    if (slice->operation_count && !recorder->has_failed)
        recorder->has_failed = store_has_failed(recorder->match->store);
    if (recorder->has_failed)
        return;
    recorder->first = MIN(recorder->first, slice->events[0].time);
    while (recorder->rows.count < track->row_count)
        add_row(recorder, (uint32_t)recorder->rows.count);
    struct recorder_row *rows = recorder->rows.data;
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind == EVENT_LEAVE) {
            struct recorder_row *row = &rows[event->ref];
            if (row->watchers)
                tell_watchers(recorder, row->watchers, event);
            if (row->open_call != NO_INDEX) {
                struct call *call = call_at(recorder, row->open_call);
                call->end = MIN(call->end, event->time);
            }
        } else if (event->kind <= EVENT_RESUME) {
            struct recorder_row *row = &rows[event->ref];
            row->entered = event->time;
            row->open_call = NO_INDEX;
            row->has_call = false;
            recorder->entered_row = event->ref;
            if (row->watchers)
                tell_watchers(recorder, row->watchers, event);
        } else if (event->kind == EVENT_OPERATION) {
            const struct operation *operation = &slice->operations[event->ref];
            recorder->line = slice->first_line + event->line;
            for (unsigned takers = recorder->takers[operation->kind]; takers;
                 takers &= takers - 1) {
                unsigned id = (unsigned)__builtin_ctz(takers);
                sources[id]->operation(recorder->states[id], recorder, operation);
            }
        }
    }
}

/* Counts the arrivals of each queue, and makes room for them.  */
static void place_queues(const struct recorder *recorder)
{
    struct recording *recording = recorder->recording;
    const struct arrival *arrivals = recorder->arrivals.data;
    uint32_t *queue_of = recorder->queue_of.data;
    struct queue *queues = recording->queues.data;
    size_t total = 0;
    for (size_t i = 0; i < recorder->arrivals.count; i++) {
        if (arrivals[i].flags & ARRIVAL_DROPPED)
            queue_of[i] = NO_INDEX;
        if (queue_of[i] != NO_INDEX) {
            queues[queue_of[i]].count++;
            total++;
        }
    }
    vector_reserve(&recording->arrivals, total, sizeof *arrivals);
    VECTOR_FOR_EACH (struct queue, queue, &recording->queues) {
        if (queue->count)
            queue->arrivals = vector_extend(&recording->arrivals, queue->count, sizeof *arrivals);
        queue->count = 0;
    }
    if (recorder->origins.count)
        vector_extend(&recording->origins, total, sizeof(struct origin));
}

static void sort_into_queues(const struct recorder *recorder)
{
    struct recording *recording = recorder->recording;
    place_queues(recorder);
    uint32_t *queue_of = recorder->queue_of.data;
    VECTOR_FOR_EACH (struct request, request, &recording->requests)
        if (request->arrival != NO_INDEX)
            request->queue = queue_of[request->arrival];
    for (size_t i = 0; i < recorder->arrivals.count; i++) {
        if (queue_of[i] == NO_INDEX)
            continue;
        struct queue *queue = &VECTOR_AT(&recording->queues, struct queue, queue_of[i]);
        struct arrival *to = &queue->arrivals[queue->count++];
        *to = VECTOR_AT(&recorder->arrivals, struct arrival, i);
        /* From here on it holds the arrival's new index.  */
        queue_of[i] = (uint32_t)(to - (struct arrival *)recording->arrivals.data);
        if (recorder->origins.count)
            VECTOR_AT(&recording->origins, struct origin, queue_of[i]) =
                VECTOR_AT(&recorder->origins, struct origin, i);
    }
    VECTOR_FOR_EACH (struct request, request, &recording->requests)
        if (request->arrival != NO_INDEX)
            request->arrival = queue_of[request->arrival];
}

static void finish(void *state, G_GNUC_UNUSED const struct track *track, struct rows *results)
{
    struct recorder *recorder = state;
    struct recording *recording = recorder->recording;
    for (unsigned id = 0; id < SOURCE_COUNT; id++) {
        if (recorder->states[id] && sources[id]->finish)
            sources[id]->finish(recorder->states[id], recorder);
        g_free(recorder->states[id]);
    }
    if (store_has_failed(recorder->match->store))
        recording_clear(recording);
    else
        sort_into_queues(recorder);
    vector_reserve(&recording->calls, recording->calls.count, sizeof(struct call));
    vector_reserve(&recording->queues, recording->queues.count, sizeof(struct queue));
    results[0] = (struct rows){g_memdup2(&recorder->recording, sizeof(struct recording *)), 1};

    /* The next process is spared the faults on new pages.  */
    recorder->arrivals.count = recorder->queue_of.count = 0;
    pthread_mutex_lock(&recorder->match->lock);
    g_array_append_val(recorder->match->spare, recorder->arrivals);
    g_array_append_val(recorder->match->spare, recorder->queue_of);
    pthread_mutex_unlock(&recorder->match->lock);
    vector_clear(&recorder->origins);
    vector_clear(&recorder->rows);
    idmap_clear(&recorder->queues);
}

void recording_clear(struct recording *recording)
{
    vector_clear(&recording->arrivals);
    vector_clear(&recording->origins);
    vector_clear(&recording->queues);
    vector_clear(&recording->calls);
    vector_clear(&recording->requests);
    vector_clear(&recording->lengths);
}

const struct collector recorder_collector = {
    .state_size = sizeof(struct recorder),
    .row_sizes = {sizeof(struct recording *)},
    .stays_local = true,
    .begin = begin,
    .consume = consume,
    .finish = finish,
};
