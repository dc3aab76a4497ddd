/* What ranks do, apart from how long it takes: their peers, and the call paths that they run.  */
#pragma once

#include "metric/profile.h"
#include "otfprofile/cluster/grouping.h"

/* Calls that hold this part of a rank's time are worth keeping the rank for.  */
#define BEHAVIOUR_LEAST_SHARE 0.01

/* Ways to divide the ranks, from the finest to none.  */
enum division {
    DIVISION_PATHS_AND_PEERS,
    DIVISION_PEERS,
    DIVISION_UNIQUE_RANKS,
    DIVISION_NONE,
    DIVISION_COUNT
};

struct behaviour {
    /* By family: how many other ranks it exchanges messages with, and the part of its time that is
       in functions which no other runs.  */
    uint32_t *peers;
    double *unique_share;
    /* Of families.  KMEANS never joins two groups.  */
    struct grouping divisions[DIVISION_COUNT];
};

/* FAMILIES groups the processes of PROFILE by their ranks.  */
struct behaviour behaviour_find(const struct profile *profile, const struct grouping *families);
void behaviour_clear(struct behaviour *behaviour);
