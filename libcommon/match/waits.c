/* Turns the answered arrivals of each process into its dependencies and its waits.  */
#include "match/waits.h"

#include "match/sort.h"
#include "match/sources/messages.h"
#include "metric/forks.h"
#include "metric/keyed.h"
#include "metric/sharing.h"
#include "util/workers.h"

/* The longest wait of a call.  */
struct choice {
    uint64_t end; /* 0 if it has none */
    uint32_t cause;
    uint8_t pattern;
    bool is_searched, is_skipped;
};

/* One process, while it is worked on.  */
struct subject {
    const struct wait_search *search;
    struct match *match;
    uint32_t process;
    struct recording *recording;
    struct tick_range range;
    uint64_t work_begin;         /* of its rank */
    struct choice *choices;      /* by call */
    const struct call_row *rows; /* of the whole run */
    uint32_t *inner_rows;        /* by those: the rows of the interval; NULL without one */
    struct vector meetings;
};

/* Anything goes before a late receiver; then the longer wait; then the lower process.  */
static bool outweighs(const struct arrival *arrival, uint64_t end, const struct choice *choice)
{
    if (!choice->end)
        return true;
    if ((arrival->pattern == WAIT_LATE_RECEIVER) != (choice->pattern == WAIT_LATE_RECEIVER))
        return choice->pattern == WAIT_LATE_RECEIVER;
    return end != choice->end ? end > choice->end : arrival->cause < choice->cause;
}

static bool is_dependency(const struct arrival *arrival, const struct call *call, uint32_t process)
{
    return arrival->flags & ARRIVAL_WAITS && arrival->cause != NO_INDEX &&
           (arrival->cause != process || arrival->flags & ARRIVAL_ON_GROUP) &&
           !(arrival->flags & ARRIVAL_OPTIONAL && arrival->time >= call->end) &&
           !(arrival->flags & ARRIVAL_IF_LATE && arrival->time <= call->begin);
}

/* Threads have nothing to do before their rank begins to work, and that is no idling.  */
static void skip_startup(const struct subject *subject, struct call *call)
{
    call->begin = MAX(call->begin, MIN(subject->work_begin, call->end));
}

static void resolve_arrival(const struct subject *subject, const struct arrival *arrival,
                            struct vector *dependencies)
{
    struct call *call = &VECTOR_AT(&subject->recording->calls, struct call, arrival->call);
    struct choice *choice = &subject->choices[arrival->call];
    choice->is_searched = true;
    if (!(arrival->flags & ARRIVAL_MATCHED)) {
        choice->is_skipped |= arrival->flags & ARRIVAL_WAITS && arrival->pattern != WAIT_IDLE;
        return;
    }
    choice->is_skipped |= (arrival->flags & ARRIVAL_PARTIAL) != 0;
    if (arrival->pattern == WAIT_IDLE)
        skip_startup(subject, call);
    if (!is_dependency(arrival, call, subject->process))
        return;
    /* Threads share a clock.  A stretch that ends early was cut short by a call within it.  */
    bool holds_back = !call->is_retirement &&
                      (wait_pattern_is_mpi(arrival->pattern) || arrival->time <= call->end);
    if (dependencies && holds_back)
        *VECTOR_ADD(dependencies, struct dependency) =
            (struct dependency){call->begin,
                                call->end,
                                arrival->time,
                                call->row,
                                arrival->cause,
                                arrival->pattern,
                                arrival->flags & ARRIVAL_ON_GROUP};
    uint64_t end = MIN(arrival->time, call->end);
    if (end > call->begin && arrival->cause != subject->process &&
        outweighs(arrival, end, choice)) {
        choice->end = end;
        choice->cause = arrival->cause;
        choice->pattern = arrival->pattern;
    }
}

static inline bool dependency_precedes(const void *a, const void *b)
{
    const struct dependency *first = a, *second = b;
    return first->begin != second->begin
               ? first->begin < second->begin
               : dependency_is_unsearched(first) < dependency_is_unsearched(second);
}

static inline bool is_unsearched(const struct call *call, const struct choice *choice)
{
    return !(choice->is_searched || call->is_searched) || choice->is_skipped || call->is_skipped;
}

