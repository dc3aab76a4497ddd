#include "otfprofile/irregular/patterns.h"

#include <math.h>

#include "util/idmap.h"
#include "util/order.h"

/* With fewer gaps, chance would often look like a period.  */
enum {
    FEWEST_EQUAL_GAPS = 3,
    FEWEST_SIMILAR_GAPS = 4
};

#define TIME_TOLERANCE 0.05
/* Of the gaps.  A stray call spoils only one, by making two of it.  */
#define FITTING_SHARE 0.6

struct rhythm {
    double tolerance; /* as a fraction of the step */
    size_t fewest;    /* gaps that fit */
    double share;     /* of all gaps */
    bool multiples;   /* a gap may be several steps */
};

/* The step that GAPS, which it sorts, keep to; or 0.  */
static uint64_t find_step(uint64_t *gaps, size_t count, struct rhythm rhythm)
{
    if (count < MAX(rhythm.fewest, 1))
        return 0;
    qsort(gaps, count, sizeof *gaps, order_uint64);
    uint64_t step = gaps[rhythm.multiples ? count / 100 : count / 2];
    size_t fitting = 0;
    for (size_t i = 0; step && i < count; i++) {
        double steps = (double)gaps[i] / (double)step;
        fitting += fabs(steps - (rhythm.multiples ? fmax(round(steps), 1) : 1)) <= rhythm.tolerance;
    }
    return fitting >= rhythm.fewest && (double)fitting >= rhythm.share * (double)count ? step : 0;
}

struct period pattern_period(const struct call *calls, size_t count, bool complete)
{
    if (count <= FEWEST_EQUAL_GAPS)
        return (struct period){0};
    size_t gap_count = count - 1;
    g_autofree uint64_t *numbers = g_new(uint64_t, gap_count);
    g_autofree uint64_t *times = g_new(uint64_t, gap_count);
    for (size_t i = 0; i < gap_count; i++) {
        /* In recursion, the call that is entered later is numbered first.  */
        numbers[i] =
            MAX(calls[i + 1].number, calls[i].number) - MIN(calls[i + 1].number, calls[i].number);
        times[i] = calls[i + 1].enter - calls[i].enter;
    }
    struct period period = {
        find_step(numbers, gap_count,
                  (struct rhythm){0, FEWEST_EQUAL_GAPS, FITTING_SHARE, !complete}),
        find_step(times, gap_count,
                  (struct rhythm){TIME_TOLERANCE, FEWEST_SIMILAR_GAPS, FITTING_SHARE, !complete})};
    /* Slow calls in a row are a slow spell.  */
    return period.calls == 1 || numbers[gap_count / 2] == 1 ? (struct period){0} : period;
}

struct period pattern_common_period(const GArray *kinds)
{
    g_autofree uint64_t *numbers = g_new(uint64_t, kinds->len);
    g_autofree uint64_t *times = g_new(uint64_t, kinds->len);
    for (guint i = 0; i < kinds->len; i++) {
        numbers[i] = g_array_index(kinds, struct kind_row, i).period.calls;
        times[i] = g_array_index(kinds, struct kind_row, i).period.ticks;
    }
    return (struct period){
        find_step(numbers, kinds->len, (struct rhythm){.share = 0.5}),
        find_step(times, kinds->len, (struct rhythm){.tolerance = TIME_TOLERANCE, .share = 0.5})};
}

struct strikes pattern_strikes(const GArray *calls, uint32_t processes)
{
    struct strikes strikes = {0};
    struct idmap last_seen = {0}; /* by process: in which run of calls, named by its first */
    uint128 most_lost = 0;
    const struct call *call = (const struct call *)calls->data;
    for (guint first = 0, end; processes > 1 && first < calls->len; first = end) {
        /* A run ends when its first call does, so that all its calls share a moment.  */
        uint64_t until = call[first].leave;
        uint32_t struck = 0;
        uint128 lost = 0;
        for (end = first; end == first || (end < calls->len && call[end].enter < until); end++) {
            struck += idmap_get(&last_seen, call[end].process) != first;
            idmap_set(&last_seen, call[end].process, first);
            until = MIN(until, call[end].leave);
            lost += call_loss(&call[end]);
        }
        if (struck < processes)
            continue;
        strikes.count++;
        strikes.calls += end - first;
        if (lost > most_lost)
            strikes.worst = call[first].enter;
        most_lost = MAX(most_lost, lost);
    }
    idmap_clear(&last_seen);
    return strikes;
}
