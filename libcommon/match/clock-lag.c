#include "match/clock-lag.h"

enum {
    FEWEST_STEADY = 6,
    /* A lag is steady if it differs from the one before by at most 1 / TOLERANCE.  */
    TOLERANCE = 10
};

struct member_lag {
    uint64_t last, steady, ticks;
};

void clock_lags_add(struct clock_lags *lags, uint32_t member, uint64_t lag, bool is_inside)
{
    struct member_lag *own = keyed_rows_get(&lags->members, member, sizeof *own);
    if (MAX(lag, own->last) - MIN(lag, own->last) <= lag / TOLERANCE) {
        own->steady++;
        own->ticks = add_saturating(own->ticks, is_inside ? lag : 0);
    }
    own->last = lag;
}

uint64_t clock_lags_take(struct clock_lags *lags)
{
    g_autoptr(GArray) members = keyed_rows_take_array(&lags->members, sizeof(struct member_lag));
    uint64_t ticks = 0;
    for (guint i = 0; i < members->len; i++) {
        const struct member_lag *own = &g_array_index(members, struct member_lag, i);
        if (own->steady >= FEWEST_STEADY && 4 * own->steady >= 3 * lags->collectives)
            ticks = add_saturating(ticks, own->ticks);
    }
    lags->collectives = 0;
    return ticks;
}