/* File I/O is left out, since it is no transfer, and a change may make it faster.  */
static void add_unsearched_dependencies(const struct subject *subject, struct vector *dependencies)
{
    for (size_t i = 0; i < subject->recording->calls.count; i++) {
        const struct call *call = &VECTOR_AT(&subject->recording->calls, struct call, i);
        uint64_t begin = MAX(call->begin, subject->choices[i].end);
        if (!is_unsearched(call, &subject->choices[i]) || begin >= call->end ||
            call->row == NO_INDEX)
            continue;
        const struct function *function =
            &subject->match->definitions->functions[subject->rows[call->row].function];
        if (function->role == ROLE_MPI && !function_is_mpi_io(function))
            *VECTOR_ADD(dependencies, struct dependency) = (struct dependency){
                begin, call->end, call->end, call->row, NO_INDEX, WAIT_IDLE, false};
    }
}

static void resolve_arrivals(struct subject *subject)
{
    const struct wait_search *search = subject->search;
    struct vector *dependencies = search->waiting && search->waiting->dependencies.of
                                      ? &search->waiting->dependencies.of[subject->process]
                                      : NULL;
    if (dependencies)
        vector_reserve(dependencies, subject->recording->calls.count, sizeof(struct dependency));
    VECTOR_FOR_EACH (struct queue, queue, &subject->recording->queues) {
        uint32_t with = queue->channel.communicator;
        if (with == NO_INDEX && !sources[queue->channel.source]->spans_ranks)
            with = MEETING_OF_THREADS;
        for (uint32_t i = 0; i < queue->count; i++) {
            const struct arrival *arrival = &queue->arrivals[i];
            if (arrival->flags & ARRIVAL_MET && search->waiting)
                *VECTOR_ADD(&subject->meetings, struct meeting) =
                    (struct meeting){arrival->stamp, with};
            if (arrival->call != NO_INDEX)
                resolve_arrival(subject, arrival, dependencies);
        }
        messages_add_durations(search->profile, subject->recording, queue);
    }
    if (!dependencies)
        return;
    add_unsearched_dependencies(subject, dependencies);
    vector_sort(dependencies, sizeof(struct dependency), dependency_precedes);
}

/* The rows of an interval are those of the whole run that reach into it, in another order. ANCHORS,
   if not NULL, has those of RANK: by rank and the anchor in the whole run, that in the interval. */
static uint32_t *find_inner_rows(struct rows whole, struct rows inner, const struct idmap *anchors,
                                 uint32_t rank)
{
    struct idmap children = {0}, forked = {0};
    for (uint32_t i = 0; i < inner.count; i++) {
        const struct call_row *row = (const struct call_row *)inner.data + i;
        idmap_set(&children, idmap_pair(row->parent, row->function), i);
        if (row->anchor)
            idmap_set(&forked, idmap_pair(row->anchor, row->function), i);
    }
    uint32_t *found = g_new(uint32_t, whole.count + 1);
    for (size_t i = 0; i < whole.count; i++) {
        const struct call_row *row = (const struct call_row *)whole.data + i;
        uint32_t parent = row->parent == NO_INDEX ? NO_INDEX : found[row->parent];
        found[i] = row->parent != NO_INDEX && parent == NO_INDEX
                       ? NO_INDEX
                       : idmap_get(&children, idmap_pair(parent, row->function));
        if (anchors && row->anchor) {
            uint32_t anchor = idmap_get(anchors, idmap_pair(rank, row->anchor));
            uint32_t own = idmap_get(&forked, idmap_pair(anchor, row->function));
            found[i] = own == NO_INDEX ? found[i] : own;
        }
    }
    idmap_clear(&children);
    idmap_clear(&forked);
    return found;
}

/* A worker has a row for each call path that forks it, and its rank may be read by another.  */
static struct idmap find_inner_anchors(const struct wait_search *search)
{
    struct anchor_pair {
        uint32_t rank, whole, inner;
    };
    const struct match *match = search->match;
    const struct definitions *definitions = match->definitions;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(struct anchor_pair));
    for (uint32_t rank = 0; rank < definitions->process_count; rank++) {
        if (!match->recordings[rank] || definitions->processes[rank].kind != PROCESS_RANK)
            continue;
        g_autofree uint32_t *inner = find_inner_rows(match->whole.calls.of[rank],
                                                     search->profile->calls.of[rank], NULL, rank);
        FOR_EACH_ROW (struct call_row, row, &match->whole.calls, rank)
            if (row->parent != NO_INDEX &&
                definitions->functions[row->function].construct == CONSTRUCT_PARALLEL)
                g_array_append_vals(
                    pairs, &(struct anchor_pair){rank, row->parent + 1, inner[row->parent] + 1}, 1);
    }
    share_array(match->scan->ranks, pairs);
    struct idmap anchors = {0};
    for (guint i = 0; i < pairs->len; i++) {
        const struct anchor_pair *pair = &g_array_index(pairs, struct anchor_pair, i);
        idmap_set(&anchors, idmap_pair(pair->rank, pair->whole), pair->inner);
    }
    return anchors;
}

