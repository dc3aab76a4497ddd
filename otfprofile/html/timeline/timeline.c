#include "otfprofile/html/timeline/timeline.h"

/* A window is short, so most of a larger buffer would be read in vain.  */
enum {
    RESCAN_BUFFER = 1 << 16
};

static int compare_rows(const void *left, const void *right, void *data)
{
    const struct definitions *definitions = data;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    uint32_t a_rank = definitions_rank_of(definitions, a);
    uint32_t b_rank = definitions_rank_of(definitions, b);
    if (a_rank != b_rank)
        return COMPARE(a_rank, b_rank);
    return COMPARE(definitions->processes[a].kind, definitions->processes[b].kind);
}

GArray *timeline_rows(const struct timeline *timeline)
{
    const struct profile *profile = timeline->profile;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        if (profile->selected[i] && (profile->definitions->processes[i].kind != PROCESS_METRIC ||
                                     profile->counters.of[i].count))
            g_array_append_val(rows, i);
    g_array_sort_with_data(rows, compare_rows, (void *)profile->definitions);
    return rows;
}

struct tick_range timeline_span(const struct timeline *timeline)
{
    const struct profile *profile = timeline->profile;
    struct tick_range span = {UINT64_MAX, 0};
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        FOR_EACH_ROW (struct lifetime, life, &profile->lifetimes, i) {
            span.from = MIN(span.from, clocks_correct(timeline->clocks, i, life->first));
            span.to = MAX(span.to, clocks_correct(timeline->clocks, i, life->last));
        }
    return (struct tick_range){MIN(span.from, span.to), add_saturating(span.to, 1)};
}

struct tick_range timeline_recorded(const struct timeline *timeline, uint32_t process,
                                    struct tick_range range)
{
    const struct profile *profile = timeline->profile;
    uint64_t from = clocks_recorded(timeline->clocks, process, range.from);
    uint64_t to = clocks_recorded(timeline->clocks, process, range.to);
    from = CLAMP(from, profile->begin, profile->end);
    return (struct tick_range){from, CLAMP(to, from, add_saturating(profile->end, 1))};
}

struct idlist *timeline_ids(const struct timeline *timeline, const GArray *processes)
{
    g_autofree struct id_range *ids = g_new(struct id_range, processes->len);
    for (guint i = 0; i < processes->len; i++)
        ids[i].first = ids[i].last =
            timeline->profile->definitions->processes[g_array_index(processes, uint32_t, i)].id;
    struct idlist *list = idlist_new();
    idlist_add(list, ids, processes->len);
    return list;
}

struct scan_options timeline_rescan(const struct timeline *timeline, const struct idlist *processes,
                                    struct tick_range range, struct rescan *rescan)
{
    const struct profile *profile = timeline->profile;
    struct tick_range whole = interval_ticks(&timeline->scan->interval, profile->origin,
                                             profile->definitions->ticks_per_second);
    rescan->checkpoints = timeline->checkpoints;
    rescan->origin = profile->origin;
    rescan->range = (struct tick_range){MAX(range.from, whole.from), MIN(range.to, whole.to)};
    return (struct scan_options){.jobs = timeline->scan->jobs,
                                 .max_files = timeline->scan->max_files,
                                 .buffer_size = MIN(timeline->scan->buffer_size, RESCAN_BUFFER),
                                 .processes = processes,
                                 .rescan = rescan};
}

bool timeline_read(const struct timeline *timeline, const GArray *processes,
                   struct tick_range range, struct collection *collection,
                   const struct scan_watch *watch, GError **error)
{
    struct idlist *list = timeline_ids(timeline, processes);
    struct rescan rescan = {.watch = watch};
    struct scan_options options = timeline_rescan(timeline, list, range, &rescan);
    struct scan_result result;
    bool done = scan_events(timeline->trace, &options, collection, 1, &result, error);
    scan_result_clear(&result);
    idlist_free(list);
    return done;
}
