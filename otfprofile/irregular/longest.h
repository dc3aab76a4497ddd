/* The longest of many calls.  Of equal ones, the earliest are kept.  */
#pragma once

#include "otfprofile/irregular/timing.h"

/* Set "shortest", and leave the rest zero.  */
struct longest {
    uint64_t shortest; /* only longer calls are worth offering; rises once the set is full */
    GArray *calls;     /* at most TIMING_WORST_CALLS of struct call, in no order; or NULL */
};

/* CALL is later than those before it, and longer than set->shortest.  */
void longest_add(struct longest *set, const struct call *call);
