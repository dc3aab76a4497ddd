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
};

/* Returns false if an accumulating, unsigned counter went down.  That step counts too, since
   it is usually a stray sample, which the next makes up for.  */
bool series_add(struct series *series, const struct sample *sample, uint64_t time);

struct counter_row series_finish(struct series *series);
