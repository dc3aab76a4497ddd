#include "otfprofile/cluster/points.h"

#include <math.h>

#include "util/order.h"

enum {
    LANES = 4,
    /* A sum looks at its limit after this many functions.  */
    STRETCH = 8 * LANES,
    /* Zeros may make the points this many times as large.  */
    MOST_PADDING = 2
};

struct space *space_new(uint32_t count, uint32_t function_count)
{
    struct space *space = g_new(struct space, 1);
    *space = (struct space){
        .points = g_new0(struct point, count),
        .count = count,
        .sums = g_new0(double, function_count),
        .present = g_new0(bool, function_count),
        .functions = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .lists =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
    return space;
}

void space_free(struct space *space)
{
    if (!space)
        return;
    for (uint32_t i = 0; i < space->count; i++)
        point_clear(&space->points[i]);
    g_free(space->points);
    g_free(space->sums);
    g_free(space->present);
    g_array_unref(space->functions);
    g_hash_table_unref(space->lists);
    g_free(space);
}

void space_add(struct space *space, uint32_t function, double ticks)
{
    if (!space->present[function])
        g_array_append_val(space->functions, function);
    space->present[function] = true;
    space->sums[function] += ticks;
}

void space_add_point(struct space *space, const struct point *point, double weight)
{
    for (uint32_t i = 0; i < point->count; i++)
        space_add(space, point->functions[i], point->ticks[i] * weight);
}

static const uint32_t *share_list(struct space *space)
{
    g_array_sort(space->functions, order_uint32);
    g_autoptr(GBytes) list =
        g_bytes_new(space->functions->data, space->functions->len * sizeof(uint32_t));
    if (!g_hash_table_contains(space->lists, list))
        g_hash_table_add(space->lists, g_bytes_ref(list));
    return g_bytes_get_data(g_hash_table_lookup(space->lists, list), NULL);
}

struct point space_take(struct space *space, double divisor)
{
    struct point point = {.count = space->functions->len};
    if (point.count == 0)
        return point;
    point.functions = share_list(space);
    point.ticks = g_new(double, point.count);
    double squares = 0;
    for (uint32_t i = 0; i < point.count; i++) {
        uint32_t function = point.functions[i];
        point.ticks[i] = space->sums[function] / divisor;
        point.total += point.ticks[i];
        squares += point.ticks[i] * point.ticks[i];
        space->sums[function] = 0;
        space->present[function] = false;
    }
    point.length = sqrt(squares);
    g_array_set_size(space->functions, 0);
    return point;
}

void point_clear(struct point *point)
{
    g_free(point->ticks);
    *point = (struct point){0};
}

void space_align(struct space *space)
{
    uint64_t stored = 0;
    for (uint32_t i = 0; i < space->count; i++) {
        space_add_point(space, &space->points[i], 0);
        stored += space->points[i].count;
    }
    struct point all = space_take(space, 1);
    bool affordable = (uint64_t)all.count * space->count <= MOST_PADDING * stored;
    for (uint32_t i = 0; affordable && i < space->count; i++) {
        struct point *point = &space->points[i];
        if (point->functions == all.functions)
            continue;
        double *ticks = g_new0(double, all.count);
        for (uint32_t from = 0, to = 0; from < point->count; to++)
            if (all.functions[to] == point->functions[from])
                ticks[to] = point->ticks[from++];
        g_free(point->ticks);
        point->ticks = ticks;
        point->functions = all.functions;
        point->count = all.count;
    }
    point_clear(&all);
}

struct point space_mean(struct space *space, struct subset subset, const double *weights)
{
    double all = 0;
    for (uint32_t i = 0; i < subset.count; i++) {
        double weight = weights ? weights[subset.members[i]] : 1;
        space_add_point(space, &space->points[subset.members[i]], weight);
        all += weight;
    }
    struct point mean = space_take(space, all);
    mean.hard_group = space->points[subset.members[0]].hard_group;
    return mean;
}

static inline double term(double difference, bool squared)
{
    return squared ? difference * difference : fabs(difference);
}

/* The sum of the differences' sizes, or of their squares; it may stop once that is above ENOUGH.
   Nearly all of clustering's time is spent here, mostly on points with the same functions.  */
static inline __attribute__((always_inline)) double
sum_differences(const struct point *a, const struct point *b, bool squared, double enough)
{
    double sum = 0;
    size_t i = 0;
    while (a->functions == b->functions && i + LANES <= a->count && sum <= enough) {
        double lanes[LANES] = {0};
        for (size_t end = MIN(i + STRETCH, a->count); i + LANES <= end; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] += term(a->ticks[i + lane] - b->ticks[i + lane], squared);
        sum += (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    }
    size_t j = i;
    while (i < a->count && j < b->count && sum <= enough) {
        if (a->functions[i] == b->functions[j])
            sum += term(a->ticks[i++] - b->ticks[j++], squared);
        else
            sum += term(a->functions[i] < b->functions[j] ? a->ticks[i++] : b->ticks[j++], squared);
    }
    while (i < a->count && sum <= enough)
        sum += term(a->ticks[i++], squared);
    while (j < b->count && sum <= enough)
        sum += term(b->ticks[j++], squared);
    return sum;
}

double point_euclidean_distance(const struct point *a, const struct point *b)
{
    return a->hard_group != b->hard_group ? INFINITY : sqrt(sum_differences(a, b, true, INFINITY));
}

double point_overlap_distance(const struct point *a, const struct point *b)
{
    return point_overlap_distance_within(a, b, INFINITY);
}

double point_overlap_distance_within(const struct point *a, const struct point *b, double limit)
{
    if (a->hard_group != b->hard_group)
        return INFINITY;
    double both = a->total + b->total;
    /* With a margin for rounding, a sum that stops early gives a distance above the limit.  */
    double enough = limit < 1 ? both * limit / (2 - limit) * (1 + 1e-9) : INFINITY;
    /* One rounding only, so that 900 against 1000 is 0.1, and not below it.  */
    double apart = sum_differences(a, b, false, enough);
    return apart > 0 ? 2 * apart / (both + apart) : 0;
}
