/* KMEANS: clusters around means, by Euclidean distance.  */
#pragma once

#include "otfprofile/cluster/points.h"

enum {
    KMEANS_MOST_HARD_GROUPS = 64
};

/* Labels the points of SPACE, which is not empty, with COUNT clusters, or one for each point if
   that is fewer.  With a COUNT of 0, finds as many as stand out from the noise.  No cluster
   spans hard groups, of which there are at most COUNT, or KMEANS_MOST_HARD_GROUPS.  */
void kmeans_label(struct space *space, uint32_t count, uint32_t *labels);
