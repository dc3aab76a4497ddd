/* A replay assumes that after a change the program does the same things in the same order.  These
   are the signs that it would not, or that dependencies are missing.  */
#pragma once

#include "replay/replay.h"

struct assumptions {
    uint32_t master; /* a process that serves others as they come, or NO_INDEX */
    bool has_tasks;
    bool lacks_partners; /* some were not read, or their records could not be matched */
    uint64_t cycles;     /* see struct replay */
};

struct assumptions assumptions_check(const struct replay *replay);
