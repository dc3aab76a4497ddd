/* Which collectives a team has of each communicator.  Private to match/.  */
#pragma once

#include "match/records.h"
#include "match/rosters.h"

struct extent {
    uint32_t communicator;
    uint32_t first, end; /* sequence numbers; both 0 if there are none */
    /* Some are made by threads, whose numbers are known only once their lanes are merged.  */
    uint32_t threaded;
    uint32_t synchronises; /* in some, every member waits for all */
};

/* The first is for collectives without a communicator.  */
static inline size_t extent_index(uint32_t communicator)
{
    return (uint32_t)(communicator + 1);
}

/* The same on every member.  Free the result with g_free.  */
struct extent *extents_find(const struct rosters *rosters, struct ranks *ranks,
                            const struct collection *records);

/* The first of RECORDS from FROM up to END that is a barrier or an N x N, or END.  */
uint32_t next_synchronising(const struct record *records, uint32_t from, uint32_t end);
