/* The clusters as the process groups of the report's charts.  */
#pragma once

#include "analysis/analysis.h"
#include "otfprofile/cluster/clustering.h"

struct cluster_groups {
    uint32_t *group_of; /* by process */
    GPtrArray *labels;
};

/* Makes them the groups of OPTIONS, which they must outlive.  If there are more clusters than
   options->groups, the smallest share the last group.  */
struct cluster_groups cluster_groups_set(const struct clustering *clustering,
                                         struct analysis_options *options);
void cluster_groups_clear(struct cluster_groups *groups);
