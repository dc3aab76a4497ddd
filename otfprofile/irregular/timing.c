#include "otfprofile/irregular/timing.h"

#include "otfprofile/irregular/longest.h"
#include "otfprofile/irregular/patterns.h"
#include "otfprofile/irregular/verdict.h"
#include "util/idmap.h"

struct call_kind {
    struct distribution durations;
    struct longest longest;
    uint64_t long_ticks;
    uint32_t row, flags;
};

/* A row is on the stack at most once, so it can hold its open call.  */
struct open_call {
    uint64_t mark; /* the enter, less the exclusive time of all calls that had ended */
    struct call_kind *kind;
    uint64_t enter;
    struct call_kind *timed; /* its kind; NULL if the call is not to be timed */
};

struct timing {
    bool by_path;
    uint64_t least_excess, long_call;
    uint64_t ended; /* the exclusive time of all calls that have ended */
    GArray *rows;   /* struct open_call */
    GPtrArray *kinds;
    struct idmap by_function;
};

int calls_compare_times(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    if (a->enter != b->enter)
        return COMPARE(a->enter, b->enter);
    if (a->process != b->process || a->row != b->row)
        return COMPARE(idmap_pair(a->process, a->row), idmap_pair(b->process, b->row));
    return COMPARE(a->number, b->number);
}

int calls_compare_losses(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    if (a->waits != b->waits)
        return COMPARE(a->waits, b->waits);
    return call_loss(a) != call_loss(b) ? COMPARE(call_loss(b), call_loss(a))
                                        : calls_compare_times(a, b);
}

static void begin(void *state, const struct track *track, const void *settings)
{
    *(struct timing *)state = (struct timing){
        .by_path = ((const struct timing_settings *)settings)->by_path,
        .least_excess = verdict_least_excess(track->definitions->ticks_per_second),
        .long_call = track->definitions->ticks_per_second / TIMING_LONG_CALLS_PER_SECOND,
        .rows = g_array_new(FALSE, FALSE, sizeof(struct open_call)),
        .kinds = g_ptr_array_new_with_free_func(g_free),
    };
}

static struct call_kind *kind_of_row(struct timing *timing, const struct track *track, uint32_t row)
{
    enum role role = track->rows[row].role;
    /* A host that blocks on a device takes as long as the kernels, which are timed themselves.  */
    if (role == ROLE_STARTUP || role == ROLE_TRACER || role == ROLE_DEVICE_WAIT ||
        role == ROLE_IDLE)
        return NULL;
    uint32_t flags = role == ROLE_WORK ? 0 : CALLS_WAIT;
    if (!timing->by_path) {
        uint64_t key = idmap_pair(flags, track->rows[row].function);
        uint32_t known = idmap_get(&timing->by_function, key);
        if (known != NO_INDEX)
            return timing->kinds->pdata[known];
        idmap_set(&timing->by_function, key, timing->kinds->len);
    }
    struct call_kind *kind = g_new(struct call_kind, 1);
    *kind =
        (struct call_kind){.longest.shortest = timing->least_excess, .row = row, .flags = flags};
    g_ptr_array_add(timing->kinds, kind);
    return kind;
}

static void keep_call(const struct open_call *call, const struct event *leave, uint64_t exclusive)
{
    longest_add(&call->kind->longest, &(struct call){.enter = call->enter,
                                                     .leave = leave->time,
                                                     .exclusive = exclusive,
                                                     .number = call->kind->durations.count,
                                                     .row = leave->ref});
}

static void time_calls(struct timing *timing, const struct slice *slice)
{
    struct open_call *rows = (struct open_call *)timing->rows->data;
    uint64_t ended = timing->ended;
    for (const struct event *event = slice->events, *end = event + slice->event_count; event < end;
         event++) {
        if (event->kind == EVENT_LEAVE) {
            const struct open_call *call = &rows[event->ref];
            uint64_t exclusive = event->time - call->mark - ended;
            ended = event->time - call->mark;
            struct call_kind *kind = call->timed;
            if (G_UNLIKELY(!kind))
                continue;
            distribution_add(&kind->durations, exclusive);
            if (G_UNLIKELY(event->time - call->enter > timing->long_call))
                kind->long_ticks += event->time - call->enter;
            if (G_UNLIKELY(exclusive > kind->longest.shortest))
                keep_call(call, event, exclusive);
        } else if (G_LIKELY(event->kind <= EVENT_RESUME)) {
            struct open_call *call = &rows[event->ref];
            call->enter = event->time;
            call->mark = event->time - ended;
            call->timed = event->kind == EVENT_ENTER ? call->kind : NULL;
        }
    }
    timing->ended = ended;
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct timing *timing = state;
    while (timing->rows->len < track->row_count) {
        struct open_call call = {.kind = kind_of_row(timing, track, timing->rows->len)};
        g_array_append_val(timing->rows, call);
    }
    time_calls(timing, slice);
    for (size_t i = 0; i < slice->operation_count; i++) {
        const struct operation *operation = &slice->operations[slice->first_operation + i];
        uint32_t row = operation_moves_data(operation) ? operation->row : NO_INDEX;
        struct call_kind *kind =
            row == NO_INDEX ? NULL : g_array_index(timing->rows, struct open_call, row).kind;
        if (kind)
            kind->flags |= CALLS_OPERATE;
    }
}

