#include "phases/patterns.h"

#include <math.h>

#include "metric/keyed.h"
#include "phases/median.h"

enum {
    NEIGHBOURS = 9,
    NOISE_FACTOR = 6
};

/* An unusual iteration is this much longer than its neighbours.  */
#define UNUSUAL_SHARE 0.3
/* A function explains an excess if it has this part of it.  */
#define CAUSE_SHARE 0.33
/* A trend changes the iterations by this part of their length.  */
#define TREND_SHARE 0.1

static double length_of(const struct iteration *iteration)
{
    return (double)(iteration->end - iteration->begin);
}

/* Below the median, so that it holds when every other iteration is long.  */
static double usual_length(const struct phase *loop, uint32_t index)
{
    double lengths[NEIGHBOURS] = {0};
    uint32_t count = MIN(NEIGHBOURS, loop->iteration_count);
    uint32_t first = MIN(index - MIN(index, count / 2), loop->iteration_count - count);
    for (uint32_t i = 0; i < count; i++)
        lengths[i] = length_of(&loop->iterations[first + i]);
    return value_of_rank(lengths, count, count / 3);
}

static void find_cause(struct iteration *iteration, uint32_t segment,
                       const struct process_table *segments)
{
    float most = 0;
    for (uint32_t process = 0; process < segments->process_count; process++) {
        const struct segment_row *rows = segments->of[process].data;
        if (rows && rows[segment].excess > most) {
            most = rows[segment].excess;
            iteration->cause = rows[segment].function;
            iteration->cause_process = process;
        }
    }
    if (most < CAUSE_SHARE * (double)iteration->excess)
        return;
    for (uint32_t process = 0; process < segments->process_count; process++) {
        const struct segment_row *rows = segments->of[process].data;
        iteration->cause_processes += rows && rows[segment].function == iteration->cause &&
                                      rows[segment].excess >= CAUSE_SHARE * most;
    }
}

void patterns_find_unusual(struct phase *loop, uint32_t first_segment,
                           const struct process_table *segments)
{
    uint32_t count = loop->iteration_count;
    g_autofree double *usual = g_new(double, count), *scratch = g_new(double, count);
    for (uint32_t i = 0; i < count; i++)
        scratch[i] = length_of(&loop->iterations[i]);
    loop->median = (uint64_t)median_of(scratch, count);
    for (uint32_t i = 0; i < count; i++) {
        usual[i] = usual_length(loop, i);
        scratch[i] = fabs(length_of(&loop->iterations[i]) - usual[i]);
    }
    double noise = NOISE_FACTOR * value_of_rank(scratch, count, count / 3);
    for (uint32_t i = 0; i < count; i++) {
        struct iteration *iteration = &loop->iterations[i];
        double excess = length_of(iteration) - usual[i];
        iteration->unusual = excess > fmax(UNUSUAL_SHARE * usual[i], noise);
        if (!iteration->unusual)
            continue;
        iteration->excess = (uint64_t)excess;
        find_cause(iteration, first_segment + i, segments);
    }
}

/* The unusual iterations with one cause, so far.  */
struct series {
    struct recurrence recurrence;
    uint32_t last, shortest_gap, longest_gap;
    uint32_t widespread; /* in how many of them most processes take part */
    bool one_process;
};

static void extend_series(struct series *series, const struct iteration *iteration, uint32_t index,
                          uint32_t workers)
{
    if (!series->recurrence.count) {
        *series = (struct series){.recurrence = {.function = iteration->cause,
                                                 .process = iteration->cause_process,
                                                 .first = index},
                                  .shortest_gap = UINT32_MAX,
                                  .one_process = true};
    } else {
        series->shortest_gap = MIN(series->shortest_gap, index - series->last);
        series->longest_gap = MAX(series->longest_gap, index - series->last);
    }
    series->last = index;
    series->recurrence.count++;
    series->recurrence.excess += iteration->excess;
    series->widespread += 2 * iteration->cause_processes > workers;
    series->one_process &= iteration->cause_process == series->recurrence.process;
}

static int compare_excess(const void *left, const void *right)
{
    const struct recurrence *a = left, *b = right;
    return COMPARE(b->excess, a->excess);
}

