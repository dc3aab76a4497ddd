/* Each channel is matched by the rank that its hash names.  The arrivals travel in several rounds,
   so that only a small part of them is ever held twice.  */
#include "match/matching.h"

#include "match/clock-evidence.h"
#include "match/recorder.h"
#include "match/sort.h"
#include "match/transfer.h"
#include "util/workers.h"

enum {
    ROUNDS = 8,
    /* A job takes channels until it has so many arrivals.  */
    JOB_ARRIVALS = 1 << 14
};

struct pass {
    struct match *match;
    struct check *check;
    unsigned rank_count, rounds, round;
    struct matching *workers;
    unsigned worker_count;
    struct vector queues;              /* those that this rank matches in this round */
    struct vector jobs;                /* size_t: where each starts among them, and the end */
    struct vector *headers, *arrivals; /* by rank: what goes there, or has come from there */
};

/* Channels are equal if this is.  */
static inline uint128 channel_order(const struct queue *queue, uint32_t *scope)
{
    const struct channel *channel = &queue->channel;
    *scope = sources[channel->source]->spans_ranks ? 0 : queue->endpoint;
    uint32_t kind = (uint32_t)channel->source << 8 | channel->kind;
    return (uint128)idmap_pair(kind, channel->communicator) << 64 | channel->key;
}

static inline int compare_channels(const struct queue *a, const struct queue *b)
{
    uint32_t a_scope = 0, b_scope = 0;
    uint128 a_order = channel_order(a, &a_scope), b_order = channel_order(b, &b_scope);
    return a_order != b_order ? COMPARE(a_order, b_order) : COMPARE(a_scope, b_scope);
}

static inline bool queue_precedes(const void *left, const void *right)
{
    const struct queue *a = left, *b = right;
    int order = compare_channels(a, b);
    if (order || a->channel.side != b->channel.side)
        return order ? order < 0 : a->channel.side < b->channel.side;
    return idmap_pair(a->endpoint, a->process) < idmap_pair(b->endpoint, b->process);
}

/* The rank that matches QUEUE in this round, or NO_RANK.  */
static unsigned owner_of(const struct pass *pass, const struct queue *queue)
{
    if (!queue->count || (pass->check && !sources[queue->channel.source]->spans_ranks))
        return NO_RANK;
    if (pass->rank_count <= 1)
        return 0;
    uint32_t scope = 0;
    uint128 order = channel_order(queue, &scope);
    size_t turn = idmap_hash(idmap_hash((uint64_t)order) + (uint64_t)(order >> 64) + scope);
    return turn / pass->rank_count % pass->rounds == pass->round
               ? (unsigned)(turn % pass->rank_count)
               : NO_RANK;
}

static bool run_job(void *data, size_t job, unsigned worker, G_GNUC_UNUSED GError **error)
{
    const struct pass *pass = data;
    const struct queue *queues = pass->queues.data;
    size_t end = VECTOR_AT(&pass->jobs, size_t, job + 1);
    for (size_t first = VECTOR_AT(&pass->jobs, size_t, job), next = first; first < end;
         first = next) {
        while (next < end && !compare_channels(&queues[first], &queues[next]))
            next++;
        sources[queues[first].channel.source]->match(&pass->workers[worker], queues + first,
                                                     next - first);
    }
    return true;
}

static void match_own(struct pass *pass)
{
    vector_sort(&pass->queues, sizeof(struct queue), queue_precedes);
    const struct queue *queues = pass->queues.data;
    for (size_t i = 0, taken = 0; i < pass->queues.count; taken += queues[i++].count) {
        if (i == 0 || (taken >= JOB_ARRIVALS && compare_channels(&queues[i - 1], &queues[i]))) {
            *VECTOR_ADD(&pass->jobs, size_t) = i;
            taken = 0;
        }
    }
    *VECTOR_ADD(&pass->jobs, size_t) = pass->queues.count;
    workers_run(pass->worker_count, pass->jobs.count - 1, run_job, pass, NULL);
    vector_clear(&pass->jobs);
    vector_clear(&pass->queues);
}

