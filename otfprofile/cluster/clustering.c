#include "otfprofile/cluster/clustering.h"

#include <math.h>

#include "otfprofile/cluster/clinkage.h"
#include "otfprofile/cluster/kmeans.h"
#include "util/idlist.h"
#include "util/order.h"

/* Distances within this part of the mean's length are a tie, which rounding must not decide.  */
#define TIE 1e-12

static uint32_t most_typical(const struct rank_set *ranks, struct subset cluster,
                             const struct point *mean)
{
    uint32_t typical = cluster.members[0];
    double least = INFINITY, tie = TIE * mean->length;
    for (uint32_t i = 0; i < cluster.count; i++) {
        uint32_t point = cluster.members[i];
        double distance = point_euclidean_distance(&ranks->space->points[point], mean);
        if (distance < least - tie ||
            (distance <= least + tie && ranks->heads[point] < ranks->heads[typical])) {
            least = distance;
            typical = point;
        }
    }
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

static struct grouping find_clusters(struct space *space, const struct method *method)
{
    if (space->count == 0)
        return (struct grouping){0};
    g_autofree uint32_t *labels = g_new(uint32_t, space->count);
    if (method->algorithm == ALGORITHM_KMEANS)
        kmeans_label(space, method->count, labels);
    else if (method->count > 0)
        clinkage_label_count(space, method->count, labels);
    else
        clinkage_label_below(space, method->threshold, labels);
    return grouping_of_labels(labels, space->count);
}

struct clustering *clustering_new(const struct rank_set *ranks, const struct method *method)
{
    const struct definitions *definitions = ranks->profile->definitions;
    struct grouping clusters = find_clusters(ranks->space, method);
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
        clustering->typical[i] = most_typical(ranks, clusters.groups[i], &clustering->means[i]);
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

char *clustering_format_members(const struct clustering *clustering, uint32_t cluster,
                                size_t longest)
{
    const struct rank_set *ranks = clustering->ranks;
    struct subset members = clustering->clusters.groups[cluster];
    g_autofree uint32_t *ids = g_new(uint32_t, members.count);
    for (uint32_t i = 0; i < members.count; i++)
        ids[i] = ranks->profile->definitions->processes[ranks->heads[members.members[i]]].id;
    qsort(ids, members.count, sizeof *ids, order_uint32);
    g_autofree char *all = idlist_format(ids, members.count);
    char *cut = strlen(all) > longest ? g_strrstr_len(all, (gssize)longest, ",") : NULL;
    if (!cut)
        return g_steal_pointer(&all);
    *cut = '\0';
    return g_strconcat(all, ",...", NULL);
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
