/* CLINKAGE: complete linkage by overlap distance, within each hard group.  Above CLINKAGE_EXACT
   points, it merges in another order than the closest first.  */
#pragma once

#include "otfprofile/cluster/points.h"

enum {
    CLINKAGE_EXACT = 4096
};

/* Labels the points of SPACE so that any two of a cluster are less than THRESHOLD apart.  */
void clinkage_label_below(struct space *space, double threshold, uint32_t *labels);

/* Labels them with COUNT clusters, but no more than the points and no fewer than the hard groups.
   SPACE is not empty.  */
void clinkage_label_count(struct space *space, uint32_t count, uint32_t *labels);
