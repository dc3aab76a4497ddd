/* The second scan: each function's exclusive time, weighted by the spans of each key.  Spans may
   overlap without limit, so an event only adds to its function's running total.  A mark settles its
   own key, for just the functions that ran since the previous mark with that key.  */
#include "match/spans.h"

#include <pthread.h>

#include "match/recency.h"
#include "metric/keyed.h"

/* Every process has these slots, before those of its functions.  */
enum {
    SLOT_STARTUP, /* never reported */
    SLOT_OUTSIDE  /* no call is open */
};

struct slot {
    uint64_t ticks;
    uint32_t function;
    /* By account, but only of those opened before it last ran: most functions run only early.  */
    struct vector shares;
};

struct row_slots {
    uint32_t own, caller;
};

/* One key's view of one slot.  */
struct share {
    int128 sum;
    uint64_t settled; /* the slot's ticks at that time */
};

struct account {
    uint32_t key;
    int64_t weight;
    uint64_t round; /* of its last mark */
};

/* What all processes add to.  */
struct ledger {
    const struct profile *profile;
    const uint64_t *shifts;
    const struct spans *spans;
    struct keyed_rows excesses;
    pthread_mutex_t lock;
};

/* The marks of one kind that are still to come.  */
struct agenda {
    const struct mark *next, *end;
};

struct meter {
    struct ledger *ledger;
    struct agenda agendas[SPAN_KINDS];
    struct agenda *due; /* the one with the earliest mark; NULL after the last */
    uint64_t due_time;  /* that mark's, or UINT64_MAX */
    uint64_t clock;
    uint32_t slot;  /* the one that is running */
    uint64_t round; /* counts the marks */
    struct vector rows, slots;
    struct recency recent; /* of slots, stamped with the round in which they last ran */
    struct idmap slot_of;  /* by function */
    struct vector accounts;
    struct idmap account_of; /* by key */
};

static void open_shares(struct slot *slot, size_t accounts)
{
    while (slot->shares.count < accounts)
        *VECTOR_ADD(&slot->shares, struct share) = (struct share){0, slot->ticks};
}

static uint32_t add_slot(struct meter *meter, uint32_t function)
{
    struct slot *slot = VECTOR_ADD(&meter->slots, struct slot);
    *slot = (struct slot){.function = function};
    open_shares(slot, meter->accounts.count);
    return recency_add(&meter->recent, meter->round);
}

static void to_own_clock(struct marks *marks, uint64_t shift)
{
    struct mark *list = marks->list.data;
    for (size_t i = 0; shift && i < marks->list.count; i++)
        list[i].time -= MIN(list[i].time, shift);
}

static inline void find_due(struct meter *meter)
{
    meter->due = NULL;
    meter->due_time = UINT64_MAX;
    for (struct agenda *agenda = meter->agendas; agenda < meter->agendas + SPAN_KINDS; agenda++) {
        if (agenda->next != agenda->end && agenda->next->time <= meter->due_time) {
            meter->due = agenda;
            meter->due_time = agenda->next->time;
        }
    }
}

static void begin(void *state, const struct track *track, const void *settings)
{
    struct meter *meter = state;
    meter->ledger = *(struct ledger *const *)settings;
    const struct lifetime *life = profile_lifetime(meter->ledger->profile, track->process);
    for (size_t kind = 0; life && kind < SPAN_KINDS; kind++) {
        struct marks *marks = &meter->ledger->spans->of[kind][track->process];
        marks_tidy(marks);
        to_own_clock(marks, meter->ledger->shifts[track->process]);
        const struct mark *list = marks->list.data;
        if (list)
            meter->agendas[kind] = (struct agenda){list, list + marks->list.count};
    }
    find_due(meter);
    meter->clock = life ? life->work_begin : 0;
    meter->round = 1;
    add_slot(meter, NO_INDEX);
    meter->slot = add_slot(meter, NO_INDEX);
}

static void add_row(struct meter *meter, const struct track_row *row)
{
    uint32_t own =
        row->role == ROLE_STARTUP ? SLOT_STARTUP : idmap_get(&meter->slot_of, row->function);
    if (own == NO_INDEX) {
        own = add_slot(meter, row->function);
        idmap_set(&meter->slot_of, row->function, own);
    }
    uint32_t caller = row->parent == NO_INDEX
                          ? SLOT_OUTSIDE
                          : VECTOR_AT(&meter->rows, struct row_slots, row->parent).own;
    *VECTOR_ADD(&meter->rows, struct row_slots) = (struct row_slots){own, caller};
}

static inline void run_until(struct meter *meter, uint64_t time)
{
    if (time <= meter->clock)
        return;
    struct slot *slot = &VECTOR_AT(&meter->slots, struct slot, meter->slot);
    if (recency_link(&meter->recent, meter->slot)->stamp != meter->round) {
        recency_touch(&meter->recent, meter->slot, meter->round);
        open_shares(slot, meter->accounts.count);
    }
    slot->ticks += time - meter->clock;
    meter->clock = time;
}

static uint32_t find_account(struct meter *meter, uint32_t key)
{
    uint32_t index = idmap_get(&meter->account_of, key);
    if (G_UNLIKELY(index == NO_INDEX)) {
        index = (uint32_t)meter->accounts.count;
        idmap_set(&meter->account_of, key, index);
        *VECTOR_ADD(&meter->accounts, struct account) =
            (struct account){.key = key, .round = meter->round};
    }
    return index;
}

