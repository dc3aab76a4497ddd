/* A dependency says that a process, in a call, could not go on before another reached some time.
   Times are those of the corrected clocks: see match/clocks.h.  */
#pragma once

#include "match/vector.h"
#include "metric/waits.h"

struct dependency {
    uint64_t begin, end; /* the call, or the part of it in which the process could wait */
    uint64_t time;       /* when the cause arrived; past "end" only if the clocks are wrong */
    uint32_t row;        /* of the call; may be NO_INDEX for WAIT_IDLE */
    uint32_t cause;      /* the process that is awaited; may be the waiter itself in a group */
    uint8_t pattern;     /* enum wait_pattern */
    bool on_group;       /* the cause is only the last of a group that is awaited as a whole */
};

/* Time in MPI that was not searched for waits has a dependency on nobody.  */
static inline bool dependency_is_unsearched(const struct dependency *dependency)
{
    return dependency->cause == NO_INDEX;
}

/* One arrival in a group.  The last arrival names the group.  */
struct group_member {
    uint64_t last_time, time;
    uint32_t last_process, process;
};

/* All dependencies of the whole run, whatever the interval, and also those where nobody waited.  A
   send is among them only if it is synchronous or had a late receiver.  */
struct dependencies {
    uint32_t process_count;
    struct vector *of;     /* struct dependency, by process; they ascend by begin */
    struct vector members; /* struct group_member, group after group */
};

/* The *COUNT members of the group of DEPENDENCY, which is "on_group".  The result is the same for
   all who wait for one group, so its place in "members" identifies that.  */
const struct group_member *dependencies_group(const struct dependencies *dependencies,
                                              const struct dependency *dependency, size_t *count);

void dependencies_clear(struct dependencies *dependencies);