static void send_queue(struct pass *pass, const struct queue *queue, unsigned owner)
{
    if (owner == ranks_self(pass->match->scan->ranks)) {
        *VECTOR_ADD(&pass->queues, struct queue) = *queue;
        return;
    }
    *VECTOR_ADD(&pass->headers[owner], struct queue) = *queue;
    vector_append(&pass->arrivals[owner], queue->arrivals, queue->count, sizeof(struct arrival));
}

/* The answers are in the order in which the queues were sent.  A vector's count serves as the
   place of the next.  */
static void take_answers(struct pass *pass, const struct queue *queue, unsigned owner)
{
    struct vector *answers = &pass->arrivals[owner];
    if (owner == ranks_self(pass->match->scan->ranks))
        return;
    memcpy(queue->arrivals, &VECTOR_AT(answers, struct arrival, answers->count),
           queue->count * sizeof(struct arrival));
    answers->count += queue->count;
}

static void for_each_queue(struct pass *pass,
                           void (*visit)(struct pass *, const struct queue *, unsigned owner))
{
    for (uint32_t process = 0; process < pass->match->definitions->process_count; process++) {
        if (!pass->match->recordings[process])
            continue;
        VECTOR_FOR_EACH (struct queue, queue, &pass->match->recordings[process]->queues) {
            unsigned owner = owner_of(pass, queue);
            if (owner != NO_RANK)
                visit(pass, queue, owner);
        }
    }
}

static void play_round(struct pass *pass)
{
    struct ranks *ranks = pass->match->scan->ranks;
    for_each_queue(pass, send_queue);
    transfer_exchange(ranks, pass->headers, sizeof(struct queue));
    transfer_exchange(ranks, pass->arrivals, sizeof(struct arrival));
    for (unsigned rank = 0; rank < pass->rank_count; rank++) {
        struct arrival *next = pass->arrivals[rank].data;
        VECTOR_FOR_EACH (struct queue, queue, &pass->headers[rank]) {
            queue->arrivals = next;
            next += queue->count;
            *VECTOR_ADD(&pass->queues, struct queue) = *queue;
        }
        vector_clear(&pass->headers[rank]);
    }
    match_own(pass);
    if (!pass->check && ranks) {
        transfer_exchange(ranks, pass->arrivals, sizeof(struct arrival));
        for (unsigned rank = 0; rank < pass->rank_count; rank++)
            pass->arrivals[rank].count = 0;
        for_each_queue(pass, take_answers);
    }
    for (unsigned rank = 0; rank < pass->rank_count; rank++)
        vector_clear(&pass->arrivals[rank]);
}

static void end_worker(struct matching *worker)
{
    struct match *match = worker->match;
    for (size_t i = 0; i < MATCH_COUNTS; i++)
        match->counts[i] += worker->counts[i];
    for (size_t i = 0; worker->check && i < CHECK_COUNTS; i++)
        worker->check->counts[i] = add_saturating(worker->check->counts[i], worker->checked[i]);
    if (worker->evidence)
        clock_evidence_merge(worker->check->evidence, worker->evidence);
    if (!match->group_members.data) {
        match->group_members = worker->group_members;
        return;
    }
    vector_append(&match->group_members, worker->group_members.data, worker->group_members.count,
                  sizeof(struct group_member));
    vector_clear(&worker->group_members);
}

static void run_pass(struct match *match, struct check *check)
{
    unsigned rank_count = ranks_count(match->scan->ranks);
    struct pass pass = {.match = match,
                        .check = check,
                        .rank_count = rank_count,
                        .rounds = rank_count > 1 ? ROUNDS : 1,
                        .worker_count = MAX(match->scan->jobs, 1),
                        .queues = {.store = match->store},
                        .headers = vectors_new(match->store, rank_count),
                        .arrivals = vectors_new(match->store, rank_count)};
    pass.workers = g_new(struct matching, pass.worker_count);
    for (unsigned i = 0; i < pass.worker_count; i++)
        pass.workers[i] = (struct matching){
            .match = match,
            .check = check,
            .evidence = check && check->evidence ? clock_evidence_fork(check->evidence) : NULL,
            .group_members = {.store = match->store}};
    for (; pass.round < pass.rounds; pass.round++)
        play_round(&pass);
    for (unsigned i = 0; i < pass.worker_count; i++)
        end_worker(&pass.workers[i]);
    g_free(pass.workers);
    vectors_free(pass.headers, rank_count);
    vectors_free(pass.arrivals, rank_count);
}

