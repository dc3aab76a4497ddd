/* Walks the critical path backwards: at the end of each wait, it moves to the cause.  */
#include "match/waits.h"

/* On the corrected clock.  PROCESS must have events.  */
static uint64_t work_end(const struct wait_search *search, uint32_t process)
{
    return clocks_correct(&search->match->clocks, process,
                          profile_lifetime(search->profile, process)->work_end);
}

/* A thread or device may be sent to work before its own first event.  */
static uint64_t work_begin(const struct wait_search *search, uint32_t process)
{
    uint32_t rank = definitions_rank_of(search->match->definitions, process);
    if (profile_lifetime(search->profile, rank))
        process = rank;
    const struct lifetime *life = profile_lifetime(search->profile, process);
    return life ? clocks_correct(&search->match->clocks, process, life->work_begin) : UINT64_MAX;
}

/* The rank that enters MPI_Finalize last.  A thread, which may outlive that, only if no rank was
   read.  NO_INDEX if no process has events.  */
static uint32_t last_to_finish(const struct wait_search *search)
{
    const struct profile *profile = search->profile;
    uint32_t last = NO_INDEX;
    for (enum process_kind kind = PROCESS_RANK; kind <= PROCESS_THREAD && last == NO_INDEX; kind++)
        for (uint32_t process = 0; process < profile->definitions->process_count; process++)
            if (profile_lifetime(profile, process) &&
                profile->definitions->processes[process].kind == kind &&
                (last == NO_INDEX || work_end(search, process) > work_end(search, last)))
                last = process;
    return last;
}

static void add_leg(const struct wait_search *search, uint32_t process, uint64_t begin,
                    uint64_t end)
{
    const struct match_observer *observer = &search->match->options->observer;
    if (begin >= end)
        return;
    *VECTOR_ADD(&search->legs[process], struct leg) = (struct leg){begin, end};
    if (observer->critical)
        observer->critical(observer->data, process, begin, end);
}

struct path_walk path_begin(const struct wait_search *search)
{
    uint32_t process = last_to_finish(search);
    return (struct path_walk){search, process, process == NO_INDEX ? 0 : work_end(search, process)};
}

/* Every step uses up a wait, so the walk ends even where wrong clocks make waits circular.  */
void path_continue(struct path_walk *walk, const struct vector *waits, uint64_t limit)
{
    const struct wait_search *search = walk->search;
    g_autofree size_t *passed = g_new0(size_t, search->match->definitions->process_count);
    while (walk->process != NO_INDEX) {
        uint32_t process = walk->process;
        const struct wait *list = waits[process].data;
        size_t left = waits[process].count - passed[process];
        while (left && list[left - 1].end > walk->time)
            left--;
        uint64_t end = left ? list[left - 1].end : 0, begin = work_begin(search, process);
        if (limit && end <= limit)
            return;
        add_leg(search, process, MAX(begin, end), walk->time);
        passed[process] = waits[process].count - left + 1;
        walk->process = end > begin ? list[left - 1].cause : NO_INDEX;
        walk->time = end;
    }
}
