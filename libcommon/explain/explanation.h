/* What changes would gain: those that the user names, and removing each root cause.  */
#pragma once

#include "explain/assumptions.h"
#include "explain/causes.h"
#include "explain/what-if.h"

struct explanation {
    uint64_t run_ticks;
    GArray *changes;           /* struct change */
    unsigned asked;            /* how many of them the caller gave */
    struct root_causes causes; /* its list is NULL unless they were asked for */
    struct assumptions assumptions;
};

/* Replays the profile, waits and phases of REPLAY, whose other members are not used.  CHANGES gets
   its results, and with FIND_CAUSES the ideal network too.  That one's run time is also set in
   PROFILE.  All ranks call this, and the root gets the results.  */
struct explanation *explanation_make(struct replay replay, struct profile *profile, GArray *changes,
                                     bool find_causes, struct trace *trace,
                                     const struct scan_options *options, GError **error);

void explanation_free(struct explanation *explanation);
