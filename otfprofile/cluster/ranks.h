/* The ranks of a profile as points.  A rank is kept or dropped together with its threads, so their
   time is added to its own.  */
#pragma once

#include "otfprofile/cluster/behaviour.h"

struct rank_set {
    const struct profile *profile;
    /* For each point, the processes with a stream under one rank, of which some were read.  */
    struct grouping families;
    uint32_t *heads; /* by point: the rank itself or, if that has no stream, its first thread */
    double *weights; /* by point: the ranks of the run that it stands for in a shrunk trace */
    uint32_t *process_weights; /* the same by process */
    struct space *space;       /* exclusive ticks without start-up */
    /* The same points, but only their work: waiting is the effect of others' work.  After the last
       function comes one for work outside any call.  */
    struct space *work;
    struct behaviour behaviour;
};

/* With BY_CALLS, only points with equal numbers of calls of each function share a hard group.  */
struct rank_set *rank_set_new(const struct profile *profile, bool by_calls);
void rank_set_free(struct rank_set *ranks);

/* The ids of the ranks MEMBERS as ranges, cut to about LONGEST bytes.  Free it with g_free.  */
char *rank_set_format(const struct rank_set *ranks, struct subset members, size_t longest);