static void settle(struct meter *meter, const struct mark *mark)
{
    uint32_t index = find_account(meter, mark->key);
    struct account *account = &VECTOR_AT(&meter->accounts, struct account, index);
    for (uint32_t item = recency_newest(&meter->recent); item != NO_INDEX;) {
        const struct recency_link *link = recency_link(&meter->recent, item);
        if (link->stamp <= account->round)
            break;
        const struct slot *slot = &VECTOR_AT(&meter->slots, struct slot, item);
        struct share *share = &VECTOR_AT(&slot->shares, struct share, index);
        share->sum += (int128)account->weight * (slot->ticks - share->settled);
        share->settled = slot->ticks;
        item = link->older;
    }
    account->weight += mark->step;
    account->round = meter->round++;
}

/* Settles the marks up to TIME, or with ALL the later ones too, as if they were at TIME.  */
static void pass_marks(struct meter *meter, uint64_t time, bool all)
{
    for (; meter->due && (all || meter->due_time <= time); find_due(meter)) {
        run_until(meter, MIN(meter->due_time, time));
        settle(meter, meter->due->next++);
    }
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct meter *meter = state;
    if (!meter->due)
        return;
    for (size_t row = meter->rows.count; row < track->row_count; row++)
        add_row(meter, &track->rows[row]);
    const struct row_slots *rows = meter->rows.data;
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind > EVENT_RESUME)
            continue;
        if (G_UNLIKELY(event->time >= meter->due_time))
            pass_marks(meter, event->time, false);
        run_until(meter, event->time);
        meter->slot = event->kind == EVENT_LEAVE ? rows[event->ref].caller : rows[event->ref].own;
    }
}

static void add_excess(struct keyed_rows *excesses, struct excess more)
{
    struct excess *excess = keyed_rows_get(
        excesses, idmap_pair((uint32_t)more.delay, (uint32_t)more.function), sizeof *excess);
    more.ticks += excess->ticks;
    *excess = more;
}

static void close_slot(struct meter *meter, const struct slot *slot, struct keyed_rows *critical)
{
    for (size_t i = 0; i < slot->shares.count; i++) {
        int128 sum = VECTOR_AT(&slot->shares, struct share, i).sum;
        uint32_t key = VECTOR_AT(&meter->accounts, struct account, i).key;
        if (sum && key == KEY_CRITICAL_PATH)
            *(struct critical_row *)keyed_rows_get(critical, slot->function,
                                                   sizeof(struct critical_row)) =
                (struct critical_row){slot->function, (uint64_t)sum};
        else if (sum)
            add_excess(&meter->ledger->excesses, (struct excess){sum, key, slot->function});
    }
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    struct meter *meter = state;
    struct ledger *ledger = meter->ledger;
    if (meter->due)
        pass_marks(meter, profile_lifetime(ledger->profile, track->process)->last, true);
    for (size_t kind = 0; kind < SPAN_KINDS; kind++)
        marks_clear(&ledger->spans->of[kind][track->process]);

    struct keyed_rows critical = {0};
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = SLOT_OUTSIDE; i < meter->slots.count; i++)
        close_slot(meter, &VECTOR_AT(&meter->slots, struct slot, i), &critical);
    pthread_mutex_unlock(&ledger->lock);
    results[0] = keyed_rows_take(&critical);

    vector_clear(&meter->accounts);
    for (size_t i = 0; i < meter->slots.count; i++)
        vector_clear(&VECTOR_AT(&meter->slots, struct slot, i).shares);
    idmap_clear(&meter->account_of);
    vector_clear(&meter->rows);
    vector_clear(&meter->slots);
    vector_clear(&meter->recent.links);
    idmap_clear(&meter->slot_of);
}

static const struct collector span_collector = {
    .state_size = sizeof(struct meter),
    .row_sizes = {sizeof(struct critical_row)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};

/* Leaves OWN empty.  Only the root gets any.  */
static GArray *gather_excesses(struct ranks *ranks, struct keyed_rows *own)
{
    struct byte_buffer others = {0};
    if (!ranks_is_root(ranks))
        others = byte_buffer_from_array(keyed_rows_take_array(own, sizeof(struct excess)));
    others = ranks_gather(ranks, others);
    for (size_t i = 0; i < others.size / sizeof(struct excess); i++)
        add_excess(own, ((const struct excess *)others.data)[i]);
    g_free(others.data);
    return keyed_rows_take_array(own, sizeof(struct excess));
}

bool spans_measure(struct trace *trace, const struct states *states, const struct spans *spans,
                   struct waiting *waiting, GError **error)
{
    struct ledger ledger = {.profile = states->profile,
                            .shifts = states->shifts,
                            .spans = spans,
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    struct ledger *shared = &ledger;
    struct collection collection = {.collector = &span_collector, .settings = &shared};
    struct scan_options options = *states->options;
    options.calls_only = true;
    struct scan_result result;
    bool done = scan_events(trace, &options, &collection, 1, &result, error);
    scan_result_clear(&result);
    waiting->critical = collection.tables[0];

    g_autoptr(GArray) excesses = gather_excesses(states->options->ranks, &ledger.excesses);
    waiting->causes = causes_share(waiting->delays, excesses);
    return done;
}
