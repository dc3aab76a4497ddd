/* Cuts a space into cells around seeds that lie far apart, without any randomness.  */
#pragma once

#include "otfprofile/cluster/points.h"

struct seeding {
    distance_function *distance;
    uint32_t most;        /* seeds */
    const double *scales; /* by point: what its distance is measured in; NULL: 1 */
    double near_enough;   /* stop once every point is nearer than this to a seed */
};

/* Each seed is the point farthest from all earlier ones, so an outlier gets a cell of its own.
   Labels every point with its nearest seed, which is a point too.  The space is not empty.  */
void seeds_spread(const struct space *space, const struct seeding *seeding, uint32_t *labels);
