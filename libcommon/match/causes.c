/* Lays each delay to the functions in which the late process spent more time.  */
#include "match/spans.h"

/* WHOLE * PART / ALL, with PART at most ALL.  Only past 2^64 ticks does it drop low bits.  */
static uint128 portion(uint128 whole, uint128 part, uint128 all)
{
    for (; all >> 64; all >>= 1)
        part >>= 1;
    return whole / all * part + whole % all * part / all;
}

/* No function gets more than its excess: what is left over is unexplained.  */
static void share_delay(GArray *causes, uint32_t index, uint128 ticks,
                        const struct excess *excesses, size_t count)
{
    uint128 all = 0;
    for (size_t i = 0; i < count; i++)
        all += excesses[i].ticks > 0 ? (uint128)excesses[i].ticks : 0;
    uint128 seen = 0, given = 0;
    for (size_t i = 0; i < count; i++) {
        if (excesses[i].ticks <= 0)
            continue;
        /* Rounding the running sum loses no tick.  */
        seen += (uint128)excesses[i].ticks;
        struct cause cause = {(all > ticks ? portion(ticks, seen, all) : seen) - given, index,
                              (uint32_t)excesses[i].function};
        given += cause.ticks;
        if (cause.ticks)
            g_array_append_val(causes, cause);
    }
    struct cause rest = {ticks - given, index, CAUSE_UNEXPLAINED};
    if (rest.ticks)
        g_array_append_val(causes, rest);
}

GArray *causes_share(const GArray *delays, const GArray *excesses)
{
    GArray *causes = g_array_new(FALSE, FALSE, sizeof(struct cause));
    for (guint delay = 0, first = 0, end = 0; delay < delays->len; delay++, first = end) {
        while (end < excesses->len && g_array_index(excesses, struct excess, end).delay == delay)
            end++;
        share_delay(causes, delay, g_array_index(delays, struct delay, delay).ticks,
                    first < end ? &g_array_index(excesses, struct excess, first) : NULL,
                    end - first);
    }
    return causes;
}
