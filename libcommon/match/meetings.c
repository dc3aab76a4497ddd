/* Finds when a waiting process and its cause were last at the same point together.  */
#include "match/recency.h"
#include "match/sort.h"
#include "match/transfer.h"
#include "match/waits.h"
#include "metric/keyed.h"
#include "util/workers.h"

/* A lock's holder, a joined thread or a device is not at the same work as the one that waits, so
   there is nothing to compare.  */
static bool compares(enum wait_pattern pattern)
{
    return pattern != WAIT_WINDOW_LOCK && pattern <= WAIT_THREAD_BARRIER;
}

/* Where many wait for one at once, that one is not told of each: it would hold them all.  */
static bool is_told(enum wait_pattern pattern)
{
    return pattern <= WAIT_LATE_RECEIVER || pattern == WAIT_EARLY_REDUCE ||
           pattern == WAIT_LATE_POST || pattern == WAIT_LATE_COMPLETE || pattern == WAIT_IDLE;
}

static inline bool meeting_precedes(const void *a, const void *b)
{
    return ((const struct meeting *)a)->time < ((const struct meeting *)b)->time;
}

/* The communicators that a process has met, from the latest.  */
struct past {
    struct recency recent; /* stamped with the time */
    struct idmap items;    /* by communicator */
    struct vector communicators;
};

static void remember(struct past *past, const struct meeting *meeting)
{
    uint32_t item = recency_newest(&past->recent);
    if (item == NO_INDEX || VECTOR_AT(&past->communicators, uint32_t, item) != meeting->with)
        item = idmap_get(&past->items, meeting->with);
    if (item != NO_INDEX) {
        recency_touch(&past->recent, item, meeting->time);
    } else {
        idmap_set(&past->items, meeting->with, recency_add(&past->recent, meeting->time));
        *VECTOR_ADD(&past->communicators, uint32_t) = meeting->with;
    }
}

/* One that the process waits for.  */
struct partner {
    uint64_t latest; /* the end of the last such wait; 0 at first */
    bool shares_rank;
};

/* No more communicators than this are searched for one wait, which keeps the time linear.  An
   earlier meeting serves as well, only with more noise.  */
enum {
    MOST_RECALLED = 64
};

static uint64_t last_meeting(const struct match *match, const struct past *past, uint32_t cause,
                             const struct partner *partner)
{
    uint32_t item = recency_newest(&past->recent);
    for (unsigned step = 0; item != NO_INDEX && step < MOST_RECALLED; step++) {
        const struct recency_link *link = recency_link(&past->recent, item);
        uint32_t with = VECTOR_AT(&past->communicators, uint32_t, item);
        if (link->stamp <= partner->latest)
            break;
        if (with == MEETING_OF_THREADS ? partner->shares_rank
                                       : members_include(&match->traits.members, with, cause))
            return link->stamp;
        item = link->older;
    }
    return partner->latest;
}

void meetings_recall(const struct match *match, uint32_t process, struct vector *meetings,
                     struct vector *waits)
{
    vector_sort(meetings, sizeof(struct meeting), meeting_precedes);
    struct past past = {0};
    struct keyed_rows partners = {0};
    size_t seen = 0;
    VECTOR_FOR_EACH (struct wait, wait, waits) {
        enum wait_pattern pattern = pattern_of_wait(wait);
        if (!compares(pattern) && pattern != WAIT_IDLE)
            continue;
        for (; seen < meetings->count &&
               VECTOR_AT(meetings, struct meeting, seen).time <= wait->begin;
             seen++)
            remember(&past, &VECTOR_AT(meetings, struct meeting, seen));
        struct partner *partner = keyed_rows_get(&partners, wait->cause, sizeof *partner);
        if (!partner->latest)
            partner->shares_rank = definitions_rank_of(match->definitions, process) ==
                                   definitions_rank_of(match->definitions, wait->cause);
        if (compares(pattern))
            wait->met = last_meeting(match, &past, wait->cause, partner);
        partner->latest = wait->end;
    }
    g_free(keyed_rows_take(&partners).data);
    vector_clear(&past.recent.links);
    idmap_clear(&past.items);
    vector_clear(&past.communicators);
}

struct exchange {
    const struct wait_search *search;
    struct vector *notices; /* struct meeting, by process: when another stopped waiting for it */
};

static bool take_notices(void *data, size_t process, G_GNUC_UNUSED unsigned worker,
                         G_GNUC_UNUSED GError **error)
{
    const struct exchange *exchange = data;
    struct vector *notices = &exchange->notices[process];
    if (!notices->count)
        return true;
    vector_sort(notices, sizeof(struct meeting), meeting_precedes);
    const struct meeting *list = notices->data;
    struct idmap latest = {0}; /* by process: the index of its notice */
    uint32_t seen = 0;
    VECTOR_FOR_EACH (struct wait, wait, &exchange->search->waits[process]) {
        for (; seen < notices->count && list[seen].time <= wait->begin; seen++)
            idmap_set(&latest, list[seen].with, seen);
        uint32_t index = idmap_get(&latest, wait->cause);
        if (index < seen)
            wait->met = MAX(wait->met, list[index].time);
    }
    idmap_clear(&latest);
    vector_clear(notices);
    return true;
}

void meetings_exchange(const struct wait_search *search)
{
    const struct match *match = search->match;
    uint32_t processes = match->definitions->process_count;
    struct exchange exchange = {search, vectors_new(match->store, processes)};
    for (uint32_t process = 0; process < processes; process++)
        VECTOR_FOR_EACH (struct wait, wait, &search->waits[process])
            if (is_told(pattern_of_wait(wait)))
                *VECTOR_ADD(&exchange.notices[wait->cause], struct meeting) =
                    (struct meeting){wait->end, process};
    transfer_vectors(match->scan->ranks, exchange.notices, processes, sizeof(struct meeting),
                     match->readers);
    workers_run(match->scan->jobs, processes, take_notices, &exchange, NULL);
    vectors_free(exchange.notices, processes);
}