/* Noise strikes one process at a time, and with no period.  */
static void find_recurrences(struct phase *loop, uint32_t workers)
{
    struct keyed_rows by_cause = {0};
    for (uint32_t i = 0; i < loop->iteration_count; i++)
        if (loop->iterations[i].cause_processes)
            extend_series(
                keyed_rows_get(&by_cause, loop->iterations[i].cause, sizeof(struct series)),
                &loop->iterations[i], i, workers);
    g_autoptr(GArray) all = keyed_rows_take_array(&by_cause, sizeof(struct series));
    loop->recurrences = g_array_new(FALSE, FALSE, sizeof(struct recurrence));
    for (guint i = 0; i < all->len; i++) {
        const struct series *series = &g_array_index(all, struct series, i);
        struct recurrence found = series->recurrence;
        if (found.count < 2 || series->shortest_gap < 2)
            continue;
        bool widespread = series->widespread == found.count;
        bool steady = series->longest_gap - series->shortest_gap <= series->shortest_gap / 5;
        bool throughout = found.first <= series->longest_gap &&
                          loop->iteration_count - series->last <= series->longest_gap + 1;
        if (!steady || !throughout || (found.count == 2 && !widespread && !series->one_process))
            continue;
        if (found.count > 2 && series->longest_gap == series->shortest_gap)
            found.period = series->longest_gap;
        if (widespread || !series->one_process)
            found.process = NO_INDEX;
        g_array_append_val(loop->recurrences, found);
    }
    g_array_sort(loop->recurrences, compare_excess);
}

/* The mean length of the usual iterations from FIRST up to END.  The shortest and the longest are
   left out, since one odd iteration makes no trend.  */
static double trimmed_mean(const struct phase *loop, uint32_t first, uint32_t end)
{
    double sum = 0, count = 0, shortest = INFINITY, longest = 0;
    for (uint32_t i = first; i < end; i++) {
        if (loop->iterations[i].unusual)
            continue;
        double length = length_of(&loop->iterations[i]);
        sum += length;
        count++;
        shortest = fmin(shortest, length);
        longest = fmax(longest, length);
    }
    return count > 2 ? (sum - shortest - longest) / (count - 2) : sum / fmax(count, 1);
}

/* How much longer the usual iterations of the second half are than those of the first.  */
static double change_between_halves(const struct phase *loop)
{
    uint32_t half = loop->iteration_count / 2;
    return trimmed_mean(loop, half, loop->iteration_count) - trimmed_mean(loop, 0, half);
}

static void find_trend(struct phase *loop, uint32_t index, const struct process_table *trends,
                       uint32_t workers)
{
    double observed = 2 * change_between_halves(loop);
    struct trend trend = {0};
    for (uint32_t process = 0; process < trends->process_count; process++) {
        const struct trend_row *rows = trends->of[process].data;
        const struct trend_row *row = rows ? &rows[index] : NULL;
        if (row && row->ticks * observed > 0 && fabsf(row->ticks) > fabs(trend.ticks))
            trend = (struct trend){true, row->function, process, row->ticks};
    }
    double least = TREND_SHARE * (double)loop->median;
    if (fabs(trend.ticks) < least || fabs(observed) < least ||
        fabs(observed) < CAUSE_SHARE * fabs(trend.ticks))
        return;
    uint32_t alike = 0;
    for (uint32_t process = 0; process < trends->process_count; process++) {
        const struct trend_row *rows = trends->of[process].data;
        alike +=
            rows && rows[index].function == trend.function && rows[index].ticks / trend.ticks > 0.5;
    }
    if (workers > 1 && 2 * alike > workers)
        trend.process = NO_INDEX;
    loop->trend = trend;
}

void patterns_find(struct phase *loop, uint32_t index, const struct process_table *tables)
{
    uint32_t workers = 0;
    for (uint32_t process = 0; process < tables[MEASURE_PARTS].process_count; process++)
        workers += tables[MEASURE_PARTS].of[process].count > 0;
    find_recurrences(loop, workers);
    find_trend(loop, index, &tables[MEASURE_TRENDS], workers);
}
