/* What the analyses of a whole run need to know of each process from metric/thread-use.h.  */
#pragma once

#include "metric/profile.h"

/* Times are ticks.  All zero for a device, or a process without events.  */
struct core {
    bool is_core;   /* not if it only creates and joins threads */
    bool is_worker; /* it is idle in the tracer's root frame */
    uint64_t useful;
    uint64_t untraced; /* the part of that outside any call, or in the root frame */
    uint64_t runtime;  /* forking, joining, creating and unlocking */
                       /* Only of a rank.  If it has more threads than cores, they come and go.  */
    uint32_t rank_cores, rank_threads;
    uint64_t span;
};

struct cores {
    struct core *of; /* by process; free it with g_free */
    uint32_t count, ranks;
};

struct cores cores_of_profile(const struct profile *profile);
