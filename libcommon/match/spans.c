/* The second scan, of calls only.  For each wait it measures the call paths of the late process
   since the two met, with a positive weight, and those of the waiting one, with a negative.  */
#include "match/meter.h"
#include "match/sort.h"
#include "match/transfer.h"
#include "metric/keyed.h"
#include "metric/sharing.h"

enum {
    SLOT_STARTUP, /* never reported */
    /* An account is narrow if the late process has so many times fewer functions than the waiting
       one has call paths, of which there must be more than a few.  */
    NARROW_FACTOR = 4,
    FEW_PATHS = 128
};

/* What all processes share.  */
struct ledger {
    const struct wait_search *search;
    struct function_list *lists; /* by process; NULL if none has one */
    GArray *functions;           /* holds them */
    struct keyed_rows excesses;
    pthread_mutex_t lock;
};

/* The first of these stands for the time outside any call; the others follow the track's rows.  */
struct row_slots {
    uint32_t slots[2]; /* at work, and waiting; the latter is NO_INDEX until it is needed */
    uint32_t caller;
};

/* Where a span or the comparison for a wait begins.  */
struct start {
    uint64_t time;
    uint32_t index;
    bool is_span;
};

/* What comes next of each kind.  */
enum turn {
    TURN_START,
    TURN_SPAN_END,
    TURN_WAIT,
    TURN_LEG,
    TURNS
};

struct reader {
    struct ledger *ledger;
    const struct clocks *clocks;
    uint32_t process;
    size_t row_count; /* in the first scan */
    struct meter meter;
    struct vector rows;
    uint32_t row, slot; /* those that are running */
    uint64_t clock;
    bool is_waiting, is_critical;

    struct vector starts;
    const struct vector *waits, *spans, *legs;
    size_t next_start, next_wait, spans_left, legs_left;
    uint64_t times[TURNS]; /* UINT64_MAX after the last */
    uint64_t due_time;
    enum turn due;
};

static inline bool start_precedes(const void *a, const void *b)
{
    return ((const struct start *)a)->time < ((const struct start *)b)->time;
}

static void list_starts(struct reader *reader)
{
    vector_reserve(&reader->starts, reader->waits->count + reader->spans->count,
                   sizeof(struct start));
    for (size_t i = reader->spans->count; i-- > 0;)
        *VECTOR_ADD(&reader->starts, struct start) =
            (struct start){VECTOR_AT(reader->spans, struct span, i).from, (uint32_t)i, true};
    for (size_t i = 0; i < reader->waits->count; i++) {
        const struct wait *wait = &VECTOR_AT(reader->waits, struct wait, i);
        if (wait->met < wait->begin)
            *VECTOR_ADD(&reader->starts, struct start) =
                (struct start){wait->met, (uint32_t)i, false};
    }
    vector_sort(&reader->starts, sizeof(struct start), start_precedes);
}

static bool is_left(const struct reader *reader, enum turn turn)
{
    const bool left[TURNS] = {reader->next_start < reader->starts.count, reader->spans_left,
                              reader->next_wait < reader->waits->count, reader->legs_left};
    return left[turn];
}

static inline void find_time(struct reader *reader, enum turn turn)
{
    uint64_t *time = &reader->times[turn];
    if (!is_left(reader, turn)) {
        *time = UINT64_MAX;
    } else if (turn == TURN_START) {
        *time = VECTOR_AT(&reader->starts, struct start, reader->next_start).time;
    } else if (turn == TURN_SPAN_END) {
        *time = VECTOR_AT(reader->spans, struct span, reader->spans_left - 1).to;
    } else if (turn == TURN_WAIT) {
        const struct wait *wait = &VECTOR_AT(reader->waits, struct wait, reader->next_wait);
        *time = reader->is_waiting ? wait->end : wait->begin;
    } else {
        const struct leg *leg = &VECTOR_AT(reader->legs, struct leg, reader->legs_left - 1);
        *time = reader->is_critical ? leg->end : leg->begin;
    }
    /* So that no turn that is left can pass for none.  */
    *time -= *time == UINT64_MAX && is_left(reader, turn);
}

