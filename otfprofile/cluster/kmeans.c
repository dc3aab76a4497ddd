#include "otfprofile/cluster/kmeans.h"

#include "otfprofile/cluster/kinds.h"
#include "otfprofile/cluster/seeds.h"
#include "util/order.h"

enum {
    MOST_ROUNDS = 50,
    /* Rounds end early once they may have taken this many distances.  */
    MOST_DISTANCES = 1 << 27,
    /* The search for the number of clusters starts from more cells than there can be kinds.  */
    MOST_CELLS = 256,
    CELL_ROUNDS = 2
};

/* Moves the members of the group OWN to their nearest means, but leaves it at least one.  */
static bool reassign(const struct space *space, const struct grouping *grouping,
                     const struct point *means, uint32_t own, uint32_t *labels)
{
    g_autofree double *between = g_new(double, grouping->count);
    for (uint32_t i = 0; i < grouping->count; i++)
        between[i] = point_euclidean_distance(&means[own], &means[i]);
    struct subset group = grouping->groups[own];
    uint32_t left = group.count;
    for (uint32_t i = 0; i < group.count; i++) {
        const struct point *point = &space->points[group.members[i]];
        double from_own = point_euclidean_distance(point, &means[own]);
        double least = from_own;
        uint32_t nearest = own;
        for (uint32_t other = 0; other < grouping->count && left > 1; other++) {
            if (other == own || between[other] >= from_own + least)
                continue;
            double distance = point_euclidean_distance(point, &means[other]);
            nearest = distance < least ? other : nearest;
            least = MIN(least, distance);
        }
        labels[group.members[i]] = nearest;
        left -= nearest != own;
    }
    return left < group.count;
}

/* Lloyd's algorithm.  */
static void refine(struct space *space, unsigned rounds, uint32_t *labels)
{
    uint64_t distances = 0;
    for (bool moved = true; moved && rounds > 0 && distances < MOST_DISTANCES; rounds--) {
        struct grouping grouping = grouping_of_labels(labels, space->count);
        g_autofree struct point *means = g_new(struct point, grouping.count);
        for (uint32_t i = 0; i < grouping.count; i++)
            means[i] = space_mean(space, grouping.groups[i], NULL);
        moved = false;
        for (uint32_t i = 0; i < grouping.count; i++)
            moved |= reassign(space, &grouping, means, i, labels);
        distances += (uint64_t)space->count * grouping.count;
        for (uint32_t i = 0; i < grouping.count; i++)
            point_clear(&means[i]);
        grouping_clear(&grouping);
    }
}

/* At least a tick, so that it can divide.  */
static double median_length(const struct space *space)
{
    g_autofree double *lengths = g_new(double, space->count);
    for (uint32_t i = 0; i < space->count; i++)
        lengths[i] = space->points[i].length;
    qsort(lengths, space->count, sizeof *lengths, order_double);
    return MAX(lengths[(space->count - 1) / 2], 1);
}

static void find_kinds(struct space *space, uint32_t *labels)
{
    double least_scale = MAX(median_length(space), space->least_scale);
    g_autofree double *scales = g_new(double, space->count);
    for (uint32_t i = 0; i < space->count; i++)
        scales[i] = MAX(space->points[i].length, least_scale);
    struct seeding seeding = {point_euclidean_distance, MOST_CELLS, scales,
                              KINDS_LEAST_DIFFERENCE / 2};
    seeds_spread(space, &seeding, labels);
    refine(space, CELL_ROUNDS, labels);
    /* No round follows: an outlier's mean would draw members from a wide cluster beside it.  */
    kinds_merge(space, least_scale, labels);
}

void kmeans_label(struct space *space, uint32_t count, uint32_t *labels)
{
    if (count == 0) {
        find_kinds(space, labels);
        return;
    }
    seeds_spread(space, &(struct seeding){.distance = point_euclidean_distance, .most = count},
                 labels);
    refine(space, MOST_ROUNDS, labels);
}