void matching_check(struct match *match, struct check *check)
{
    run_pass(match, check);
    transfer_sums(match->scan->ranks, check->counts, CHECK_COUNTS);
    if (check->violations)
        transfer_maxima(match->scan->ranks, check->violations, match->definitions->process_count);
}

void matching_answer(struct match *match)
{
    run_pass(match, NULL);
}

static void raise_violation(struct matching *matching, uint32_t process, uint64_t early)
{
    uint64_t *most = &matching->check->violations[process];
    uint64_t seen = __atomic_load_n(most, __ATOMIC_RELAXED);
    while (seen < early && !__atomic_compare_exchange_n(most, &seen, early, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED))
        ;
}

void matching_note_order(struct matching *matching, enum check_count kind, struct moment cause,
                         struct moment effect, uint64_t early, bool is_sure)
{
    const struct definitions *definitions = matching->match->definitions;
    if (early && matching->check->violations) {
        raise_violation(matching, cause.process, early);
        raise_violation(matching, effect.process, early);
    }
    matching->checked[kind] += early != 0;
    if (!is_sure || definitions_rank_of(definitions, cause.process) ==
                        definitions_rank_of(definitions, effect.process))
        return;
    matching->checked[CHECK_MENDABLE] += early != 0;
    matching->checked[CHECK_MENDABLE_TICKS] =
        add_saturating(matching->checked[CHECK_MENDABLE_TICKS], early);
    if (matching->evidence)
        clock_evidence_add(matching->evidence, SAMPLE_ORDER, cause, effect);
}

uint64_t matching_line(const struct matching *matching, uint32_t process,
                       const struct arrival *arrival)
{
    if (!matching->match->options->for_records)
        return 0;
    const struct recording *recording = matching->match->recordings[process];
    return VECTOR_AT(&recording->origins, struct origin,
                     arrival - (const struct arrival *)recording->arrivals.data)
        .line;
}

void matching_add_fault(struct matching *matching, struct match_fault fault,
                        const struct arrival *arrival)
{
    if (!matching->check->faults)
        return;
    fault.line = matching_line(matching, fault.process, arrival);
    fault.time = arrival->stamp;
    pthread_mutex_lock(&matching->match->lock);
    g_array_append_val(matching->check->faults, fault);
    pthread_mutex_unlock(&matching->match->lock);
}

void matching_add_member(struct matching *matching, uint32_t last_process, uint64_t last_time,
                         uint32_t process, uint64_t time)
{
    if (matching->match->options->keeps_dependencies)
        *VECTOR_ADD(&matching->group_members, struct group_member) =
            (struct group_member){last_time, time, last_process, process};
}

static inline bool party_precedes(const void *a, const void *b)
{
    return ((const struct party *)a)->arrival->time < ((const struct party *)b)->arrival->time;
}

size_t sequence_open(struct sequence *sequence, const struct matching *matching,
                     const struct queue *queues, size_t count)
{
    *sequence = (struct sequence){.first = {queues->arrivals, queues->process},
                                  .parties = {.store = matching->match->store},
                                  .endpoint = queues->endpoint};
    size_t taken = 0;
    for (; taken < count && queues[taken].endpoint == queues->endpoint &&
           queues[taken].channel.side == queues->channel.side;
         taken++)
        sequence->count += queues[taken].count;
    if (taken == 1 && !queues->is_unordered)
        return taken;
    for (const struct queue *queue = queues; queue < queues + taken; queue++)
        for (uint32_t i = 0; i < queue->count; i++)
            *VECTOR_ADD(&sequence->parties, struct party) =
                (struct party){&queue->arrivals[i], queue->process};
    vector_sort(&sequence->parties, sizeof(struct party), party_precedes);
    return taken;
}