static inline void find_due(struct reader *reader)
{
    reader->due = TURN_START;
    for (enum turn turn = TURN_START + 1; turn < TURNS; turn++)
        if (reader->times[turn] < reader->times[reader->due])
            reader->due = turn;
    reader->due_time = reader->times[reader->due];
}

static uint32_t add_waiting_slot(struct reader *reader, struct row_slots *row)
{
    const struct slot *at_work = &VECTOR_AT(&reader->meter.slots, struct slot, row->slots[0]);
    return row->slots[1] =
               meter_add_slot(&reader->meter, (struct slot){.path = at_work->path,
                                                            .function = at_work->function,
                                                            .row = at_work->row,
                                                            .is_waiting = true});
}

static inline void choose_slot(struct reader *reader)
{
    struct row_slots *row = &VECTOR_AT(&reader->rows, struct row_slots, reader->row);
    reader->slot = row->slots[reader->is_waiting];
    if (G_UNLIKELY(reader->slot == NO_INDEX))
        reader->slot = add_waiting_slot(reader, row);
}

static void begin(void *state, const struct track *track, const void *settings)
{
    struct reader *reader = state;
    struct ledger *ledger = reader->ledger = (struct ledger *)settings;
    const struct wait_search *search = ledger->search;
    uint32_t process = reader->process = track->process;
    reader->clocks = &search->match->clocks;
    reader->row_count = search->profile->calls.of[process].count;
    reader->waits = &search->waits[process];
    reader->spans = &search->spans[process];
    reader->legs = &search->legs[process];
    reader->starts.store = search->match->store;
    reader->due_time = UINT64_MAX;
    const struct lifetime *life = profile_lifetime(search->profile, process);
    if (!life)
        return;

    list_starts(reader);
    reader->spans_left = reader->spans->count;
    reader->legs_left = reader->legs->count;
    for (enum turn turn = 0; turn < TURNS; turn++)
        find_time(reader, turn);
    find_due(reader);
    reader->clock = clocks_correct(reader->clocks, process, life->work_begin);
    /* A thread may be sent to work before its first event.  */
    if (reader->waits->count && site_is_idle(VECTOR_AT(reader->waits, struct wait, 0).site))
        reader->clock = MIN(reader->clock, VECTOR_AT(reader->waits, struct wait, 0).begin);

    struct meter *meter = &reader->meter;
    meter_init(meter, search->match->store, ledger->lists && reader->row_count > FEW_PATHS);
    meter_add_slot(meter, (struct slot){.function = CAUSE_UNEXPLAINED});
    uint32_t outside = meter_add_slot(
        meter, (struct slot){.path = NO_INDEX, .function = NO_INDEX, .row = NO_INDEX});
    *VECTOR_ADD(&reader->rows, struct row_slots) = (struct row_slots){{outside, NO_INDEX}, 0};
    choose_slot(reader);
}

static void add_row(struct reader *reader, const struct track_row *row)
{
    struct row_slots slots = {{SLOT_STARTUP, SLOT_STARTUP}, row->parent + 1};
    if (row->role != ROLE_STARTUP) {
        uint32_t caller = VECTOR_AT(&reader->rows, struct row_slots, slots.caller).slots[0];
        uint64_t above = VECTOR_AT(&reader->meter.slots, struct slot, caller).path;
        slots.slots[0] = meter_add_slot(
            &reader->meter, (struct slot){.path = idmap_hash(idmap_hash(above) + row->function + 1),
                                          .function = row->function,
                                          .row = (uint32_t)reader->rows.count - 1});
        slots.slots[1] = NO_INDEX;
    }
    *VECTOR_ADD(&reader->rows, struct row_slots) = slots;
}

static inline void run_until(struct reader *reader, uint64_t time)
{
    if (time <= reader->clock)
        return;
    struct slot *slot = meter_run(&reader->meter, reader->slot, time - reader->clock);
    slot->critical_ticks += reader->is_critical ? time - reader->clock : 0;
    reader->clock = time;
}

