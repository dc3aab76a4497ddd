/* Items in groups: from a label for each item to a list for each group.  */
#pragma once

#include "otfprofile/cluster/points.h"

struct grouping {
    struct subset *groups; /* in the order of their first members; each ascends */
    uint32_t count;
    uint32_t *group_of; /* by item */
    uint32_t *storage;
};

/* Items with equal LABELS, which are below COUNT, form a group.  NO_INDEX is in none.  */
struct grouping grouping_of_labels(const uint32_t *labels, uint32_t count);
void grouping_clear(struct grouping *grouping);
