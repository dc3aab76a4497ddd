#include "otfprofile/irregular/verdict.h"

#include <math.h>

enum {
    /* Interrupts, page faults and cold caches cost less than 100 microseconds.  */
    EXCESSES_PER_SECOND = 10000,
    /* A coarse timer makes equal calls differ by a tick or two.  */
    FEWEST_EXCESS_TICKS = 4
};

/* Tukey's fence on a logarithmic scale, as durations scatter by factors, with a margin for calls
   that hardly scatter at all.  */
#define FENCE_RANGES 1.5
#define FENCE_MARGIN 3.0

uint64_t verdict_least_excess(uint64_t ticks_per_second)
{
    return MAX(ticks_per_second / EXCESSES_PER_SECOND, FEWEST_EXCESS_TICKS);
}

static uint64_t fence_for(uint64_t low, uint64_t high, uint64_t least_excess)
{
    double range = (double)MAX(high, 1) / (double)MAX(low, 1);
    double far = FENCE_MARGIN * (double)high * pow(range, FENCE_RANGES);
    uint64_t fence = (uint64_t)fmin(far, (double)INT64_MAX);
    return distribution_bin_end(MAX(fence, add_saturating(high, least_excess)));
}

struct verdict verdict_on(const struct distribution *durations, const GArray *tallies,
                          uint64_t least_excess)
{
    struct verdict verdict = {distribution_percentile(durations, tallies, 50), UINT64_MAX, 0};
    uint64_t range = distribution_percentile(durations, tallies, 95) -
                     distribution_percentile(durations, tallies, 5);
    verdict.spread = (double)range / (double)MAX(verdict.usual, 1);
    if (durations->count >= VERDICT_FEWEST_CALLS)
        verdict.fence = fence_for(distribution_percentile(durations, tallies, 25),
                                  distribution_percentile(durations, tallies, 75), least_excess);
    return verdict;
}