static uint32_t inner_row(const struct subject *subject, uint32_t row)
{
    return subject->inner_rows && row != NO_INDEX ? subject->inner_rows[row] : row;
}

static void add_unsearched(struct keyed_rows *rows, uint32_t row, uint64_t count, uint64_t ticks)
{
    struct unsearched_row *sum = keyed_rows_get(rows, row, sizeof *sum);
    *sum = (struct unsearched_row){row, sum->count + count, sum->ticks + ticks};
}

static struct rows total_unsearched(const struct subject *subject)
{
    const struct profile *profile = subject->search->profile;
    struct keyed_rows sums = {0};
    for (size_t i = 0; i < subject->recording->calls.count; i++) {
        const struct call *call = &VECTOR_AT(&subject->recording->calls, struct call, i);
        const struct choice *choice = &subject->choices[i];
        if (!is_unsearched(call, choice))
            continue;
        uint64_t begin = MAX(MAX(call->begin, choice->end), subject->range.from);
        uint64_t end = MIN(call->end, subject->range.to);
        if (begin < end && inner_row(subject, call->row) != NO_INDEX)
            add_unsearched(&sums, inner_row(subject, call->row), 1, end - begin);
    }
    const struct call_row *rows = profile->calls.of[subject->process].data;
    FOR_EACH_ROW (struct call_row, row, &profile->calls, subject->process)
        if (profile->paths[row->path].role == ROLE_POLLING && row->inclusive &&
            (row->parent == NO_INDEX ||
             profile->paths[rows[row->parent].path].role != ROLE_POLLING))
            add_unsearched(&sums, (uint32_t)(row - rows), row->calls, row->inclusive);
    return keyed_rows_take(&sums);
}

/* A call with a wait.  */
struct candidate {
    uint64_t begin;
    uint32_t call;
};

static inline bool candidate_precedes(const void *a, const void *b)
{
    return ((const struct candidate *)a)->begin < ((const struct candidate *)b)->begin;
}

static void list_candidates(const struct subject *subject, struct vector *candidates)
{
    const struct vector *calls = &subject->recording->calls;
    candidates->count = 0;
    struct candidate *list = vector_extend(candidates, calls->count, sizeof *list);
    size_t count = 0;
    for (uint32_t i = 0; i < calls->count; i++) {
        list[count] = (struct candidate){VECTOR_AT(calls, struct call, i).begin, i};
        count += subject->choices[i].end != 0;
    }
    candidates->count = count;
    vector_sort(candidates, sizeof *list, candidate_precedes);
}

static void observe(const struct subject *subject, struct wait_state wait)
{
    const struct match_observer *observer = &subject->match->options->observer;
    pthread_mutex_lock(&subject->match->lock);
    observer->wait(observer->data, &wait);
    pthread_mutex_unlock(&subject->match->lock);
}

/* The sums of one process's waits.  */
struct totals {
    struct keyed_rows rows, awaited, idling;
    uint64_t ticks, doubtful;
};

static inline void count_wait(const struct subject *subject, struct totals *totals,
                              const struct wait *wait, uint32_t row, enum wait_pattern pattern)
{
    const uint64_t *violations = subject->match->violations;
    uint64_t ticks = wait->end - wait->begin;
    totals->ticks += ticks;
    if (pattern != WAIT_IDLE) {
        struct wait_row *sum = keyed_rows_get(&totals->rows, idmap_pair(row, pattern), sizeof *sum);
        *sum = (struct wait_row){row, pattern, sum->count + 1, sum->ticks + ticks};
        totals->doubtful += MIN(ticks, MAX(violations[subject->process], violations[wait->cause]));
    }
    struct awaited_row *sum =
        keyed_rows_get(pattern == WAIT_IDLE ? &totals->idling : &totals->awaited,
                       idmap_pair(wait->cause, wait->site), sizeof *sum);
    *sum = (struct awaited_row){wait->cause, wait->site, sum->ticks + ticks};
}

