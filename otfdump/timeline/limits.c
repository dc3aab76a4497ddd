#include "otfdump/timeline/limits.h"

void sizes_add(struct sizes *sizes, uint64_t weight, uint64_t bytes)
{
    if (weight == UINT64_MAX) {
        sizes->fixed += bytes;
        return;
    }
    size_t decades = 0;
    for (; weight >= 100; weight /= 10)
        decades++;
    sizes->by_step[90 * decades + weight] += bytes;
}

static uint64_t start_of_step(size_t step)
{
    uint128 scale = 1;
    for (; step >= 100; step -= 90)
        scale *= 10;
    return (uint64_t)MIN(scale * step, UINT64_MAX);
}

uint64_t sizes_pick(const struct sizes *sizes, uint64_t limit)
{
    size_t step = SIZE_STEPS;
    for (uint64_t room = limit - sizes->fixed; step && sizes->by_step[step - 1] <= room; step--)
        room -= sizes->by_step[step - 1];
    return start_of_step(step);
}
