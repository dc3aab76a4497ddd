/* What irregular calls have in common.  */
#pragma once

#include "otfprofile/irregular/timing.h"

/* How CALLS recur, which are of one kind and process, the earliest first.  Unless they are
   COMPLETE, others lie between them.  */
struct period pattern_period(const struct call *calls, size_t count, bool complete);

/* The period that KINDS, the struct kind_row of several processes, mostly agree on.  */
struct period pattern_common_period(const GArray *kinds);

/* The times at which all of some processes are in an irregular call.  */
struct strikes {
    uint64_t count;
    uint64_t calls; /* that take part in them */
    uint64_t worst; /* the start of the one that loses the most time */
};

/* CALLS are the earliest first, and PROCESSES could have made them.  */
struct strikes pattern_strikes(const GArray *calls, uint32_t processes);
