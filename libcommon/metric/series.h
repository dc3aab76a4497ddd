/* The samples of one counter on one process, read by the counter's type and scope.  */
#pragma once

#include "metric/counters.h"

/* Set "definition" and "row.counter", and the rest to zero.  */
struct series {
    const struct counter *definition;
    struct counter_row row; /* its growth is always up to date */
    struct sample previous;
    uint64_t first_time, previous_time;
    double sum, integral;
    double most_growth;
    /* Samples: above all earlier ones, below the previous one, and below an earlier one.  */
    uint64_t highs, lows, lows_since_high, below_maximum;
    uint64_t back_at_start; /* of the latter, those not above the first */
};

/* A step down counts as growth too, since it is usually a stray sample, which the next makes up
   for.  */
void series_add(struct series *series, const struct sample *sample, uint64_t time);

struct counter_row series_finish(struct series *series);
