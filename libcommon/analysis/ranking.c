#include "analysis/ranking.h"

void ranking_offer(struct ranking *ranking, uint32_t index, double weight)
{
    g_assert(ranking->limit > 0 && ranking->limit <= RANKING_CAPACITY);
    if (ranking->count < ranking->limit) {
        ranking->count++;
    } else {
        ranking->omitted++;
        if (!(weight > ranking->weights[ranking->count - 1]))
            return;
    }
    size_t place = ranking->count - 1;
    for (; place > 0 && weight > ranking->weights[place - 1]; place--) {
        ranking->indexes[place] = ranking->indexes[place - 1];
        ranking->weights[place] = ranking->weights[place - 1];
    }
    ranking->indexes[place] = index;
    ranking->weights[place] = weight;
}