static void weigh_wait(struct reader *reader, const struct wait *wait, int64_t count)
{
    const struct function_list *list =
        reader->meter.has_totals ? &reader->ledger->lists[wait->cause] : NULL;
    if (list && (!list->count || NARROW_FACTOR * list->count >= reader->row_count))
        list = NULL;
    meter_weigh(&reader->meter, wait->delay, count, &wait->weights, list);
}

static void weigh_span(struct reader *reader, size_t index, int64_t sign)
{
    const struct span *span = &VECTOR_AT(reader->spans, struct span, index);
    meter_weigh(&reader->meter, span->delay, sign * span->count, &span->weights, NULL);
}

static inline void take_turn(struct reader *reader)
{
    if (reader->due == TURN_START) {
        struct start start = VECTOR_AT(&reader->starts, struct start, reader->next_start++);
        if (start.is_span)
            weigh_span(reader, start.index, 1);
        else
            weigh_wait(reader, &VECTOR_AT(reader->waits, struct wait, start.index), -1);
        find_time(reader, TURN_START);
    } else if (reader->due == TURN_SPAN_END) {
        weigh_span(reader, --reader->spans_left, -1);
        find_time(reader, TURN_SPAN_END);
    } else if (reader->due == TURN_WAIT) {
        const struct wait *wait = &VECTOR_AT(reader->waits, struct wait, reader->next_wait);
        if (!reader->is_waiting && wait->met < wait->begin)
            weigh_wait(reader, wait, 1);
        reader->next_wait += reader->is_waiting;
        reader->is_waiting = !reader->is_waiting;
        choose_slot(reader);
        find_time(reader, TURN_WAIT);
    } else {
        reader->legs_left -= reader->is_critical;
        reader->is_critical = !reader->is_critical;
        find_time(reader, TURN_LEG);
    }
}

/* Takes the turns up to LIMIT.  The clock goes no further than TIME.  */
static void take_turns(struct reader *reader, uint64_t time, uint64_t limit)
{
    for (; reader->due_time <= MIN(limit, UINT64_MAX - 1); find_due(reader)) {
        run_until(reader, MIN(reader->due_time, time));
        take_turn(reader);
    }
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct reader *reader = state;
    if (reader->due_time == UINT64_MAX)
        return;
    while (reader->rows.count <= track->row_count)
        add_row(reader, &track->rows[reader->rows.count - 1]);
    const struct row_slots *rows = reader->rows.data;
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind > EVENT_RESUME)
            continue;
        uint64_t time = clocks_correct(reader->clocks, reader->process, event->time);
        if (G_UNLIKELY(time >= reader->due_time))
            take_turns(reader, time, time);
        run_until(reader, time);
        reader->row = event->kind == EVENT_LEAVE ? rows[event->ref + 1].caller : event->ref + 1;
        choose_slot(reader);
    }
}

static void add_excess(void *data, const struct excess *more)
{
    struct excess *sum = keyed_rows_get(data, idmap_hash(more->path) + more->delay, sizeof *sum);
    /* A new one is all zeros.  */
    uint64_t row = sum->path ? MIN(sum->row, more->row) : more->row;
    *sum = (struct excess){sum->ticks + more->ticks,
                           sum->direct + more->direct,
                           sum->indirect + more->indirect,
                           sum->idle + more->idle,
                           more->path,
                           more->delay,
                           more->function,
                           row};
}

static struct rows total_critical(const struct meter *meter)
{
    struct keyed_rows critical = {0};
    for (size_t i = SLOT_STARTUP + 1; i < meter->slots.count; i++) {
        const struct slot *slot = &VECTOR_AT(&meter->slots, struct slot, i);
        if (!slot->critical_ticks)
            continue;
        struct critical_row *row = keyed_rows_get(&critical, slot->function, sizeof *row);
        *row = (struct critical_row){slot->function, row->ticks + slot->critical_ticks};
    }
    return keyed_rows_take(&critical);
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    struct reader *reader = state;
    struct ledger *ledger = reader->ledger;
    const struct wait_search *search = ledger->search;
    const struct lifetime *life = profile_lifetime(search->profile, track->process);
    if (life)
        take_turns(reader, clocks_correct(reader->clocks, track->process, life->last), UINT64_MAX);
    pthread_mutex_lock(&ledger->lock);
    meter_report(&reader->meter, SLOT_STARTUP + 1, add_excess, &ledger->excesses);
    pthread_mutex_unlock(&ledger->lock);
    results[0] = total_critical(&reader->meter);