/* Keeps what is in the interval.  Where calls nest, no moment counts twice.  */
static void list_waits(const struct subject *subject, const struct vector *candidates,
                       struct vector *waits, struct totals *totals)
{
    vector_reserve(waits, candidates->count, sizeof(struct wait));
    uint64_t reached = 0;
    VECTOR_FOR_EACH (const struct candidate, candidate, candidates) {
        const struct call *call =
            &VECTOR_AT(&subject->recording->calls, struct call, candidate->call);
        const struct choice *choice = &subject->choices[candidate->call];
        uint64_t whole_begin = MAX(call->begin, reached);
        reached = MAX(reached, choice->end);
        uint64_t begin = MAX(whole_begin, subject->range.from);
        uint64_t end = MIN(choice->end, subject->range.to);
        uint32_t row = inner_row(subject, call->row),
                 site = call->is_absence ? SITE_ABSENT : SITE_IDLE_THREAD;
        if (begin >= end || (choice->pattern != WAIT_IDLE && row == NO_INDEX))
            continue;
        if (choice->pattern != WAIT_IDLE) {
            site = site_of(subject->rows[call->row].function, choice->pattern);
            if (subject->match->options->observer.wait)
                observe(subject, (struct wait_state){subject->process, choice->cause,
                                                     choice->pattern, whole_begin, choice->end});
        }
        struct wait *wait = &VECTOR_AT(waits, struct wait, waits->count++);
        *wait = (struct wait){.begin = begin,
                              .end = end,
                              .met = begin,
                              .cause = choice->cause,
                              .site = site,
                              .earlier_ticks = totals->ticks};
        count_wait(subject, totals, wait, row, choice->pattern);
    }
}

static void keep_totals(const struct subject *subject, struct totals *totals)
{
    const struct wait_search *search = subject->search;
    struct rows awaited = keyed_rows_take(&totals->awaited),
                idling = keyed_rows_take(&totals->idling);
    search->profile->waits.of[subject->process] = keyed_rows_take(&totals->rows);
    __atomic_fetch_add(&subject->match->counts[COUNT_DOUBTFUL_TICKS], totals->doubtful,
                       __ATOMIC_RELAXED);
    if (search->waiting) {
        search->waiting->awaited.of[subject->process] = awaited;
        search->idling.of[subject->process] = idling;
    } else {
        g_free(awaited.data);
        g_free(idling.data);
    }
}

struct resolving {
    const struct wait_search *search;
    struct vector *choices, *candidates; /* by worker */
    struct idmap anchors;
};

static bool resolve_process(void *data, size_t job, unsigned worker, G_GNUC_UNUSED GError **error)
{
    const struct resolving *resolving = data;
    const struct wait_search *search = resolving->search;
    struct vector *choices = &resolving->choices[worker],
                  *candidates = &resolving->candidates[worker];
    struct match *match = search->match;
    uint32_t process = (uint32_t)job, rank = definitions_rank_of(match->definitions, process);
    struct subject subject = {.search = search,
                              .match = match,
                              .process = process,
                              .recording = match->recordings[process],
                              .range = match_range(match, process),
                              .work_begin =
                                  clocks_correct(&match->clocks, rank, match->work_begins[rank]),
                              .rows = search->profile->calls.of[process].data,
                              .meetings = {.store = match->store}};
    if (!subject.recording || store_has_failed(match->store))
        return true;
    if (match->has_interval) {
        subject.rows = match->whole.calls.of[process].data;
        subject.inner_rows =
            find_inner_rows(match->whole.calls.of[process], search->profile->calls.of[process],
                            &resolving->anchors, rank);
    }
    size_t calls = subject.recording->calls.count;
    choices->count = 0;
    subject.choices = vector_extend(choices, calls, sizeof(struct choice));
    memset(subject.choices, 0, calls * sizeof(struct choice));

    resolve_arrivals(&subject);
    vector_clear(&subject.recording->arrivals);
    search->profile->unsearched.of[process] = total_unsearched(&subject);
    struct vector *waits = &search->waits[process];
    struct totals totals = {0};
    list_candidates(&subject, candidates);
    list_waits(&subject, candidates, waits, &totals);
    recording_clear(subject.recording);
    keep_totals(&subject, &totals);
    if (search->waiting)
        meetings_recall(match, process, &subject.meetings, waits);
    else
        vector_clear(waits);
    vector_clear(&subject.meetings);
    g_free(subject.inner_rows);
    return true;
}

void waits_find(struct wait_search *search)
{
    const struct match *match = search->match;
    unsigned workers = MAX(match->scan->jobs, 1);
    struct resolving resolving = {
        search, vectors_new(match->store, workers), vectors_new(match->store, workers), {0}};
    if (match->has_interval && forks_are_possible(match->definitions))
        resolving.anchors = find_inner_anchors(search);
    workers_run(workers, match->definitions->process_count, resolve_process, &resolving, NULL);
    vectors_free(resolving.choices, workers);
    vectors_free(resolving.candidates, workers);
    idmap_clear(&resolving.anchors);
}
