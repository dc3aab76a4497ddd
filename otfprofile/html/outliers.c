#include "otfprofile/html/outliers.h"

#include <math.h>

/* An outlier is this many standard deviations, and this share of a process's time, from the mean.
 */
#define FAR_DEVIATIONS 3.5
#define NOTABLE_SHARE 0.01

/* The exclusive time of the processes that count, in the functions that could set one apart.  */
struct times {
    struct ranking functions;
    GArray *processes; /* of uint32_t */
    double *ticks;     /* by process, then function */
};

static struct times gather(const struct profile *profile, const struct total *functions)
{
    const struct definitions *definitions = profile->definitions;
    struct times times = {.functions = {.limit = RANKING_CAPACITY},
                          .processes = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    for (uint32_t i = 0; i < definitions->function_count; i++)
        if (functions[i].used)
            ranking_offer(&times.functions, i, (double)functions[i].exclusive.maximum);
    g_autofree uint8_t *places = g_new0(uint8_t, definitions->function_count); /* plus one */
    for (size_t i = 0; i < times.functions.count; i++)
        places[times.functions.indexes[i]] = (uint8_t)(i + 1);

    times.ticks = g_new0(double, definitions->process_count *times.functions.count);
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        if (!profile_counts_process(profile, process))
            continue;
        size_t first = times.processes->len * times.functions.count;
        g_array_append_val(times.processes, process);
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
            if (places[row->function] && profile->paths[row->path].role != ROLE_STARTUP)
                times.ticks[first + places[row->function] - 1] += (double)row->exclusive;
    }
    return times;
}

/* Raises the SCORES of the processes that are more than NOTABLE from the MEAN of one function.  */
static void score_function(const struct times *times, size_t function, double mean, double notable,
                           double *scores)
{
    size_t count = times->processes->len, stride = times->functions.count;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double distance = times->ticks[i * stride + function] - mean;
        squares += distance * distance;
    }
    double deviation = sqrt(squares / (double)count);
    for (size_t i = 0; i < count; i++) {
        double distance = fabs(times->ticks[i * stride + function] - mean);
        if (distance > notable && deviation > 0)
            scores[i] = fmax(scores[i], distance / deviation);
    }
}

struct ranking outliers_find(const struct profile *profile, const struct total *functions)
{
    struct times times = gather(profile, functions);
    guint count = times.processes->len;
    uint128 working = 0;
    for (uint32_t i = 0; i < profile->definitions->function_count; i++)
        working += functions[i].exclusive.sum;

    g_autofree double *scores = g_new0(double, count);
    for (size_t i = 0; count && i < times.functions.count; i++)
        score_function(&times, i,
                       (double)functions[times.functions.indexes[i]].exclusive.sum / count,
                       NOTABLE_SHARE * (double)working / count, scores);
    struct ranking outliers = {.limit = RANKING_CAPACITY};
    for (guint i = 0; i < count; i++)
        if (scores[i] >= FAR_DEVIATIONS)
            ranking_offer(&outliers, g_array_index(times.processes, uint32_t, i), scores[i]);
    g_array_unref(times.processes);
    g_free(times.ticks);
    return outliers;
}
