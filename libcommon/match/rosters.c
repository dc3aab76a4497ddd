#include "match/rosters.h"

static int compare_indexes(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

struct rosters rosters_new(const struct definitions *definitions)
{
    struct rosters rosters = {definitions, g_new0(uint32_t *, definitions->communicator_count)};
    for (uint32_t i = 0; i < definitions->communicator_count; i++) {
        const uint32_t *members = definitions->communicators[i].members;
        uint32_t count = definitions->communicators[i].member_count, ascending = 1;
        while (ascending < count && members[ascending - 1] <= members[ascending])
            ascending++;
        if (ascending < count) {
            rosters.sorted[i] = g_memdup2(members, count * sizeof *members);
            qsort(rosters.sorted[i], count, sizeof *members, compare_indexes);
        }
    }
    return rosters;
}

void rosters_clear(struct rosters *rosters)
{
    for (uint32_t i = 0; i < rosters->definitions->communicator_count; i++)
        g_free(rosters->sorted[i]);
    g_clear_pointer(&rosters->sorted, g_free);
}

uint32_t rosters_size(const struct rosters *rosters, uint32_t communicator)
{
    if (communicator == NO_INDEX)
        return 0;
    const struct communicator *defined = &rosters->definitions->communicators[communicator];
    return defined->is_self ? 1 : defined->member_count;
}

static bool lists(const struct rosters *rosters, uint32_t communicator, uint32_t process)
{
    if (communicator == NO_INDEX)
        return false;
    const struct communicator *defined = &rosters->definitions->communicators[communicator];
    const uint32_t *sorted = rosters->sorted[communicator];
    return defined->member_count && bsearch(&process, sorted ? sorted : defined->members,
                                            defined->member_count, sizeof process, compare_indexes);
}

uint32_t rosters_endpoint(const struct rosters *rosters, uint32_t communicator, uint32_t process)
{
    if (process == NO_INDEX || rosters->definitions->processes[process].kind == PROCESS_RANK ||
        lists(rosters, communicator, process))
        return process;
    return definitions_rank_of(rosters->definitions, process);
}

bool rosters_include(const struct rosters *rosters, uint32_t communicator, uint32_t process)
{
    uint32_t size = rosters_size(rosters, communicator);
    return !size || size == rosters->definitions->process_count ||
           lists(rosters, communicator, rosters_endpoint(rosters, communicator, process));
}
