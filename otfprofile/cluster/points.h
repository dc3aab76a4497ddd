/* What is clustered: sparse vectors of exclusive time by function, and their distances.  */
#pragma once

#include "util/number.h"

struct point {
    const uint32_t *functions; /* ascending; equal lists are one list */
    double *ticks;
    uint32_t count;
    uint32_t hard_group;
    double total, length; /* the sum of the ticks, and their Euclidean norm */
};

struct space {
    struct point *points;
    uint32_t count;
    double least_scale; /* for KMEANS, a shorter point counts as this long */

    /* The sum that is being made.  */
    double *sums; /* by function */
    bool *present;
    GArray *functions;
    GHashTable *lists;
};

/* The caller fills the COUNT points, with space_take.  */
struct space *space_new(uint32_t count, uint32_t function_count);
void space_free(struct space *space);

/* Both add to the sum, which space_take divides, returns and empties.  Clear a point that does not
   become one of the space's own.  */
void space_add(struct space *space, uint32_t function, double ticks);
void space_add_point(struct space *space, const struct point *point, double weight);
struct point space_take(struct space *space, double divisor);
void point_clear(struct point *point);

/* Gives all points one list of functions, if few zeros fill the gaps.  That changes no distance,
   but makes each several times as quick.  */
void space_align(struct space *space);

/* Some of a space's points.  */
struct subset {
    uint32_t *members;
    uint32_t count;
};

/* SUBSET is not empty.  WEIGHTS are by point; NULL makes them equal.  */
struct point space_mean(struct space *space, struct subset subset, const double *weights);

/* Both are metrics: the triangle inequality holds.  Hard groups are INFINITY apart.  */
typedef double distance_function(const struct point *a, const struct point *b);

double point_euclidean_distance(const struct point *a, const struct point *b);

/* 1 - sum(min) / sum(max), from 0 to 1.  */
double point_overlap_distance(const struct point *a, const struct point *b);

/* The same if it is below LIMIT, else some value from LIMIT up to it.  */
double point_overlap_distance_within(const struct point *a, const struct point *b, double limit);
