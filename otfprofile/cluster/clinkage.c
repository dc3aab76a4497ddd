#include "otfprofile/cluster/clinkage.h"

#include <math.h>

#include "otfprofile/cluster/farthest.h"
#include "otfprofile/cluster/grouping.h"
#include "otfprofile/cluster/linkage.h"
#include "otfprofile/cluster/seeds.h"

enum {
    /* Too many points are first cut into blocks of this size, or thinned to this many seeds.  */
    BLOCK = 1024,
    SEEDS = 512,
    /* Past this depth, every cut is near the middle.  */
    MOST_UNEVEN_CUTS = 64
};

/* As a part of the threshold: a gap that is taken to lie between clusters.  */
#define CLEAR_GAP 0.25

static void link_points(struct space *space, struct subset subset, double threshold,
                        uint32_t fewest, uint32_t *labels)
{
    g_autofree struct subset *singles = g_new(struct subset, subset.count);
    for (uint32_t i = 0; i < subset.count; i++)
        singles[i] = (struct subset){&subset.members[i], 1};
    linkage_merge(space, singles, subset.count, threshold, fewest, labels);
}

static double gap_before(const struct remote_point *order, uint32_t place)
{
    return order[place - 1].distance - order[place].distance;
}

static uint32_t widest_gap(const struct remote_point *order, uint32_t from, uint32_t to)
{
    uint32_t widest = from;
    for (uint32_t i = from; i < to; i++)
        widest = gap_before(order, i) > gap_before(order, widest) ? i : widest;
    return widest;
}

/* Orders SUBSET by the distance from one of its ends, and returns where to cut it.  */
static uint32_t find_cut(const struct space *space, struct subset subset, double clear_gap)
{
    g_autofree struct remote_point *ends =
        farthest_first(space, subset, &space->points[subset.members[0]]);
    g_autofree struct remote_point *order =
        farthest_first(space, subset, &space->points[ends[0].point]);
    for (uint32_t i = 0; i < subset.count; i++)
        subset.members[i] = order[i].point;
    uint32_t cut = widest_gap(order, 1, subset.count);
    return gap_before(order, cut) > clear_gap
               ? cut
               : widest_gap(order, subset.count / 3, subset.count / 3 * 2);
}

/* Cuts SUBSET until each part is one cluster, or is small enough to link.  */
static void link_blocks(struct space *space, struct subset subset, double threshold, unsigned depth,
                        uint32_t *labels)
{
    if (farthest_distance(space, subset, subset, threshold * (1 - 1e-9), threshold) < threshold) {
        for (uint32_t i = 0; i < subset.count; i++)
            labels[subset.members[i]] = subset.members[0];
    } else if (subset.count <= BLOCK) {
        link_points(space, subset, threshold, 1, labels);
    } else {
        uint32_t cut =
            find_cut(space, subset, depth < MOST_UNEVEN_CUTS ? CLEAR_GAP * threshold : INFINITY);
        link_blocks(space, (struct subset){subset.members, cut}, threshold, depth + 1, labels);
        link_blocks(space, (struct subset){subset.members + cut, subset.count - cut}, threshold,
                    depth + 1, labels);
    }
}

/* Joins the clusters of SUBSET that only a cut keeps apart.  */
static void link_across_cuts(struct space *space, struct subset subset, double threshold,
                             uint32_t *labels)
{
    g_autofree uint32_t *own = g_new(uint32_t, space->count);
    for (uint32_t i = 0; i < space->count; i++)
        own[i] = NO_INDEX;
    for (uint32_t i = 0; i < subset.count; i++)
        own[subset.members[i]] = labels[subset.members[i]];
    struct grouping parts = grouping_of_labels(own, space->count);
    if (parts.count <= CLINKAGE_EXACT)
        linkage_merge(space, parts.groups, parts.count, threshold, 1, labels);
    grouping_clear(&parts);
}

static struct grouping hard_groups(const struct space *space)
{
    g_autofree uint32_t *labels = g_new(uint32_t, space->count);
    for (uint32_t i = 0; i < space->count; i++)
        labels[i] = space->points[i].hard_group;
    return grouping_of_labels(labels, space->count);
}

void clinkage_label_below(struct space *space, double threshold, uint32_t *labels)
{
    struct grouping hard = hard_groups(space);
    for (uint32_t i = 0; i < hard.count; i++) {
        if (hard.groups[i].count <= CLINKAGE_EXACT) {
            link_points(space, hard.groups[i], threshold, 1, labels);
        } else {
            link_blocks(space, hard.groups[i], threshold, 0, labels);
            link_across_cuts(space, hard.groups[i], threshold, labels);
        }
    }
    grouping_clear(&hard);
}

void clinkage_label_count(struct space *space, uint32_t count, uint32_t *labels)
{
    struct grouping hard = hard_groups(space);
    uint32_t hard_count = hard.count;
    for (uint32_t i = 0; i < space->count; i++)
        labels[i] = count <= hard_count ? hard.group_of[i] : i;
    grouping_clear(&hard);
    if (count <= hard_count)
        return;
    /* Of too many points, only seeds are linked, which span the space.  The rest follow them.  */
    if (space->count > CLINKAGE_EXACT) {
        struct seeding seeding = {.distance = point_overlap_distance, .most = MAX(count, SEEDS)};
        seeds_spread(space, &seeding, labels);
    }
    g_autofree uint32_t *seeds = g_new(uint32_t, space->count);
    uint32_t seed_count = 0;
    for (uint32_t i = 0; i < space->count; i++)
        if (labels[i] == i)
            seeds[seed_count++] = i;
    g_autofree uint32_t *of_seed = g_new0(uint32_t, space->count);
    link_points(space, (struct subset){seeds, seed_count}, INFINITY, count, of_seed);
    for (uint32_t i = 0; i < space->count; i++)
        labels[i] = of_seed[labels[i]];
}
