#include "phases/clip.h"

static uint64_t clipped(const struct phase_search *search, uint64_t time)
{
    return CLAMP(time, search->range.from, search->range.to);
}

/* Returns how many iterations of LOOP reach into RANGE, from *FIRST on.  */
static uint32_t find_overlap(const struct phase *loop, struct tick_range range, uint32_t *first)
{
    uint32_t end = loop->iteration_count;
    for (*first = 0; *first < end && loop->iterations[*first].end <= range.from;)
        ++*first;
    while (end > *first && loop->iterations[end - 1].begin >= range.to)
        end--;
    return end - *first;
}

void clip_outline(struct phase_search *search, const struct phases *whole, struct tick_range range)
{
    uint64_t begin = MAX(range.from, whole->list[0].begin);
    uint64_t end = MAX(begin, MIN(range.to, whole->list[whole->count - 1].end));
    search->scope = PHASES_CLIPPED;
    search->whole = whole;
    search->range = range;
    search->process_id = whole->process_id;
    search->bins_begin = begin;
    search->bin_ticks = (end - begin) / PHASE_TIME_BINS + 1;
    search->loops = g_new(struct outline_loop, whole->count);
    search->sources = g_new(struct loop_source, whole->count);
    search->cuts = g_new(struct outline_cut, whole->cuts->len);
    uint32_t first_cut = 0;
    for (const struct phase *phase = whole->list; phase < whole->list + whole->count; phase++) {
        uint32_t first = 0, count = find_overlap(phase, range, &first);
        if (count) {
            search->sources[search->loop_count] =
                (struct loop_source){phase, first, first_cut + first};
            search->loops[search->loop_count++] =
                (struct outline_loop){.first_cut = search->cut_count, .iterations = count};
        }
        for (uint32_t i = 0; count && i <= count; i++)
            search->cuts[search->cut_count++] = (struct outline_cut){
                .time =
                    clipped(search, g_array_index(whole->cuts, uint64_t, first_cut + first + i))};
        first_cut += phase->kind == PHASE_LOOP ? phase->iteration_count + 1 : 0;
    }
}

void clip_iterations(struct phase *loop, const struct loop_source *source)
{
    loop->number = source->loop->number;
    loop->function = source->loop->function;
    loop->median = source->loop->median;
    loop->skipped = source->skipped;
    loop->whole_count = source->loop->iteration_count;
    for (uint32_t i = 0; i < loop->iteration_count; i++) {
        const struct iteration *whole = &source->loop->iterations[source->skipped + i];
        struct iteration *own = &loop->iterations[i], measured = *own;
        uint64_t missing = (whole->end - whole->begin) - (own->end - own->begin);
        loop->is_cut_short |= missing > 0;
        /* What makes it unusual might lie in the part that is missing.  */
        if (missing <= whole->excess / 2)
            *own = *whole;
        if (missing) {
            own->begin = measured.begin;
            own->end = measured.end;
            own->parallel_efficiency = measured.parallel_efficiency;
        }
    }
}

void clip_own_cuts(const struct phase_search *search, struct process_table *own_cuts)
{
    const struct process_table *all = &search->whole->own_cuts;
    uint32_t processes = search->cut_count ? MIN(all->process_count, own_cuts->process_count) : 0;
    for (uint32_t process = 0; process < processes; process++) {
        const uint64_t *times = all->of[process].data;
        if (!times)
            continue;
        uint64_t *kept = g_new(uint64_t, search->cut_count);
        for (uint32_t loop = 0; loop < search->loop_count; loop++)
            for (uint32_t i = 0; i <= search->loops[loop].iterations; i++)
                kept[search->loops[loop].first_cut + i] =
                    clipped(search, times[search->sources[loop].first_cut + i]);
        own_cuts->of[process] = (struct rows){kept, search->cut_count};
    }
}
