/* The second scan, of calls only.  For each wait it measures the call paths of the late process
   since the two met, with a positive weight, and those of the waiting one, with a negative.  */
#include "match/meter.h"
#include "match/sort.h"
#include "match/transfer.h"
#include "metric/keyed.h"
#include "metric/sharing.h"

enum {
    SLOT_STARTUP = 1, /* never reported */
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
    uint32_t after[2]; /* the one of these that runs after an enter, and after a leave */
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
    uint32_t row; /* the one of those that is running */
    uint64_t clock;
    bool is_waiting, is_critical;

    struct vector starts;
    const struct vector *waits, *spans, *legs;
    size_t next_start, next_wait, spans_left, legs_left;
    uint64_t times[TURNS]; /* UINT64_MAX after the last */
    uint64_t due_time;
};

static inline bool start_precedes(const void *a, const void *b)
{
    return ((const struct start *)a)->time < ((const struct start *)b)->time;
}

/* Those of the spans ascend nearly, and so do those of the waits.  Merging the two as they come
   leaves little to sort.  */
static void list_starts(struct reader *reader)
{
    const struct span *spans = reader->spans->data;
    size_t left = reader->spans->count;
    vector_reserve(&reader->starts, reader->waits->count + left, sizeof(struct start));
    struct start *starts = reader->starts.data;
    size_t count = 0;
    for (uint32_t i = 0; i < reader->waits->count; i++) {
        const struct wait *wait = &VECTOR_AT(reader->waits, struct wait, i);
        if (wait->met >= wait->begin)
            continue;
        for (; left && spans[left - 1].from <= wait->met; left--)
            starts[count++] = (struct start){spans[left - 1].from, (uint32_t)left - 1, true};
        starts[count++] = (struct start){wait->met, i, false};
    }
    for (; left; left--)
        starts[count++] = (struct start){spans[left - 1].from, (uint32_t)left - 1, true};
    reader->starts.count = count;
    vector_sort(&reader->starts, sizeof(struct start), start_precedes);
}

/* So that no turn that is left can pass for none.  */
static inline void set_turn(struct reader *reader, enum turn turn, uint64_t time)
{
    reader->times[turn] = MIN(time, UINT64_MAX - 1);
}

static inline void find_start(struct reader *reader)
{
    reader->times[TURN_START] = UINT64_MAX;
    if (reader->next_start < reader->starts.count)
        set_turn(reader, TURN_START,
                 VECTOR_AT(&reader->starts, struct start, reader->next_start).time);
}

static inline void find_span_end(struct reader *reader)
{
    reader->times[TURN_SPAN_END] = UINT64_MAX;
    if (reader->spans_left)
        set_turn(reader, TURN_SPAN_END,
                 VECTOR_AT(reader->spans, struct span, reader->spans_left - 1).to);
}

static inline void find_wait(struct reader *reader)
{
    reader->times[TURN_WAIT] = UINT64_MAX;
    if (reader->next_wait < reader->waits->count)
        set_turn(reader, TURN_WAIT, VECTOR_AT(reader->waits, struct wait, reader->next_wait).begin);
}

static inline void find_leg(struct reader *reader)
{
    reader->times[TURN_LEG] = UINT64_MAX;
    if (reader->legs_left)
        set_turn(reader, TURN_LEG,
                 VECTOR_AT(reader->legs, struct leg, reader->legs_left - 1).begin);
}

static inline uint64_t find_due(struct reader *reader)
{
    const uint64_t *times = reader->times;
    return reader->due_time = MIN(MIN(times[TURN_START], times[TURN_SPAN_END]),
                                  MIN(times[TURN_WAIT], times[TURN_LEG]));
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
    find_start(reader);
    find_span_end(reader);
    find_wait(reader);
    find_leg(reader);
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
    *VECTOR_ADD(&reader->rows, struct row_slots) = (struct row_slots){{outside, NO_INDEX}, {0, 0}};
}

