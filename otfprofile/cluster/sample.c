#include "otfprofile/cluster/sample.h"

#include <math.h>

#include "util/idmap.h"

enum {
    FEWEST_TYPICAL = 3,
    FEWEST_UNUSUAL = 8, /* with one cause */
    /* The kept iterations are spread over so many stretches of the loop, and so follow a trend.  */
    MOST_STRETCHES = 16,
    /* Each is two arguments for otfshrink.  */
    MOST_WINDOWS = 4096
};

static double length_of(const struct phase *loop, uint32_t index)
{
    return (double)(loop->iterations[index].end - loop->iterations[index].begin);
}

/* Of the COUNT iterations MEMBERS, keeps those SIZE in a row whose mean length is nearest to that
   of all.  Their weight makes up the time of all.  */
static void weigh_stretch(const struct phase *loop, const uint32_t *members, uint32_t count,
                          uint32_t size, double *weights)
{
    double all = 0, row = 0, best = 0;
    for (uint32_t i = 0; i < count; i++)
        all += length_of(loop, members[i]);
    double ideal = all * size / count;
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        row += length_of(loop, members[i]) - (i >= size ? length_of(loop, members[i - size]) : 0);
        if (i + 1 == size || (i >= size && fabs(row - ideal) < fabs(best - ideal))) {
            best = row;
            first = i + 1 - size;
        }
    }
    for (uint32_t i = first; i < first + size; i++)
        weights[members[i]] = best > 0 && size < count ? all / best : (double)count / size;
}

/* Keeps up to QUOTA of the iterations MEMBERS, which are alike.  Returns how many.  */
static uint32_t weigh_class(const struct phase *loop, const GArray *members, double quota,
                            double *weights)
{
    uint32_t count = members->len, kept = (uint32_t)MIN(quota, count);
    uint32_t stretches = kept == count ? MIN(count, 1) : MIN(kept, MOST_STRETCHES);
    for (uint64_t i = 0; i < stretches; i++) {
        uint32_t first = (uint32_t)(count * i / stretches);
        uint32_t end = (uint32_t)(count * (i + 1) / stretches);
        weigh_stretch(loop, &g_array_index(members, uint32_t, first), end - first, kept / stretches,
                      weights);
    }
    return stretches ? kept - kept % stretches : 0;
}

/* The iterations by class: the typical ones first, then the unusual ones by their cause.  */
static GPtrArray *classify(const struct phase *loop)
{
    GPtrArray *classes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(classes, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    struct idmap by_cause = {0};
    for (uint32_t i = 0; i < loop->iteration_count; i++) {
        const struct iteration *iteration = &loop->iterations[i];
        uint32_t class = iteration->unusual ? idmap_get(&by_cause, iteration->cause) : 0;
        if (class == NO_INDEX) {
            class = classes->len;
            idmap_set(&by_cause, iteration->cause, class);
            g_ptr_array_add(classes, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
        }
        g_array_append_val(classes->pdata[class], i);
    }
    idmap_clear(&by_cause);
    return classes;
}

static void add_window(GArray *windows, struct cut_window window)
{
    struct cut_window *last =
        windows->len ? &g_array_index(windows, struct cut_window, windows->len - 1) : NULL;
    if (window.from >= window.to || window.weight <= 0)
        return;
    if (last && last->to == window.from && last->weight == window.weight)
        last->to = window.to;
    else
        g_array_append_val(windows, window);
}

static void sample_loop(struct time_sample *sample, const struct phase *loop, double share)
{
    g_autoptr(GPtrArray) classes = classify(loop);
    g_autofree double *weights = g_new0(double, loop->iteration_count);
    uint32_t unusual = 0;
    for (guint i = 1; i < classes->len; i++) {
        const GArray *members = classes->pdata[i];
        unusual += weigh_class(loop, members, MAX(share * members->len, FEWEST_UNUSUAL), weights);
    }
    double quota = MAX(share * loop->iteration_count - unusual, share > 0 ? FEWEST_TYPICAL : 1);
    sample->kept += unusual + weigh_class(loop, classes->pdata[0], quota, weights);
    sample->unusual += unusual;
    sample->iterations += loop->iteration_count;
    for (uint32_t i = 0; i < loop->iteration_count; i++) {
        /* What lies between two iterations goes with the earlier.  */
        const struct iteration *iteration = &loop->iterations[i];
        uint64_t end = i + 1 < loop->iteration_count ? iteration[1].begin : iteration->end;
        add_window(sample->windows, (struct cut_window){iteration->begin, end, weights[i]});
    }
}

static struct time_sample sample_loops(const struct phases *phases, double share)
{
    struct time_sample sample = {.windows = g_array_new(FALSE, FALSE, sizeof(struct cut_window))};
    uint64_t time = 0;
    for (const struct phase *phase = phases->list; phase < phases->list + phases->count; phase++) {
        if (phase->kind != PHASE_LOOP || !phase->iteration_count)
            continue;
        add_window(sample.windows, (struct cut_window){time, phase->iterations[0].begin, 1});
        sample_loop(&sample, phase, share);
        time = phase->iterations[phase->iteration_count - 1].end;
    }
    add_window(sample.windows, (struct cut_window){time, UINT64_MAX, 1});
    return sample;
}

struct time_sample sample_choose(const struct phases *phases, double share)
{
    struct time_sample sample = sample_loops(phases, share);
    while (sample.windows->len > MOST_WINDOWS && share * sample.iterations > FEWEST_TYPICAL) {
        g_array_unref(sample.windows);
        sample = sample_loops(phases, share /= 2);
    }
    if (sample.kept == sample.iterations)
        g_array_set_size(sample.windows, 0);
    return sample;
}