/* What a process yields.  */
struct outcome {
    uint32_t process;
    GArray *kinds, *bytes, *irregular;
    GArray *tallies; /* of the kind at hand */
};

/* Counts the calls beyond the fence.  The longest KNOWN of them have been added up exactly.  */
static void count_irregular(struct kind_row *row, const GArray *tallies,
                            const struct verdict *verdict, uint64_t known)
{
    for (guint i = tallies->len; i-- > 0;) {
        const struct tally *tally = &g_array_index(tallies, struct tally, i);
        if (tally->value <= verdict->fence)
            break;
        uint64_t added = MIN(known, tally->count);
        row->irregular += tally->count;
        row->lost += (tally->count - added) * (tally->value - verdict->usual);
        known -= added;
    }
}

static void reap_irregular(struct outcome *outcome, const GArray *longest,
                           const struct verdict *verdict, struct kind_row *row)
{
    guint first = outcome->irregular->len;
    for (guint i = 0; i < longest->len; i++) {
        struct call call = g_array_index(longest, struct call, i);
        if (call.exclusive <= verdict->fence)
            continue;
        call.usual = verdict->usual;
        call.process = outcome->process;
        call.waits = !!(row->flags & CALLS_WAIT);
        call.kind = outcome->kinds->len;
        row->lost += call_loss(&call);
        row->worst_loss = MAX(row->worst_loss, call_loss(&call));
        g_array_append_val(outcome->irregular, call);
    }
    size_t known = outcome->irregular->len - first;
    count_irregular(row, outcome->tallies, verdict, known);
    struct call *calls = &g_array_index(outcome->irregular, struct call, first);
    qsort(calls, known, sizeof *calls, calls_compare_times);
    row->period = pattern_period(calls, known, known == row->irregular);
}

static void reap_kind(struct outcome *outcome, struct call_kind *kind, uint64_t least_excess)
{
    struct distribution *durations = &kind->durations;
    distribution_list(durations, outcome->tallies);
    distribution_pack(durations, outcome->tallies, outcome->bytes);
    struct verdict verdict = verdict_on(durations, outcome->tallies, least_excess);
    struct kind_row row = {kind->row,        kind->flags,
                           durations->count, (uint64_t)durations->sum,
                           kind->long_ticks, .spread = verdict.spread};
    if (verdict.fence == UINT64_MAX && durations->maximum > least_excess)
        row.flags |= CALLS_UNJUDGED;
    if (durations->maximum > verdict.fence)
        reap_irregular(outcome, kind->longest.calls, &verdict, &row);
    g_array_append_val(outcome->kinds, row);
}

static void keep_worst(GArray *irregular)
{
    g_array_sort(irregular, calls_compare_losses);
    guint seen[2] = {0}, kept = 0;
    struct call *calls = (struct call *)irregular->data;
    for (guint i = 0; i < irregular->len; i++)
        if (seen[calls[i].waits]++ < TIMING_WORST_CALLS)
            calls[kept++] = calls[i];
    g_array_set_size(irregular, kept);
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    struct timing *timing = state;
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(struct tally));
    struct outcome outcome = {track->process, g_array_new(FALSE, FALSE, sizeof(struct kind_row)),
                              g_array_new(FALSE, FALSE, 1),
                              g_array_new(FALSE, FALSE, sizeof(struct call)), tallies};
    for (guint i = 0; i < timing->kinds->len; i++) {
        struct call_kind *kind = timing->kinds->pdata[i];
        if (kind->durations.count)
            reap_kind(&outcome, kind, timing->least_excess);
        distribution_clear(&kind->durations);
        g_clear_pointer(&kind->longest.calls, g_array_unref);
    }
    keep_worst(outcome.irregular);
    results[TABLE_KINDS] = rows_take(outcome.kinds);
    results[TABLE_DISTRIBUTIONS] = rows_take(outcome.bytes);
    results[TABLE_IRREGULAR] = rows_take(outcome.irregular);
    g_ptr_array_unref(timing->kinds);
    g_array_unref(timing->rows);
    idmap_clear(&timing->by_function);
}

const struct collector timing_collector = {
    .state_size = sizeof(struct timing),
    .row_sizes = {[TABLE_KINDS] = sizeof(struct kind_row),
                  [TABLE_DISTRIBUTIONS] = 1,
                  [TABLE_IRREGULAR] = sizeof(struct call)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};
