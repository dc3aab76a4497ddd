#include "otfprofile/cluster/grouping.h"

struct grouping grouping_of_labels(const uint32_t *labels, uint32_t count)
{
    struct grouping grouping = {
        .groups = g_new0(struct subset, count),
        .group_of = g_new(uint32_t, count),
        .storage = g_new(uint32_t, count),
    };
    g_autofree uint32_t *numbers = g_new0(uint32_t, count); /* by label: its group, plus one */
    for (uint32_t i = 0; i < count; i++) {
        grouping.group_of[i] = NO_INDEX;
        if (labels[i] == NO_INDEX)
            continue;
        if (!numbers[labels[i]])
            numbers[labels[i]] = ++grouping.count;
        grouping.group_of[i] = numbers[labels[i]] - 1;
        grouping.groups[grouping.group_of[i]].count++;
    }
    for (uint32_t i = 0, used = 0; i < grouping.count; i++) {
        grouping.groups[i].members = grouping.storage + used;
        used += grouping.groups[i].count;
        grouping.groups[i].count = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        if (labels[i] != NO_INDEX) {
            struct subset *group = &grouping.groups[grouping.group_of[i]];
            group->members[group->count++] = i;
        }
    return grouping;
}

void grouping_clear(struct grouping *grouping)
{
    g_free(grouping->groups);
    g_free(grouping->group_of);
    g_free(grouping->storage);
    *grouping = (struct grouping){0};
}
