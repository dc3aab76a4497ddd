/* Each wait depends on those after it, so the root goes backwards through them alone.  It does so
   in rounds, each for one stretch of time.  The other ranks lend it only the waits that a round
   needs, and get them back with their spans and legs.  */
#include "match/transfer.h"
#include "match/waits.h"

enum {
    ROUNDS_PER_RANK = 2,
    MOST_ROUNDS = 32,
    /* The run is cut into so many bins, to give the rounds about as many waits each.  */
    BINS = 1024
};

struct pass {
    struct wait_search *search;
    struct ranks *ranks;
    uint32_t processes;
    size_t *left; /* by process: how many of its waits on this rank are not charged yet */
    /* By process: a copy of the last of those, unless they are on the root anyway.  */
    struct vector *lent;
    struct path_walk path;
    struct propagation *propagation; /* NULL but on the root */
};

static const struct wait *wait_at(const struct pass *pass, uint32_t process, size_t index)
{
    return &VECTOR_AT(&pass->search->waits[process], struct wait, index);
}

/* Fills LIMITS, which descend to 0: a round charges the waits that end after its limit.  */
static void find_limits(const struct pass *pass, uint64_t *limits, unsigned rounds)
{
    uint64_t bounds[2] = {0}; /* of the ends; the lower is inverted, so that both are maxima */
    for (uint32_t process = 0; process < pass->processes; process++) {
        if (!pass->left[process])
            continue;
        bounds[0] = MAX(bounds[0], ~wait_at(pass, process, 0)->end);
        bounds[1] = MAX(bounds[1], wait_at(pass, process, pass->left[process] - 1)->end);
    }
    transfer_maxima(pass->ranks, bounds, G_N_ELEMENTS(bounds));
    uint64_t first = ~bounds[0], width = (bounds[1] - first) / BINS + 1;
    uint64_t counts[BINS] = {0}, all = 0, later = 0;
    for (uint32_t process = 0; process < pass->processes; process++)
        VECTOR_FOR_EACH (const struct wait, wait, &pass->search->waits[process])
            counts[(wait->end - first) / width]++;
    transfer_sums(pass->ranks, counts, BINS);
    for (size_t bin = 0; bin < BINS; bin++)
        all += counts[bin];
    for (size_t bin = BINS - 1, round = 0; bin > 0 && round + 1 < rounds; bin--) {
        later += counts[bin];
        if (counts[bin] && later * rounds >= all * (round + 1))
            limits[round++] = first + bin * width - 1;
    }
}

/* How many of the waits of PROCESS that are left end no later than TIME.  */
static size_t count_until(const struct pass *pass, uint32_t process, uint64_t time)
{
    size_t count = pass->left[process];
    while (count && wait_at(pass, process, count - 1)->end > time)
        count--;
    return count;
}

/* Charging a wait looks at those of its process and of its cause since the two met, and at the one
   before those.  */
static void lend_waits(const struct pass *pass, uint64_t limit)
{
    g_autofree uint64_t *reach = g_new0(uint64_t, pass->processes); /* back from LIMIT */
    for (uint32_t process = 0; process < pass->processes; process++) {
        for (size_t i = count_until(pass, process, limit); i < pass->left[process]; i++) {
            const struct wait *wait = wait_at(pass, process, i);
            uint64_t back = limit - MIN(limit, wait->met);
            reach[process] = MAX(reach[process], back);
            reach[wait->cause] = MAX(reach[wait->cause], back);
        }
    }
    transfer_maxima(pass->ranks, reach, pass->processes);
    for (uint32_t process = 0; !pass->propagation && process < pass->processes; process++) {
        if (!pass->left[process])
            continue;
        size_t first = MAX(count_until(pass, process, limit - reach[process]), 1) - 1;
        vector_append(&pass->lent[process], wait_at(pass, process, first),
                      pass->left[process] - first, sizeof(struct wait));
    }
    transfer_vectors(pass->ranks, pass->lent, pass->processes, sizeof(struct wait), NULL);
}

static void return_waits(const struct pass *pass, uint64_t limit)
{
    const struct wait_search *search = pass->search;
    const unsigned *readers = search->match->readers;
    transfer_vectors(pass->ranks, pass->lent, pass->processes, sizeof(struct wait), readers);
    transfer_vectors(pass->ranks, search->spans, pass->processes, sizeof(struct span), readers);
    transfer_vectors(pass->ranks, search->legs, pass->processes, sizeof(struct leg), readers);
    for (uint32_t process = 0; process < pass->processes; process++) {
        struct vector *lent = &pass->lent[process];
        if (lent->count)
            memcpy(
                &VECTOR_AT(&search->waits[process], struct wait, pass->left[process] - lent->count),
                lent->data, lent->count * sizeof(struct wait));
        vector_clear(lent);
        pass->left[process] = count_until(pass, process, limit);
    }
}

static void play_on_root(struct pass *pass, uint64_t limit)
{
    g_autofree struct vector *waits = g_memdup2(pass->lent, pass->processes * sizeof *waits);
    for (uint32_t process = 0; process < pass->processes; process++)
        if (pass->left[process])
            waits[process] = (struct vector){.data = pass->search->waits[process].data,
                                             .count = pass->left[process]};
    path_continue(&pass->path, waits, limit);
    propagation_continue(pass->propagation, waits, limit);
}

void waits_follow(struct wait_search *search)
{
    const struct match *match = search->match;
    uint32_t processes = match->definitions->process_count;
    g_autofree size_t *left = g_new(size_t, processes);
    struct pass pass = {.search = search,
                        .ranks = match->scan->ranks,
                        .processes = processes,
                        .left = left,
                        .lent = vectors_new(match->store, processes)};
    for (uint32_t process = 0; process < processes; process++)
        left[process] = search->waits[process].count;
    if (ranks_is_root(pass.ranks)) {
        pass.path = path_begin(search);
        pass.propagation = propagation_new(search);
    }
    if (ranks_count(pass.ranks) == 1) {
        play_on_root(&pass, 0);
    } else {
        uint64_t limits[MOST_ROUNDS] = {0};
        find_limits(&pass, limits, MIN(ROUNDS_PER_RANK * ranks_count(pass.ranks), MOST_ROUNDS));
        for (const uint64_t *limit = limits; limit == limits || limit[-1]; limit++) {
            lend_waits(&pass, *limit);
            if (pass.propagation)
                play_on_root(&pass, *limit);
            return_waits(&pass, *limit);
        }
    }
    if (pass.propagation)
        propagation_finish(pass.propagation);
    vectors_free(pass.lent, processes);
}
