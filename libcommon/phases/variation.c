#include "phases/variation.h"

#include <math.h>

#include "phases/median.h"

enum {
    FEWEST_FOR_TREND = 6
};

/* A change is steady if this part of the comparisons agree on its direction.  */
#define STEADY_SHARE 0.8

/* A fitted slope counts if it is this many times its standard error.  */
#define CERTAIN_RATIO 4

/* By least squares, which sees a slope under a scatter that hides it from comparisons.  */
static double fitted_slope(const double *times, uint32_t count)
{
    double mean = 0, across = 0, spread = 0, variance = 0;
    for (uint32_t i = 0; i < count; i++)
        mean += times[i];
    mean /= count;
    for (uint32_t i = 0; i < count; i++) {
        double offset = i - (count - 1) / 2.0;
        across += offset * (times[i] - mean);
        spread += offset * offset;
        variance += (times[i] - mean) * (times[i] - mean);
    }
    double slope = across / spread;
    double error = sqrt(fmax(variance - slope * across, 0) / (count - 2) / spread);
    return fabs(slope) >= CERTAIN_RATIO * error ? slope : 0;
}

/* The ticks by which TIMES grow in each iteration, by Theil's method; 0 unless it is steady.  */
static double steady_slope(const double *times, uint32_t count, double *scratch)
{
    uint32_t half = count / 2, pairs = count - half, rising = 0, falling = 0;
    if (count < FEWEST_FOR_TREND)
        return 0;
    for (uint32_t i = 0; i < pairs; i++) {
        scratch[i] = times[i + half] - times[i];
        rising += scratch[i] > 0;
        falling += scratch[i] < 0;
    }
    return MAX(rising, falling) >= STEADY_SHARE * pairs ? median_of(scratch, pairs) / half
                                                        : fitted_slope(times, count);
}

static void offer_excess(struct segment_row *iteration, uint32_t function, double excess)
{
    if (excess > iteration->excess)
        *iteration = (struct segment_row){iteration->useful, function, (float)excess};
}

/* For a function that is in many iterations.  Returns its slope.  */
static double judge_frequent(const GArray *cells, uint32_t work, uint32_t function,
                             struct segment_row *iterations, uint32_t count)
{
    g_autofree double *times = g_new0(double, count), *scratch = g_new(double, count);
    for (guint i = 0; i < cells->len; i++) {
        const struct work_cell *cell = &g_array_index(cells, struct work_cell, i);
        if (cell->work == work)
            times[cell->iteration] = cell->ticks;
    }
    double slope = steady_slope(times, count, scratch);
    for (uint32_t i = 0; i < count; i++)
        scratch[i] = times[i] -= slope * i;
    double usual = value_of_rank(scratch, count, count / 3);
    for (uint32_t i = 0; i < count; i++)
        offer_excess(&iterations[i], function, times[i] - usual);
    return slope;
}

struct trend_row variation_of_loop(const GArray *cells, const struct work *works,
                                   uint32_t work_count, struct segment_row *iterations,
                                   uint32_t count)
{
    g_autofree uint32_t *presence = g_new0(uint32_t, work_count);
    struct trend_row trend = {NO_INDEX, 0};
    for (guint i = 0; i < cells->len; i++)
        presence[g_array_index(cells, struct work_cell, i).work]++;
    for (guint i = 0; i < cells->len; i++) {
        const struct work_cell *cell = &g_array_index(cells, struct work_cell, i);
        uint32_t function = works[cell->work].function;
        if (presence[cell->work] > count / 2) {
            double change =
                judge_frequent(cells, cell->work, function, iterations, count) * (count - 1);
            if (fabs(change) > fabsf(trend.ticks))
                trend = (struct trend_row){function, (float)change};
            presence[cell->work] = 0;
        } else if (presence[cell->work]) {
            offer_excess(&iterations[cell->iteration], function, cell->ticks);
        }
    }
    return trend;
}
