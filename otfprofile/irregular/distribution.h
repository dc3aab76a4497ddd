/* The distribution of durations, in memory that does not grow with their number.  The first few are
   kept as they are.  Beyond that they are counted in bins, 64 to each power of two, so that the
   middle of a bin is within 0.8 % of all that it holds.  Merging gives the same in any order.  */
#pragma once

#include "util/number.h"

enum {
    DISTRIBUTION_EXACT = 128,
    DISTRIBUTION_BIN_BITS = 6
};

/* All zero is an empty one.  */
struct distribution {
    uint64_t count, minimum, maximum;
    uint64_t *cells;           /* the values themselves, or with bins their counts */
    uint32_t first_bin, width; /* of the bins in use; the width is 0 while values are exact */
    uint32_t room;             /* for exact values */
    uint128 sum;
};

/* A value, and how often it occurs.  */
struct tally {
    uint64_t value, count;
};

static inline uint32_t distribution_bin(uint64_t value)
{
    unsigned top_bit = 63U - (unsigned)__builtin_clzll(value | 1U << DISTRIBUTION_BIN_BITS);
    unsigned shift = top_bit - DISTRIBUTION_BIN_BITS;
    return (shift << DISTRIBUTION_BIN_BITS) + (uint32_t)(value >> shift);
}

/* The greatest value that shares a bin with VALUE.  */
uint64_t distribution_bin_end(uint64_t value);

/* For distribution_add, when there is no place for VALUE yet.  */
void distribution_add_slowly(struct distribution *distribution, uint64_t value);

static inline void distribution_add(struct distribution *distribution, uint64_t value)
{
    uint32_t cell = distribution_bin(value) - distribution->first_bin;
    if (G_LIKELY(cell < distribution->width)) {
        distribution->cells[cell]++;
    } else if (distribution->count < distribution->room && !distribution->width) {
        distribution->cells[distribution->count] = value;
    } else {
        distribution_add_slowly(distribution, value);
        return;
    }
    distribution->count++;
    distribution->sum += value;
    distribution->minimum = MIN(distribution->minimum, value);
    distribution->maximum = MAX(distribution->maximum, value);
}

void distribution_clear(struct distribution *distribution);

/* Replaces TALLIES with the struct tally of each value or bin, ascending.  */
void distribution_list(const struct distribution *distribution, GArray *tallies);

/* The value of the nearest rank, in TALLIES as listed from DISTRIBUTION, which is not empty.  */
uint64_t distribution_percentile(const struct distribution *distribution, const GArray *tallies,
                                 unsigned percent);

/* Appends DISTRIBUTION, which is not empty, to BYTES: about two bytes for each of its TALLIES.  */
void distribution_pack(const struct distribution *distribution, const GArray *tallies,
                       GArray *bytes);

/* Adds the packed one at BYTES to DISTRIBUTION, and returns where the next starts.  */
const uint8_t *distribution_merge(struct distribution *distribution, const uint8_t *bytes);
