#include "replay/segments.h"

/* Iterations are used if this part of the ranks know their own.  */
#define OWN_SHARE 0.95

static bool is_rank(const struct profile *profile, uint32_t process)
{
    return profile->definitions->processes[process].kind == PROCESS_RANK &&
           profile_lifetime(profile, process);
}

static bool holds_all_ranks(const struct dependencies *dependencies,
                            const struct dependency *dependency, uint32_t ranks)
{
    unsigned patterns =
        ranks > 1 ? 1U << WAIT_BARRIER | 1U << WAIT_NXN | 1U << WAIT_FENCE | 1U << WAIT_FILE
                  : 1U << WAIT_THREAD_BARRIER;
    size_t count = 0;
    return dependency->on_group && patterns >> dependency->pattern & 1 &&
           dependencies_group(dependencies, dependency, &count) && count >= ranks;
}

static void find_syncs(struct segments *segments, uint32_t process, uint32_t ranks)
{
    const struct dependencies *dependencies = &segments->replay->waiting->dependencies;
    uint64_t last = 0;
    VECTOR_FOR_EACH (const struct dependency, dependency, &dependencies->of[process])
        if (dependency->time > last && holds_all_ranks(dependencies, dependency, ranks))
            *VECTOR_ADD(&segments->syncs, uint64_t) = last = dependency->time;
}

static uint64_t iteration_cut(const struct replay *replay, uint32_t process, size_t cut)
{
    uint32_t rank = definitions_rank_of(replay->profile->definitions, process);
    const uint64_t *own = replay->phases->own_cuts.of[rank].data;
    return clocks_correct(&replay->waiting->clocks, rank,
                          own ? own[cut] : g_array_index(replay->phases->cuts, uint64_t, cut));
}

static void leave_loops_out(struct segments *segments)
{
    const struct replay *replay = segments->replay;
    uint64_t begin = UINT64_MAX, end = 0;
    for (uint32_t process = 0; process < replay->profile->definitions->process_count; process++)
        if (is_rank(replay->profile, process)) {
            begin = MIN(begin, iteration_cut(replay, process, 0));
            end = MAX(end, iteration_cut(replay, process, replay->phases->cuts->len - 1));
        }
    segments->syncs_before = 0;
    VECTOR_FOR_EACH (const uint64_t, sync, &segments->syncs) {
        segments->syncs_before += *sync < begin;
        segments->syncs_after += *sync > end;
    }
    segments->cut_count =
        segments->syncs_before + replay->phases->cuts->len + segments->syncs_after;
}

struct segments segments_find(const struct replay *replay)
{
    struct segments segments = {.replay = replay, .syncs.store = replay->waiting->store};
    uint32_t ranks = 0, with_cuts = 0, first = NO_INDEX;
    for (uint32_t process = 0; process < replay->profile->definitions->process_count; process++)
        if (is_rank(replay->profile, process)) {
            first = MIN(first, process);
            ranks++;
            with_cuts += replay->phases->own_cuts.of[process].count > 0;
        }
    if (ranks)
        find_syncs(&segments, first, ranks);
    segments.cut_count = segments.syncs_before = segments.syncs.count;
    segments.by_iterations = with_cuts && with_cuts >= OWN_SHARE * ranks;
    if (segments.by_iterations)
        leave_loops_out(&segments);
    return segments;
}

void segments_clear(struct segments *segments)
{
    vector_clear(&segments->syncs);
}

uint64_t segments_cut(const struct segments *segments, uint32_t process, size_t cut)
{
    if (cut < segments->syncs_before)
        return VECTOR_AT(&segments->syncs, uint64_t, cut);
    size_t left = segments->cut_count - cut;
    if (left <= segments->syncs_after)
        return VECTOR_AT(&segments->syncs, uint64_t, segments->syncs.count - left);
    return iteration_cut(segments->replay, process, cut - segments->syncs_before);
}
