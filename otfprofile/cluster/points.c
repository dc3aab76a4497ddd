#include "otfprofile/cluster/points.h"

#include <math.h>

enum {
    LANES = 4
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

static int compare_functions(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static const uint32_t *share_list(struct space *space)
{
    g_array_sort(space->functions, compare_functions);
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

/* The sum of the differences' sizes, or of their squares.  Nearly all of clustering's time is spent
   here, mostly on points with the same functions.  */
static inline __attribute__((always_inline)) double
sum_differences(const struct point *a, const struct point *b, bool squared)
{
    double lanes[LANES] = {0};
    size_t i = 0;
    if (a->functions == b->functions)
        for (; i + LANES <= a->count; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] += term(a->ticks[i + lane] - b->ticks[i + lane], squared);
    double sum = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    size_t j = i;
    while (i < a->count && j < b->count) {
        if (a->functions[i] == b->functions[j])
            sum += term(a->ticks[i++] - b->ticks[j++], squared);
        else
            sum += term(a->functions[i] < b->functions[j] ? a->ticks[i++] : b->ticks[j++], squared);
    }
    while (i < a->count)
        sum += term(a->ticks[i++], squared);
    while (j < b->count)
        sum += term(b->ticks[j++], squared);
    return sum;
}

double point_euclidean_distance(const struct point *a, const struct point *b)
{
    return sqrt(sum_differences(a, b, true));
}

double point_overlap_distance(const struct point *a, const struct point *b)
{
    if (a->hard_group != b->hard_group)
        return INFINITY;
    /* One rounding only, so that 900 against 1000 is 0.1, and not below it.  */
    double apart = sum_differences(a, b, false);
    return apart > 0 ? 2 * apart / (a->total + b->total + apart) : 0;
}
