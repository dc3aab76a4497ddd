/* The collector that hands a process's events to the sources, and keeps what they add.  */
#include "match/recorder.h"

#include "util/i18n.h"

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
    recorder->before_gap = SIZE_MAX;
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

static struct call *call_at(const struct recorder *recorder, uint32_t index)
{
    return &VECTOR_AT(&recorder->recording->calls, struct call, index);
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

void recorder_skip_open_call(struct recorder *recorder, uint32_t row)
{
    call_at(recorder, recorder_open_call(recorder, row))->is_skipped = true;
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

static inline bool is_same_channel(struct channel a, struct channel b)
{
    return a.key == b.key && a.communicator == b.communicator && a.source == b.source &&
           a.kind == b.kind && a.side == b.side;
}

G_NO_INLINE static uint32_t find_queue(struct recorder *recorder, struct channel channel)
{
    const struct queue *queues = recorder->recording->queues.data;
    uint64_t rest =
        idmap_pair(channel.communicator,
                   (uint32_t)channel.side << 16 | (uint32_t)channel.kind << 8 | channel.source);
    for (uint64_t hash = idmap_hash(channel.key) + rest;; hash++) {
        uint32_t index = idmap_get(&recorder->queues, hash);
        if (G_UNLIKELY(index == NO_INDEX))
            return add_queue(recorder, channel, hash);
        if (G_LIKELY(is_same_channel(queues[index].channel, channel)))
            return index;
    }
}

void recorder_grow(struct recorder *recorder)
{
    size_t capacity = recorder->arrivals.capacity * 3 / 2 + 4;
    vector_reserve(&recorder->arrivals, capacity, sizeof(struct arrival));
    vector_reserve(&recorder->queue_of, capacity, sizeof(uint32_t));
}

G_NO_INLINE static void note_origin(struct recorder *recorder, uint32_t index)
{
    while (recorder->origins.count <= index)
        VECTOR_ADD(&recorder->origins, struct origin)->line = 0;
    VECTOR_AT(&recorder->origins, struct origin, index).line = recorder->line;
}

void recorder_move(struct recorder *recorder, uint32_t index, struct channel channel)
{
    struct latest_queue *latest = &recorder->latest[channel.source];
    if (!latest->queue || !is_same_channel(latest->channel, channel))
        *latest = (struct latest_queue){channel, find_queue(recorder, channel) + 1};
    VECTOR_AT(&recorder->queue_of, uint32_t, index) = latest->queue - 1;
    if (G_UNLIKELY(recorder->match->options->for_records))
        note_origin(recorder, index);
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

static enum construct construct_of(const struct track_row *row, const struct function *function)
{
    bool is_own = row->role == function->role || row->role == ROLE_DEVICE_WAIT;
    return is_own ? function->construct : CONSTRUCT_NONE;
}

static void add_row(struct recorder *recorder, uint32_t row)
{
    const struct track *track = recorder->track;
    const struct function *function = &track->definitions->functions[track->rows[row].function];
    struct recorder_row *added = VECTOR_ADD(&recorder->rows, struct recorder_row);
    *added = (struct recorder_row){.open_call = NO_INDEX,
                                   .construct = (uint8_t)construct_of(&track->rows[row], function),
                                   .mpi = mpi_call_of(function, track->rows[row].role)};
    for (unsigned id = 0; id < SOURCE_COUNT; id++) {
        const struct source *source = sources[id];
        if (!recorder->states[id] || !source->watches ||
            !source->watches(recorder->states[id], recorder, row))
            continue;
        added->watchers[0] |= (uint16_t)((source->enter != NULL) << id);
        added->watchers[1] |= (uint16_t)((source->leave != NULL) << id);
    }
}

static inline void tell_watchers(struct recorder *recorder, const struct recorder_row *row,
                                 const struct event *event, bool leaves)
{
    for (unsigned watchers = row->watchers[leaves]; watchers; watchers &= watchers - 1) {
        unsigned id = (unsigned)__builtin_ctz(watchers);
        (leaves ? sources[id]->leave : sources[id]->enter)(recorder->states[id], recorder,
                                                           event->ref, event->time);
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
            tell_watchers(recorder, row, event, true);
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
            tell_watchers(recorder, row, event, false);
        } else if (event->kind == EVENT_OPERATION) {
            const struct operation *operation = &slice->operations[event->ref];
            recorder->line = slice->first_line + event->line;
            for (unsigned takers = recorder->takers[operation->kind]; takers;
                 takers &= takers - 1) {
                unsigned id = (unsigned)__builtin_ctz(takers);
                sources[id]->operation(recorder->states[id], recorder, operation);
            }
        } else if (event->kind == EVENT_GAP) {
            recorder->before_gap = MIN(recorder->before_gap, recorder->arrivals.count);
        }
    }
}

/* Ranks pair by their order, and nobody knows how many arrivals a gap took.  */
static void drop_after_gap(struct recorder *recorder)
{
    const struct queue *queues = recorder->recording->queues.data;
    bool drops = false;
    for (size_t i = recorder->before_gap; i < recorder->arrivals.count; i++) {
        uint32_t queue = VECTOR_AT(&recorder->queue_of, uint32_t, i);
        if (queue != NO_INDEX && sources[queues[queue].channel.source]->spans_ranks) {
            recorder_arrival(recorder, (uint32_t)i)->flags |= ARRIVAL_DROPPED;
            drops = true;
        }
    }
    if (drops)
        diagnostics_add(recorder->track->diagnostics, SEVERITY_WARNING,
                        (struct place){recorder->track->file, 0},
                        _("messages and collectives after lost records cannot be told from those "
                          "that were lost; left them without partners"));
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
    drop_after_gap(recorder);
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
