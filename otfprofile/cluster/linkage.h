/* Complete linkage without a table of distances.  */
#pragma once

#include "otfprofile/cluster/points.h"

/* Merges the closest two of the COUNT GROUPS, the earliest on a tie, while their farthest members
   are less than THRESHOLD apart and more than FEWEST groups are left.  Labels each member with a
   point of its cluster.  */
void linkage_merge(struct space *space, const struct subset *groups, uint32_t count,
                   double threshold, uint32_t fewest, uint32_t *labels);
