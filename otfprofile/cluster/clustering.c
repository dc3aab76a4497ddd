#include "otfprofile/cluster/clustering.h"

#include <math.h>

#include "otfprofile/cluster/clinkage.h"
#include "otfprofile/cluster/kmeans.h"
#include "util/order.h"

/* Members are equally typical if their distances from the mean differ by less than this part of
   their time, as they would between two runs.  */
#define NOISE 0.03
/* With more of its time in functions of its own, a rank would misrepresent its cluster.  */
#define MOST_UNIQUE_SHARE 0.1

/* The member with the most time in functions that only it runs, if they must and can stay.  */
static uint32_t find_unique_member(const struct rank_set *ranks, struct subset cluster)
{
    uint32_t unique = NO_INDEX;
    double most = BEHAVIOUR_LEAST_SHARE;
    for (uint32_t i = cluster.count; i-- > 0;) {
        double share = ranks->behaviour.unique_share[cluster.members[i]];
        if (share >= most && share <= MOST_UNIQUE_SHARE) {
            most = share;
            unique = cluster.members[i];
        }
    }
    return unique;
}

/* Of the members that are nearest to MEAN, the one with the lowest id.  */
static uint32_t find_typical_member(const struct rank_set *ranks, struct subset cluster,
                                    const struct point *mean)
{
    g_autofree double *distances = g_new(double, cluster.count);
    double least = INFINITY, noise = NOISE * mean->total;
    for (uint32_t i = 0; i < cluster.count; i++) {
        distances[i] = point_euclidean_distance(&ranks->space->points[cluster.members[i]], mean);
        least = MIN(least, distances[i]);
    }
    uint32_t typical = NO_INDEX;
    for (uint32_t i = 0; i < cluster.count; i++)
        if (distances[i] <= least + noise &&
            (typical == NO_INDEX || ranks->heads[cluster.members[i]] < ranks->heads[typical]))
            typical = cluster.members[i];
    return typical;
}

/* Sets COMPANIONS to the processes of KIND in the family of POINT, other than its head.  */
static void list_companions(const struct rank_set *ranks, uint32_t point, enum process_kind kind,
                            GArray *companions)
{
    struct subset family = ranks->families.groups[point];
    g_array_set_size(companions, 0);
    for (uint32_t i = 0; i < family.count; i++)
        if (family.members[i] != ranks->heads[point] &&
            ranks->profile->definitions->processes[family.members[i]].kind == kind)
            g_array_append_val(companions, family.members[i]);
}

/* The Nth thread of the typical rank stands for the Nth of the others; likewise for GPU streams
   and metric locations.  Where it has too few they take turns, and where it has none, it steps in
   itself: nothing of a dropped rank may stay.  */
static void assign_stand_ins(struct clustering *clustering, uint32_t cluster)
{
    const struct rank_set *ranks = clustering->ranks;
    struct subset members = clustering->clusters.groups[cluster];
    uint32_t typical = clustering->typical[cluster];
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) dropped = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (enum process_kind kind = PROCESS_RANK; kind <= PROCESS_METRIC; kind++) {
        list_companions(ranks, typical, kind, kept);
        if (kept->len == 0)
            g_array_append_val(kept, ranks->heads[typical]);
        for (uint32_t i = 0; i < members.count; i++) {
            clustering->stand_in[ranks->heads[members.members[i]]] = ranks->heads[typical];
            list_companions(ranks, members.members[i], kind, dropped);
            for (guint j = 0; j < dropped->len; j++)
                clustering->stand_in[g_array_index(dropped, uint32_t, j)] =
                    g_array_index(kept, uint32_t, j % kept->len);
        }
    }
}

static void set_hard_groups(struct space *space, const struct grouping *groups)
{
    for (uint32_t i = 0; i < space->count; i++)
        space->points[i].hard_group = groups->group_of[i];
}

/* Within the finest division of the ranks that COUNT clusters can keep.  */
static void label_by_work(const struct rank_set *ranks, uint32_t count, uint32_t *labels)
{
    const struct grouping *division = ranks->behaviour.divisions;
    while (division->count > (count ? count : KMEANS_MOST_HARD_GROUPS))
        division++;
    set_hard_groups(ranks->work, division);
    kmeans_label(ranks->work, count, labels);
    set_hard_groups(ranks->work, &ranks->behaviour.divisions[DIVISION_NONE]);
}

static struct grouping find_clusters(const struct rank_set *ranks, const struct method *method)
{
    struct space *space = ranks->space;
    if (space->count == 0)
        return (struct grouping){0};
    g_autofree uint32_t *labels = g_new(uint32_t, space->count);
    if (method->algorithm == ALGORITHM_KMEANS)
        label_by_work(ranks, method->count, labels);
    else if (method->count > 0)
        clinkage_label_count(space, method->count, labels);
    else
        clinkage_label_below(space, method->threshold, labels);
    return grouping_of_labels(labels, space->count);
}

struct clustering *clustering_new(const struct rank_set *ranks, const struct method *method)
{
    const struct definitions *definitions = ranks->profile->definitions;
    struct grouping clusters = find_clusters(ranks, method);
    struct clustering *clustering = g_new(struct clustering, 1);
    *clustering = (struct clustering){
        .ranks = ranks,
        .clusters = clusters,
        .means = g_new(struct point, clusters.count),
        .typical = g_new(uint32_t, clusters.count),
        .stand_in = g_new(uint32_t, definitions->process_count),
    };
    for (uint32_t i = 0; i < definitions->process_count; i++)
        clustering->stand_in[i] = definitions->processes[i].stream != NO_INDEX ? i : NO_INDEX;
    for (uint32_t i = 0; i < clusters.count; i++) {
        clustering->means[i] = space_mean(ranks->space, clusters.groups[i], ranks->weights);
        clustering->typical[i] = find_unique_member(ranks, clusters.groups[i]);
        if (clustering->typical[i] == NO_INDEX)
            clustering->typical[i] =
                find_typical_member(ranks, clusters.groups[i], &clustering->means[i]);
        assign_stand_ins(clustering, i);
    }
    return clustering;
}

void clustering_free(struct clustering *clustering)
{
    if (!clustering)
        return;
    for (uint32_t i = 0; i < clustering->clusters.count; i++)
        point_clear(&clustering->means[i]);
    grouping_clear(&clustering->clusters);
    g_free(clustering->means);
    g_free(clustering->typical);
    g_free(clustering->stand_in);
    g_free(clustering);
}

double clustering_looseness(const struct clustering *clustering)
{
    const struct space *space = clustering->ranks->space;
    double sum = 0;
    for (uint32_t i = 0; i < space->count; i++) {
        uint32_t typical = clustering->typical[clustering->clusters.group_of[i]];
        sum += point_overlap_distance(&space->points[i], &space->points[typical]);
    }
    return space->count ? sum / space->count : 0;
}

static int compare_sizes(const void *left, const void *right, void *data)
{
    const struct subset *clusters = data;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return COMPARE(clusters[b].count, clusters[a].count);
}

uint32_t *clustering_largest(const struct clustering *clustering, uint32_t count)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < clustering->clusters.count; i++)
        g_array_append_val(order, i);
    /* The sort is stable: of equal clusters, the first wins.  */
    g_array_sort_with_data(order, compare_sizes, clustering->clusters.groups);
    g_array_sort(g_array_set_size(order, count), order_uint32);
    return (uint32_t *)g_array_free(order, FALSE);
}
