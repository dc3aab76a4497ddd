#include "match/members.h"

static int compare_indexes(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

struct members members_new(const struct definitions *definitions)
{
    struct members members = {definitions, g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(members.sorted, (gint)definitions->communicator_count);
    for (uint32_t i = 0; i < definitions->communicator_count; i++) {
        const uint32_t *list = definitions->communicators[i].members;
        uint32_t count = definitions->communicators[i].member_count, ascending = 1;
        while (ascending < count && list[ascending - 1] <= list[ascending])
            ascending++;
        if (ascending < count) {
            members.sorted->pdata[i] = g_memdup2(list, count * sizeof *list);
            qsort(members.sorted->pdata[i], count, sizeof *list, compare_indexes);
        }
    }
    return members;
}

void members_clear(struct members *members)
{
    g_clear_pointer(&members->sorted, g_ptr_array_unref);
}

uint32_t members_count(const struct members *members, uint32_t communicator)
{
    if (communicator == NO_INDEX)
        return 0;
    const struct communicator *defined = &members->definitions->communicators[communicator];
    return defined->is_self ? 1 : defined->member_count;
}

static bool lists(const struct members *members, uint32_t communicator, uint32_t process)
{
    if (communicator == NO_INDEX)
        return false;
    const struct communicator *defined = &members->definitions->communicators[communicator];
    const uint32_t *sorted = members->sorted->pdata[communicator];
    return defined->member_count && bsearch(&process, sorted ? sorted : defined->members,
                                            defined->member_count, sizeof process, compare_indexes);
}

uint32_t members_endpoint(const struct members *members, uint32_t communicator, uint32_t process)
{
    if (process == NO_INDEX || members->definitions->processes[process].kind == PROCESS_RANK ||
        lists(members, communicator, process))
        return process;
    return definitions_rank_of(members->definitions, process);
}

bool members_include(const struct members *members, uint32_t communicator, uint32_t process)
{
    uint32_t size = members_count(members, communicator);
    return !size || size == members->definitions->process_count ||
           lists(members, communicator, members_endpoint(members, communicator, process));
}
