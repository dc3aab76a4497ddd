#include "otfprofile/cluster/groups.h"

#include "util/i18n.h"
#include "view/units.h"

enum {
    LONGEST_MEMBERS = 16
};

static char *label_of(const struct clustering *clustering, uint32_t cluster)
{
    g_autofree char *ids =
        rank_set_format(clustering->ranks, clustering->clusters.groups[cluster], LONGEST_MEMBERS);
    /* TRANSLATORS: The number of a cluster, and the ids of its processes, such as 2-5,7.  */
    return g_strdup_printf(
        P_("Cluster %u (id %s)", "Cluster %u (ids %s)", clustering->clusters.groups[cluster].count),
        cluster + 1, ids);
}

struct cluster_groups cluster_groups_set(const struct clustering *clustering,
                                         struct analysis_options *options)
{
    const struct rank_set *ranks = clustering->ranks;
    uint32_t count = clustering->clusters.count;
    uint32_t process_count = ranks->profile->definitions->process_count;
    uint32_t named = count <= options->groups ? count : options->groups - 1;
    struct cluster_groups groups = {g_new(uint32_t, process_count),
                                    g_ptr_array_new_with_free_func(g_free)};
    g_autofree uint32_t *largest = clustering_largest(clustering, named);
    g_autofree uint32_t *group_of_cluster = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        group_of_cluster[i] = named;
    for (uint32_t i = 0; i < named; i++) {
        group_of_cluster[largest[i]] = i;
        g_ptr_array_add(groups.labels, label_of(clustering, largest[i]));
    }
    uint32_t rest = count - named;
    if (rest > 0)
        g_ptr_array_add(groups.labels,
                        g_strdup_printf(named ? P_("%s other cluster", "%s other clusters", rest)
                                              : P_("%s cluster", "%s clusters", rest),
                                        units_count(rest).text));

    for (uint32_t i = 0; i < process_count; i++) {
        uint32_t point = ranks->families.group_of[i];
        groups.group_of[i] = point != NO_INDEX && ranks->profile->selected[i]
                                 ? group_of_cluster[clustering->clusters.group_of[point]]
                                 : NO_INDEX;
    }
    options->group_of = groups.group_of;
    options->group_count = groups.labels->len;
    options->group_labels = (const char *const *)groups.labels->pdata;
    return groups;
}

void cluster_groups_clear(struct cluster_groups *groups)
{
    g_clear_pointer(&groups->group_of, g_free);
    g_clear_pointer(&groups->labels, g_ptr_array_unref);
}
