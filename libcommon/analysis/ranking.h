/* The largest few of many.  */
#pragma once

#include "util/number.h"

enum {
    RANKING_CAPACITY = 64
};

/* Set the limit and leave the rest zero.  Of equal weights, the one offered first ranks first.  */
struct ranking {
    size_t limit;          /* at most RANKING_CAPACITY */
    size_t count, omitted; /* of those offered */
    uint32_t indexes[RANKING_CAPACITY];
    double weights[RANKING_CAPACITY];
};

void ranking_offer(struct ranking *ranking, uint32_t index, double weight);
