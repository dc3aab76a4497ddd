/* What a profile cannot show, and no finding may therefore claim.  */
#pragma once

#include "metric/profile.h"

/* The time in calls that were not searched for waits, without start-up.  */
struct unsearched_time {
    uint64_t most;     /* ticks of one process */
    uint32_t function; /* its costliest such function; NO_INDEX if there is no such time */
    double total;      /* of all processes */
};

struct unsearched_time unsearched_time_of(const struct profile *profile);
struct unsearched_time unsearched_time_of_process(const struct profile *profile, uint32_t process);

/* Whether the user or otfshrink left out processes, for which the others may wait.  */
bool lacks_processes(const struct profile *profile);

/* Whether so much time is in functions without a name that work cannot be told from MPI.  */
bool lacks_names(const struct profile *profile);