    meter_clear(&reader->meter);
    vector_clear(&reader->rows);
    vector_clear(&reader->starts);
    vector_clear(&search->waits[track->process]);
    vector_clear(&search->spans[track->process]);
    vector_clear(&search->legs[track->process]);
}

/* Appends PROCESS, how many functions it has, and those.  */
static void list_functions(GArray *lists, const struct profile *profile, uint32_t process)
{
    struct idmap seen = {0};
    guint first = lists->len;
    g_array_append_vals(lists, (const uint32_t[]){process, 0, NO_INDEX}, 3);
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process) {
        if (idmap_get(&seen, row->function) == NO_INDEX)
            g_array_append_val(lists, row->function);
        idmap_set(&seen, row->function, 0);
    }
    g_array_index(lists, uint32_t, first + 1) = lists->len - first - 2;
    idmap_clear(&seen);
}

static void share_function_lists(struct ledger *ledger)
{
    const struct match *match = ledger->search->match;
    const struct profile *profile = ledger->search->profile;
    uint32_t processes = match->definitions->process_count;
    uint64_t most = 0;
    for (uint32_t process = 0; process < processes; process++)
        most = MAX(most, profile->calls.of[process].count);
    transfer_maxima(match->scan->ranks, &most, 1);
    GArray *lists = ledger->functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t process = 0; most > FEW_PATHS && process < processes; process++)
        if (ledger->search->spans[process].count &&
            NARROW_FACTOR * profile->calls.of[process].count < most)
            list_functions(lists, profile, process);
    share_array(match->scan->ranks, lists);
    if (lists->len)
        ledger->lists = g_new0(struct function_list, processes);
    for (guint at = 0; at < lists->len; at += 2 + g_array_index(lists, uint32_t, at + 1)) {
        const uint32_t *list = &g_array_index(lists, uint32_t, at);
        ledger->lists[list[0]] = (struct function_list){list + 2, list[1]};
    }
}

static int compare_excesses(const void *left, const void *right)
{
    const struct excess *a = left, *b = right;
    int order = COMPARE(idmap_pair(a->delay, a->function), idmap_pair(b->delay, b->function));
    return order ? order : COMPARE(a->path, b->path);
}

/* Leaves OWN empty.  Only the root gets any.  */
static GArray *gather_excesses(struct ranks *ranks, struct keyed_rows *own)
{
    struct byte_buffer others = {0};
    if (!ranks_is_root(ranks))
        others = byte_buffer_from_array(keyed_rows_take_array(own, sizeof(struct excess)));
    others = ranks_gather(ranks, others);
    for (size_t i = 0; i < others.size / sizeof(struct excess); i++)
        add_excess(own, (const struct excess *)others.data + i);
    g_free(others.data);
    GArray *excesses = keyed_rows_take_array(own, sizeof(struct excess));
    g_array_sort(excesses, compare_excesses);
    return excesses;
}

GArray *spans_measure(const struct wait_search *search, struct trace *trace, GError **error)
{
    static const struct collector collector = {.state_size = sizeof(struct reader),
                                               .row_sizes = {sizeof(struct critical_row)},
                                               .begin = begin,
                                               .consume = consume,
                                               .finish = finish};
    struct ledger ledger = {.search = search, .lock = PTHREAD_MUTEX_INITIALIZER};
    share_function_lists(&ledger);
    struct collection collection = {.collector = &collector, .settings = &ledger};
    struct scan_options options = *search->match->scan;
    options.calls_only = true;
    struct scan_result result;
    bool done = scan_events(trace, &options, &collection, 1, &result, error);
    scan_result_clear(&result);
    process_table_clear(&search->waiting->critical);
    search->waiting->critical = collection.tables[0];
    g_free(ledger.lists);
    g_array_unref(ledger.functions);
    g_autoptr(GArray) excesses = gather_excesses(options.ranks, &ledger.excesses);
    return done ? g_steal_pointer(&excesses) : NULL;
}
