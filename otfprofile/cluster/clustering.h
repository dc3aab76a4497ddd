/* Clusters of ranks, and which process would stand for which in a shrunk trace.  */
#pragma once

#include "otfprofile/cluster/ranks.h"

enum algorithm {
    ALGORITHM_KMEANS,
    ALGORITHM_CLINKAGE
};

struct method {
    enum algorithm algorithm;
    uint32_t count;   /* of clusters; 0 leaves it to the algorithm */
    double threshold; /* for CLINKAGE without a count */
};

struct clustering {
    const struct rank_set *ranks;
    struct grouping clusters; /* of points */
    struct point *means;      /* by cluster */
    uint32_t *typical;        /* by cluster: the point that stands for it */
    /* By process: the one that stays for it, which may be itself.  NO_INDEX without a stream.  */
    uint32_t *stand_in;
};

struct clustering *clustering_new(const struct rank_set *ranks, const struct method *method);
void clustering_free(struct clustering *clustering);

/* The mean overlap distance of the ranks from their representatives.  */
double clustering_looseness(const struct clustering *clustering);

/* The numbers of the COUNT largest clusters, ascending.  Free the result with g_free.  */
uint32_t *clustering_largest(const struct clustering *clustering, uint32_t count);
