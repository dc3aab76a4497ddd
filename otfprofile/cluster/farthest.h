/* The farthest pair of points by overlap distance, mostly without trying every pair.  */
#pragma once

#include "otfprofile/cluster/points.h"

struct remote_point {
    double distance;
    uint32_t point;
};

/* The members of SUBSET, the farthest from PIVOT first.  Free the result with g_free.  */
struct remote_point *farthest_first(const struct space *space, struct subset subset,
                                    const struct point *pivot);

/* The greatest distance from a member of A to one of B, but at least FROM.  Once it is known to
   reach LIMIT, the result is any value that does.  A and B are disjoint, or the same.  */
double farthest_distance(struct space *space, struct subset a, struct subset b, double from,
                         double limit);
