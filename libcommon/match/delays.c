/* Groups the waits by the process that came late, and finds when the two had last met.  */
#include <pthread.h>

#include "match/recency.h"
#include "match/spans.h"
#include "metric/keyed.h"
#include "metric/sharing.h"
#include "util/workers.h"

static uint64_t delay_key(const struct states *states, uint32_t process, const struct wait *wait)
{
    const struct call_row *calls = states->profile->calls.of[process].data;
    return idmap_pair(wait->cause, site_of(calls[wait->row].function, wait->pattern));
}

static void add_delay(struct keyed_rows *delays, uint64_t key, uint128 ticks)
{
    struct delay *delay = keyed_rows_get(delays, key, sizeof *delay);
    delay->process = (uint32_t)(key >> 32);
    delay->site = (uint32_t)key;
    delay->ticks += ticks;
}

static struct rows total_awaited(const struct states *states, uint32_t process)
{
    struct idmap indexes = {0};
    struct vector rows = {0};
    FOR_EACH_ROW (struct wait, wait, &states->waits, process) {
        uint64_t key = delay_key(states, process, wait);
        uint32_t index = idmap_get(&indexes, key);
        if (index >= rows.count) {
            index = (uint32_t)rows.count;
            idmap_set(&indexes, key, index);
            *VECTOR_ADD(&rows, struct awaited_row) =
                (struct awaited_row){wait->cause, (uint32_t)key, 0};
        }
        VECTOR_AT(&rows, struct awaited_row, index).ticks += wait->end - wait->begin;
    }
    idmap_clear(&indexes);
    return vector_take(&rows, sizeof(struct awaited_row));
}

GArray *delays_total(const struct states *states, struct process_table *awaited)
{
    struct ranks *ranks = states->options->ranks;
    struct keyed_rows delays = {0};
    process_table_init(awaited, sizeof(struct awaited_row), states->waits.process_count);
    for (uint32_t process = 0; process < states->waits.process_count; process++) {
        awaited->of[process] = total_awaited(states, process);
        FOR_EACH_ROW (struct awaited_row, row, awaited, process)
            add_delay(&delays, idmap_pair(row->process, row->site), row->ticks);
    }
    share_table(ranks, awaited);

    struct byte_buffer all = ranks_gather(
        ranks, byte_buffer_from_array(keyed_rows_take_array(&delays, sizeof(struct delay))));
    for (size_t i = 0; i < all.size / sizeof(struct delay); i++) {
        const struct delay *part = (const struct delay *)all.data + i;
        add_delay(&delays, idmap_pair(part->process, part->site), part->ticks);
    }
    g_free(all.data);
    GArray *total = keyed_rows_take_array(&delays, sizeof(struct delay));
    share_array(ranks, total);
    return total;
}

/* What one process has taken part in, up to some time.  */
struct past {
    const struct rosters *rosters;
    struct marks *gatherings, *notices;
    size_t gatherings_seen, notices_seen;
    struct keyed_rows partners;  /* uint64_t: when one of the two last stopped waiting */
    struct recency recent;       /* of communicators, stamped with their last gathering */
    struct idmap items;          /* by communicator */
    struct vector communicators; /* by item */
};

static uint64_t *partner_time(struct past *past, uint32_t process)
{
    return keyed_rows_get(&past->partners, process, sizeof(uint64_t));
}

static const struct mark *next_until(const struct marks *marks, size_t *seen, uint64_t time)
{
    const struct mark *list = marks->list.data;
    return *seen < marks->list.count && list[*seen].time <= time ? &list[(*seen)++] : NULL;
}

static void recall_until(struct past *past, uint64_t time)
{
    const struct mark *mark = NULL;
    while ((mark = next_until(past->notices, &past->notices_seen, time))) {
        uint64_t *met = partner_time(past, mark->key);
        *met = MAX(*met, mark->time);
    }
    while ((mark = next_until(past->gatherings, &past->gatherings_seen, time))) {
        uint32_t item = idmap_get(&past->items, mark->key);
        if (item != NO_INDEX) {
            recency_touch(&past->recent, item, mark->time);
        } else {
            idmap_set(&past->items, mark->key, recency_add(&past->recent, mark->time));
            *VECTOR_ADD(&past->communicators, uint32_t) = mark->key;
        }
    }
}

/* When the process and the cause of WAIT were last at the same point together; 0 if never.  Takes
   the waits in their order.  */
