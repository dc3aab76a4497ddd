/* What sets one cluster apart from another.  */
#pragma once

#include "otfprofile/cluster/points.h"
#include "view/names.h"

enum {
    MOST_TRAITS = 3
};

struct trait {
    uint32_t function;
    double own, other; /* mean ticks */
};

/* Fills TRAITS, the largest differences first, and returns how many there are.  Work comes before
   waiting, which is only its effect.  */
size_t traits_find(const struct definitions *definitions, const struct point *own,
                   const struct point *other, struct trait traits[MOST_TRAITS]);

/* Such as "3.0 times as long in compute".  Free the result with g_free.  */
char *trait_describe(const struct trait *trait, const struct definitions *definitions,
                     const struct names *names);
