#include "otfprofile/cluster/seeds.h"

#include <math.h>

void seeds_spread(const struct space *space, const struct seeding *seeding, uint32_t *labels)
{
    uint32_t most = MIN(seeding->most, space->count);
    g_autofree uint32_t *seeds = g_new0(uint32_t, most);
    g_autofree double *between = g_new0(double, most); /* from each seed to the newest */
    g_autofree double *nearest = g_new(double, space->count);
    for (uint32_t i = 0; i < space->count; i++) {
        nearest[i] = INFINITY;
        labels[i] = 0;
    }
    for (uint32_t count = 0, next = 0; count < most; count++) {
        const struct point *seed = &space->points[next];
        seeds[count] = next;
        labels[next] = count;
        nearest[next] = -1; /* never chosen again, even among equal points */
        for (uint32_t i = 0; i < count; i++)
            between[i] = seeding->distance(&space->points[seeds[i]], seed);

        double farthest = -1;
        for (uint32_t i = 0; i < space->count; i++) {
            if (nearest[i] < 0)
                continue;
            if (between[labels[i]] <= 2 * nearest[i]) {
                double distance = seeding->distance(&space->points[i], seed);
                labels[i] = distance < nearest[i] ? count : labels[i];
                nearest[i] = MIN(nearest[i], distance);
            }
            double remoteness = seeding->scales ? nearest[i] / seeding->scales[i] : nearest[i];
            if (remoteness > farthest) {
                farthest = remoteness;
                next = i;
            }
        }
        if (farthest < seeding->near_enough)
            break;
    }
    for (uint32_t i = 0; i < space->count; i++)
        labels[i] = seeds[labels[i]];
}
