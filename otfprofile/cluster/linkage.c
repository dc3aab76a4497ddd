/* Each cluster remembers only the nearest of the later ones.  A merge never brings clusters closer,
   so a distance that is out of date is still a lower bound, and is taken again only when it has
   become the least of all.  */
#include "otfprofile/cluster/linkage.h"

#include "otfprofile/cluster/farthest.h"

struct cluster {
    struct subset subset; /* empty once it is merged into another */
    double distance;
    uint32_t nearest; /* NO_INDEX if the distance is only a bound */
};

static void find_nearest(struct space *space, struct cluster *clusters, uint32_t count,
                         uint32_t index, double threshold)
{
    struct cluster *own = &clusters[index];
    double bound = own->distance;
    own->distance = threshold;
    for (uint32_t i = index + 1; i < count && own->distance > bound; i++) {
        if (clusters[i].subset.count == 0)
            continue;
        double distance =
            farthest_distance(space, own->subset, clusters[i].subset, bound, own->distance);
        if (distance < own->distance) {
            own->distance = distance;
            own->nearest = i;
        }
    }
}

static void merge_with_nearest(struct cluster *clusters, uint32_t index, double threshold)
{
    uint32_t other = clusters[index].nearest;
    struct subset *kept = &clusters[index].subset, *gone = &clusters[other].subset;
    kept->members = g_renew(uint32_t, kept->members, kept->count + gone->count);
    memcpy(kept->members + kept->count, gone->members, gone->count * sizeof *gone->members);
    kept->count += gone->count;
    g_free(gone->members);
    clusters[other] = (struct cluster){.distance = threshold, .nearest = NO_INDEX};
    for (uint32_t i = 0; i < other; i++)
        if (clusters[i].nearest == index || clusters[i].nearest == other)
            clusters[i].nearest = NO_INDEX;
}

/* NO_INDEX if none is below THRESHOLD.  */
static uint32_t least_distant(const struct cluster *clusters, uint32_t count, double threshold)
{
    uint32_t least = NO_INDEX;
    for (uint32_t i = 0; i < count; i++)
        if (clusters[i].distance < threshold) {
            threshold = clusters[i].distance;
            least = i;
        }
    return least;
}

void linkage_merge(struct space *space, const struct subset *groups, uint32_t count,
                   double threshold, uint32_t fewest, uint32_t *labels)
{
    g_autofree struct cluster *clusters = g_new(struct cluster, count);
    for (uint32_t i = 0; i < count; i++)
        clusters[i] = (struct cluster){
            .subset = {g_memdup2(groups[i].members, groups[i].count * sizeof(uint32_t)),
                       groups[i].count},
            .nearest = NO_INDEX};

    for (uint32_t left = count; left > fewest;) {
        uint32_t next = least_distant(clusters, count, threshold);
        if (next == NO_INDEX)
            break;
        if (clusters[next].nearest == NO_INDEX) {
            find_nearest(space, clusters, count, next, threshold);
        } else {
            merge_with_nearest(clusters, next, threshold);
            left--;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        struct subset subset = clusters[i].subset;
        for (uint32_t j = 0; j < subset.count; j++)
            labels[subset.members[j]] = subset.members[0];
        g_free(subset.members);
    }
}
