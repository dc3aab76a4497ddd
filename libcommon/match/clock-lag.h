/* A clock that is ahead breaks no order if its process is always early.  Its one sign is that the
   process seems to leave each collective later than the others, by a steady amount.  Private to
   match/.  */
#pragma once

#include "metric/keyed.h"

/* Of the barriers and N x N collectives on one channel.  All zero is empty.  */
struct clock_lags {
    struct keyed_rows members;
    uint64_t collectives;
};

/* Whether a member that leaves LAG after the first is too late for a collective that took the
   first DURATION, from the last arrival on.  */
static inline bool clock_lag_stands_out(uint64_t lag, uint64_t duration)
{
    return lag / 4 > duration;
}

/* For each such LAG of MEMBER, in order.  IS_INSIDE: of the interval.  */
void clock_lags_add(struct clock_lags *lags, uint32_t member, uint64_t lag, bool is_inside);

/* The sum of the lags of those members that have a steady one.  Leaves LAGS empty.  */
uint64_t clock_lags_take(struct clock_lags *lags);
