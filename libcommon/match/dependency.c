#include "match/dependency.h"

const struct group_member *dependencies_group(const struct dependencies *dependencies,
                                              const struct dependency *dependency, size_t *count)
{
    const struct group_member *members = dependencies->members.data;
    size_t first = 0, end = dependencies->members.count;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (members[middle].last_time != dependency->time
                ? members[middle].last_time < dependency->time
                : members[middle].last_process < dependency->cause)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < dependencies->members.count && members[end].last_time == dependency->time &&
           members[end].last_process == dependency->cause)
        end++;
    *count = end - first;
    return *count ? members + first : NULL;
}

void dependencies_clear(struct dependencies *dependencies)
{
    vectors_free(dependencies->of, dependencies->process_count);
    vector_clear(&dependencies->members);
    *dependencies = (struct dependencies){0};
}
