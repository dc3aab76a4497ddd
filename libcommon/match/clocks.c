#include "match/clocks.h"

int64_t clock_offset(const struct clock_knot *knots, size_t count, uint64_t time)
{
    if (!count)
        return 0;
    const struct clock_knot *low = knots, *high = knots + count - 1;
    if (time <= low->time || time >= high->time)
        return time <= low->time ? low->offset : high->offset;
    while (high - low > 1) {
        const struct clock_knot *middle = low + (high - low) / 2;
        *(middle->time <= time ? &low : &high) = middle;
    }
    int128 rise = (int128)high->offset - low->offset;
    return (int64_t)(low->offset + rise * (time - low->time) / (high->time - low->time));
}

uint64_t clocks_recorded(const struct clocks *clocks, uint32_t process, uint64_t time)
{
    if (!clocks_are_corrected(clocks))
        return time;
    uint64_t low = 0, high = UINT64_MAX;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (clocks_correct(clocks, process, middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void clocks_clear(struct clocks *clocks)
{
    g_free(clocks->of);
    g_free(clocks->knots);
    *clocks = (struct clocks){0};
}
