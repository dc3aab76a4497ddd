#include "otfprofile/cluster/farthest.h"

/* Trying every pair is cheaper than sorting, if either side has no more members than this.  */
enum {
    FEW = 16
};

/* A mean of equal points may differ from them in the last bits.  */
#define ROUNDING 1e-14

static int compare_remoteness(const void *left, const void *right)
{
    const struct remote_point *a = left, *b = right;
    return a->distance != b->distance ? COMPARE(b->distance, a->distance)
                                      : COMPARE(a->point, b->point);
}

struct remote_point *farthest_first(const struct space *space, struct subset subset,
                                    const struct point *pivot)
{
    struct remote_point *order = g_new(struct remote_point, subset.count);
    for (uint32_t i = 0; i < subset.count; i++) {
        uint32_t point = subset.members[i];
        order[i] =
            (struct remote_point){point_overlap_distance(pivot, &space->points[point]), point};
    }
    qsort(order, subset.count, sizeof *order, compare_remoteness);
    return order;
}

static double try_all(const struct space *space, struct subset a, struct subset b, double greatest,
                      double limit)
{
    for (uint32_t i = 0; i < a.count && greatest < limit; i++)
        for (uint32_t j = 0; j < b.count && greatest < limit; j++) {
            double distance = point_overlap_distance_within(&space->points[a.members[i]],
                                                            &space->points[b.members[j]], limit);
            greatest = MAX(greatest, distance);
        }
    return greatest;
}

/* Two points are no farther apart than the sum of their distances from the middle.  */
static double try_outermost(struct space *space, struct subset a, struct subset b, double greatest,
                            double limit)
{
    struct point means[] = {space_mean(space, a, NULL), space_mean(space, b, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(means); i++) {
        space_add_point(space, &means[i], 1);
        point_clear(&means[i]);
    }
    struct point middle = space_take(space, 2);
    middle.hard_group = space->points[a.members[0]].hard_group;
    g_autofree struct remote_point *of_a = farthest_first(space, a, &middle);
    g_autofree struct remote_point *of_b = farthest_first(space, b, &middle);
    point_clear(&middle);

    for (uint32_t i = 0; i < a.count && greatest < limit; i++)
        for (uint32_t j = a.members == b.members ? i + 1 : 0;
             j < b.count && of_a[i].distance + of_b[j].distance > greatest + ROUNDING; j++) {
            double distance = point_overlap_distance(&space->points[of_a[i].point],
                                                     &space->points[of_b[j].point]);
            greatest = MAX(greatest, distance);
        }
    return greatest;
}

double farthest_distance(struct space *space, struct subset a, struct subset b, double from,
                         double limit)
{
    if (MIN(a.count, b.count) <= FEW)
        return try_all(space, a, b, from, limit);
    /* A sample usually shows that the limit is passed.  */
    double greatest = try_all(space, (struct subset){a.members, FEW},
                              (struct subset){b.members, FEW}, from, limit);
    return greatest < limit ? try_outermost(space, a, b, greatest, limit) : greatest;
}
