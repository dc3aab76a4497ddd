/* Durations on a logarithmic scale, with 32 levels to each power of two.  A record has the level of
   the longest call that needs it, and stays if that reaches the threshold.  */
#pragma once

#include "util/number.h"

enum {
    LEVEL_BITS = 5,
    LEVEL_NEVER = 0,
    LEVEL_LOWEST = 1, /* as a threshold, it drops nothing more */
    LEVEL_ALWAYS = 64 << LEVEL_BITS,
    LEVEL_COUNT
};

static inline unsigned level_of(uint64_t ticks)
{
    unsigned shift = 63U - LEVEL_BITS - (unsigned)__builtin_clzll(ticks | 1U << LEVEL_BITS);
    return LEVEL_LOWEST + (shift << LEVEL_BITS) + (unsigned)(ticks >> shift);
}

/* The shortest duration of LEVEL, which level_of gave.  */
static inline uint64_t level_ticks(unsigned level)
{
    unsigned step = level - LEVEL_LOWEST, shift = MAX(step >> LEVEL_BITS, 1) - 1;
    return (uint64_t)(step - (shift << LEVEL_BITS)) << shift;
}

enum record_class {
    RECORDS_OF_CALLS,      /* and others that are not in the next two */
    RECORDS_OF_OPERATIONS, /* and of the calls that hold them */
    RECORDS_OF_SAMPLES,
    RECORD_CLASSES
};

/* How many records have each level.  */
struct histogram {
    uint64_t counts[RECORD_CLASSES][LEVEL_COUNT];
};

/* What decides on a record with a level.  */
struct threshold {
    unsigned level;
    bool keeps_operations; /* whatever their level */
};

static inline bool threshold_keeps(struct threshold threshold, unsigned level, bool of_operation)
{
    return level >= threshold.level || (of_operation && threshold.keeps_operations);
}
