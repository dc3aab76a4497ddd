/* Which member enters a collective last depends on the clocks, so each trial of a correction adds
   to the evidence for the next.  */
#include "match/clock-search.h"

#include "match/clock-graph.h"

enum {
    MOST_TRIALS = 3
};

/* A correction, and what is still wrong with it.  */
struct trial {
    struct clocks clocks;
    struct check check;
};

static void try_clocks(struct match *match, struct trial *trial, struct clock_evidence *evidence)
{
    trial->check =
        (struct check){.clocks = &trial->clocks,
                       .evidence = evidence,
                       .violations = g_new0(uint64_t, match->definitions->process_count)};
    matching_check(match, &trial->check);
}

static void trial_clear(struct trial *trial)
{
    clocks_clear(&trial->clocks);
    g_free(trial->check.violations);
}

static struct clocks solve(const struct match *match, struct clock_evidence *evidence)
{
    struct ranks *ranks = match->scan->ranks;
    struct vector samples = clock_evidence_gather(evidence);
    struct clocks clocks = {0};
    if (ranks_is_root(ranks))
        clocks = clock_graph_solve(match, &samples);
    vector_clear(&samples);
    struct byte_buffer ranges = {clocks.of, clocks.process_count * sizeof *clocks.of};
    struct byte_buffer knots = {clocks.knots, clocks.knot_count * sizeof *clocks.knots};
    ranks_broadcast(ranks, &ranges);
    ranks_broadcast(ranks, &knots);
    return (struct clocks){ranges.data, knots.data, match->definitions->process_count,
                           (uint32_t)(knots.size / sizeof *clocks.knots)};
}

/* A fault that is not the clocks', such as a lost record, must not move them.  So a correction
   has to mend most of the violations, or of their time.  */
static bool is_better(const uint64_t *trial, const uint64_t *best, const uint64_t *recorded)
{
    if (2 * trial[CHECK_MENDABLE] >= recorded[CHECK_MENDABLE] &&
        trial[CHECK_MENDABLE_TICKS] >= recorded[CHECK_MENDABLE_TICKS] / 2)
        return false;
    return best == recorded || trial[CHECK_MENDABLE] < best[CHECK_MENDABLE];
}

/* The range of all offsets.  */
static uint64_t largest_shift(const struct match *match)
{
    const struct clocks *clocks = &match->clocks;
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (uint32_t process = 0; process < clocks->process_count; process++) {
        struct clock_range range = clocks->of[process];
        for (uint32_t i = 0; match->lasts[process] && i < MAX(range.count, 1); i++) {
            int64_t offset = range.count ? clocks->knots[range.first + i].offset : 0;
            least = MIN(least, offset);
            most = MAX(most, offset);
        }
    }
    return least < most ? (uint64_t)most - (uint64_t)least : 0;
}

static void keep_counts(struct match *match, const uint64_t *recorded, const uint64_t *left)
{
    match->counts[COUNT_REVERSED] = recorded[CHECK_MESSAGES];
    match->counts[COUNT_STILL_REVERSED] = left[CHECK_MESSAGES];
    match->counts[COUNT_LEFT_EARLY] = recorded[CHECK_COLLECTIVES];
    match->counts[COUNT_STILL_EARLY] = left[CHECK_COLLECTIVES];
    match->counts[COUNT_OTHER_EARLY] = recorded[CHECK_OTHERS];
    match->counts[COUNT_STILL_OTHER] = left[CHECK_OTHERS];
}

/* Replaces BEST, which is the clocks as recorded.  */
static void improve(struct match *match, struct trial *best, const uint64_t *recorded)
{
    struct clock_evidence *evidence = clock_evidence_new(match);
    matching_check(match, &(struct check){.clocks = &best->clocks, .evidence = evidence});
    bool has_improved = false;
    for (unsigned round = 0; round < MOST_TRIALS && best->check.counts[CHECK_MENDABLE]; round++) {
        struct trial trial = {.clocks = solve(match, evidence)};
        try_clocks(match, &trial, evidence);
        if (is_better(trial.check.counts, has_improved ? best->check.counts : recorded, recorded)) {
            trial_clear(best);
            *best = trial;
            has_improved = true;
        } else {
            trial_clear(&trial);
        }
    }
    clock_evidence_free(evidence);
}

void clock_search(struct match *match)
{
    struct trial best = {0};
    try_clocks(match, &best, NULL);
    const struct check recorded = best.check;
    if (recorded.counts[CHECK_MENDABLE])
        improve(match, &best, recorded.counts);
    match->clocks = best.clocks;
    match->largest_shift = largest_shift(match);
    g_free(match->violations);
    match->violations = best.check.violations;
    if (ranks_is_root(match->scan->ranks))
        keep_counts(match, recorded.counts, best.check.counts);
}