static uint64_t last_meeting(struct past *past, const struct wait *wait)
{
    recall_until(past, wait->begin);
    uint64_t *latest = partner_time(past, wait->cause), met = *latest;
    *latest = wait->end;
    for (uint32_t item = recency_newest(&past->recent); item != NO_INDEX;) {
        const struct recency_link *link = recency_link(&past->recent, item);
        if (link->stamp <= met)
            break;
        if (rosters_include(past->rosters, VECTOR_AT(&past->communicators, uint32_t, item),
                            wait->cause))
            return link->stamp;
        item = link->older;
    }
    return met;
}

static void past_clear(struct past *past)
{
    vector_clear(&past->gatherings->list);
    vector_clear(&past->notices->list);
    g_free(keyed_rows_take(&past->partners).data);
    vector_clear(&past->recent.links);
    idmap_clear(&past->items);
    vector_clear(&past->communicators);
}

struct marking {
    struct states *states;
    struct idmap indexes;  /* of the delays, by their key */
    struct marks *notices; /* by process: when each other one stopped waiting for it */
    struct marks *early, *late;
    pthread_mutex_t lock; /* for the late spans */
};

/* Waits are marked in batches, so that the lock is seldom taken.  */
enum {
    BATCH_WAITS = 1024
};

static void mark_batch(struct marking *marking, uint32_t process, struct past *past,
                       const struct wait *waits, size_t count)
{
    uint64_t met[BATCH_WAITS];
    uint32_t keys[BATCH_WAITS];
    for (size_t i = 0; i < count; i++) {
        met[i] = last_meeting(past, &waits[i]);
        keys[i] = idmap_get(&marking->indexes, delay_key(marking->states, process, &waits[i]));
        spans_add(&marking->early[process], met[i], waits[i].begin, keys[i], -1);
    }
    pthread_mutex_lock(&marking->lock);
    for (size_t i = 0; i < count; i++) {
        struct marks *late = &marking->late[waits[i].cause];
        spans_add(late, met[i], waits[i].end, keys[i], 1);
        /* All who wait in one collective give the late process the same span.  */
        if (waits[i].pattern > WAIT_LATE_RECEIVER)
            marks_tidy_now_and_then(late);
    }
    pthread_mutex_unlock(&marking->lock);
}

static bool mark_process(void *data, size_t job, G_GNUC_UNUSED unsigned worker,
                         G_GNUC_UNUSED GError **error)
{
    struct marking *marking = data;
    struct rows *waits = &marking->states->waits.of[job];
    struct past past = {.rosters = &marking->states->rosters,
                        .gatherings = &marking->states->gatherings[job],
                        .notices = &marking->notices[job]};
    marks_tidy(past.gatherings);
    marks_tidy(past.notices);
    for (size_t done = 0; done < waits->count; done += BATCH_WAITS)
        mark_batch(marking, (uint32_t)job, &past, (const struct wait *)waits->data + done,
                   MIN(BATCH_WAITS, waits->count - done));
    past_clear(&past);
    rows_clear(waits);
    return true;
}

/* Where many wait for one at once, that one is not told of each: it would hold them all.  */
static struct marks *send_notices(const struct states *states)
{
    uint32_t processes = states->waits.process_count;
    struct marks *notices = g_new0(struct marks, processes);
    for (uint32_t process = 0; process < processes; process++)
        FOR_EACH_ROW (struct wait, wait, &states->waits, process)
            if (wait->pattern <= WAIT_LATE_RECEIVER || wait->pattern == WAIT_EARLY_REDUCE)
                marks_add(&notices[wait->cause], wait->end, process, 1);
    marks_deliver(states->options->ranks, states->profile->readers, notices, processes);
    return notices;
}

void delays_mark(struct states *states, const GArray *delays, const struct spans *spans)
{
    uint32_t processes = states->waits.process_count;
    struct marking marking = {.states = states,
                              .notices = send_notices(states),
                              .early = spans->of[SPANS_EARLY],
                              .late = spans->of[SPANS_LATE],
                              .lock = PTHREAD_MUTEX_INITIALIZER};
    for (guint i = 0; i < delays->len; i++) {
        const struct delay *delay = &g_array_index(delays, struct delay, i);
        idmap_set(&marking.indexes, idmap_pair(delay->process, delay->site), i);
    }
    workers_run(states->options->jobs, processes, mark_process, &marking, NULL);
    marks_free(marking.notices, processes);
    idmap_clear(&marking.indexes);
    marks_deliver(states->options->ranks, states->profile->readers, marking.late, processes);
}
