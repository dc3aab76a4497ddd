/* Each counter of a process over time, bounded by merging the samples that are close together.  */
#pragma once

#include "metric/collector.h"
#include "metric/interval.h"

/* A counter from the end of its previous step up to "end".  Its first step has no length, and its
   last, which holds the last sample, never ends.  Steps ascend by counter, then time.  */
struct curve_step {
    uint64_t end;
    uint32_t counter;
    float low, high; /* of its level */
    float rate;      /* of its growth, per tick */
};

/* Set the limits, and the rest to zero.  */
struct curve_maker {
    size_t limit;         /* of the steps of one counter */
    unsigned least_shift; /* samples within 2^least_shift ticks are merged in any case */
    GPtrArray *curves;    /* by counter */
};

void curve_maker_consume(struct curve_maker *maker, const struct track *track,
                         const struct slice *slice);

/* Returns the struct curve_step of all counters.  */
struct rows curve_maker_finish(struct curve_maker *maker);

/* The steps of COUNTER among ALL that overlap RANGE, and the one before.  They replace those of
   DETAIL, if there are any, only where that ends.  Unref the array.  */
GArray *curve_extract(struct rows all, struct rows detail, uint32_t counter,
                      struct tick_range range);