static void add_row(struct reader *reader, const struct track_row *row)
{
    struct row_slots slots = {{SLOT_STARTUP, SLOT_STARTUP},
                              {(uint32_t)reader->rows.count, row->parent + 1}};
    if (row->role != ROLE_STARTUP) {
        uint32_t caller = VECTOR_AT(&reader->rows, struct row_slots, row->parent + 1).slots[0];
        uint64_t above = VECTOR_AT(&reader->meter.slots, struct slot, caller).path;
        slots.slots[0] = meter_add_slot(
            &reader->meter, (struct slot){.path = idmap_hash(idmap_hash(above) + row->function + 1),
                                          .function = row->function,
                                          .row = (uint32_t)reader->rows.count - 1});
        slots.slots[1] = NO_INDEX;
    }
    *VECTOR_ADD(&reader->rows, struct row_slots) = slots;
}

G_ALWAYS_INLINE static inline void run_until(struct reader *reader, uint64_t time)
{
    if (time <= reader->clock)
        return;
    uint64_t ticks = time - reader->clock;
    reader->clock = time;
    struct row_slots *row = &VECTOR_AT(&reader->rows, struct row_slots, reader->row);
    uint32_t index = row->slots[reader->is_waiting];
    if (G_UNLIKELY(index == NO_INDEX))
        index = add_waiting_slot(reader, row);
    struct slot *slot = meter_run(&reader->meter, index, ticks);
    if (reader->is_critical)
        slot->critical_ticks += ticks;
}

static inline void weigh_wait(struct reader *reader, const struct wait *wait, int64_t count)
{
    const struct function_list *list =
        reader->meter.has_totals ? &reader->ledger->lists[wait->cause] : NULL;
    if (list && (!list->count || NARROW_FACTOR * list->count >= reader->row_count))
        list = NULL;
    meter_weigh(&reader->meter, wait->delay, count, &wait->weights, list);
}

static inline void weigh_span(struct reader *reader, size_t index, int64_t sign)
{
    const struct span *span = &VECTOR_AT(reader->spans, struct span, index);
    meter_weigh(&reader->meter, span->delay, sign * span->count, &span->weights, NULL);
}

G_ALWAYS_INLINE static inline void take_start(struct reader *reader)
{
    struct start start = VECTOR_AT(&reader->starts, struct start, reader->next_start++);
    if (start.is_span)
        weigh_span(reader, start.index, 1);
    else
        weigh_wait(reader, &VECTOR_AT(reader->waits, struct wait, start.index), -1);
    find_start(reader);
}

G_ALWAYS_INLINE static inline void take_wait(struct reader *reader)
{
    reader->is_waiting = !reader->is_waiting;
    if (!reader->is_waiting) {
        reader->next_wait++;
        find_wait(reader);
        return;
    }
    const struct wait *wait = &VECTOR_AT(reader->waits, struct wait, reader->next_wait);
    if (wait->met < wait->begin)
        weigh_wait(reader, wait, 1);
    set_turn(reader, TURN_WAIT, wait->end);
}

static void take_leg(struct reader *reader)
{
    reader->is_critical = !reader->is_critical;
    if (reader->is_critical)
        set_turn(reader, TURN_LEG, VECTOR_AT(reader->legs, struct leg, --reader->legs_left).end);
    else
        find_leg(reader);
}

/* Takes the turns up to LIMIT.  The clock goes no further than TIME.  */
G_ALWAYS_INLINE static inline void take_turns(struct reader *reader, uint64_t time, uint64_t limit)
{
    limit = MIN(limit, UINT64_MAX - 1);
    for (uint64_t due = reader->due_time; due <= limit; due = find_due(reader)) {
        run_until(reader, MIN(due, time));
        if (due == reader->times[TURN_START]) {
            take_start(reader);
        } else if (due == reader->times[TURN_SPAN_END]) {
            weigh_span(reader, --reader->spans_left, -1);
            find_span_end(reader);
        } else if (due == reader->times[TURN_WAIT]) {
            take_wait(reader);
        } else {
            take_leg(reader);
        }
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
    const bool corrects = clocks_are_corrected(reader->clocks);
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind > EVENT_RESUME)
            continue;
        uint64_t time = G_UNLIKELY(corrects)
                            ? clocks_correct(reader->clocks, reader->process, event->time)
                            : event->time;
        if (G_UNLIKELY(time >= reader->due_time))
            take_turns(reader, time, time);
        run_until(reader, time);
        reader->row = rows[event->ref + 1].after[event->kind == EVENT_LEAVE];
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
