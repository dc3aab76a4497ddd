#include "match/match.h"

#include "match/clock-search.h"
#include "match/matching.h"
#include "match/transfer.h"
#include "util/workers.h"

static void free_recording(void *recording)
{
    recording_clear(recording);
    g_free(recording);
}

static void clear_spare(void *vector)
{
    vector_clear(vector);
}

struct match *match_new(const struct scan_options *scan, const struct match_options *options)
{
    struct match *match = g_new0(struct match, 1);
    match->scan = scan;
    match->options = options;
    match->made = g_ptr_array_new_with_free_func(free_recording);
    match->spare = g_array_new(FALSE, FALSE, sizeof(struct vector));
    pthread_mutex_init(&match->lock, NULL);
    return match;
}

static void free_spare(struct match *match)
{
    g_array_set_clear_func(match->spare, clear_spare);
    g_array_set_size(match->spare, 0);
}

void match_free(struct match *match)
{
    if (!match)
        return;
    free_spare(match);
    g_array_unref(match->spare);
    g_ptr_array_unref(match->made);
    vector_clear(&match->group_members);
    store_free(match->store);
    members_clear(&match->traits.members);
    scan_result_clear(&match->whole);
    collection_clear(&match->whole_arrivals);
    clocks_clear(&match->clocks);
    g_free(match->recordings);
    g_free(match->work_begins);
    g_free(match->firsts);
    g_free(match->lasts);
    g_free(match->violations);
    pthread_mutex_destroy(&match->lock);
    g_free(match);
}

static void ignore_events(G_GNUC_UNUSED void *state, G_GNUC_UNUSED const struct track *track,
                          G_GNUC_UNUSED const struct slice *slice)
{
}

static void keep_nothing(G_GNUC_UNUSED void *state, G_GNUC_UNUSED const struct track *track,
                         G_GNUC_UNUSED struct rows *results)
{
}

bool match_prepare(struct match *match, struct trace *trace, struct collection *arrivals,
                   GError **error)
{
    static const struct collector idle_collector = {.consume = ignore_events,
                                                    .finish = keep_nothing};
    match->store = store_new(match->options->memory);
    match->group_members.store = match->store;
    const struct scan_options *scan = match->scan;
    match->has_interval = scan->rescan
                              ? scan->rescan->range.from || scan->rescan->range.to < UINT64_MAX
                              : scan->interval.has_from || scan->interval.has_to;
    *arrivals = (struct collection){.collector = &recorder_collector, .settings = match};
    if (!match->has_interval)
        return true;
    match->whole_arrivals = *arrivals;
    arrivals->collector = &idle_collector;
    struct scan_options whole = *match->scan;
    struct rescan rescan = scan->rescan ? *scan->rescan : (struct rescan){0};
    rescan.range = (struct tick_range){0, UINT64_MAX};
    whole.interval = (struct interval){0};
    whole.rescan = scan->rescan ? &rescan : NULL;
    whole.checkpoints = NULL;
    return scan_events(trace, &whole, &match->whole_arrivals, 1, &match->whole, error) &&
           match_agree(match, error);
}

bool match_agree(struct match *match, GError **error)
{
    return ranks_agree(match->scan->ranks, store_check(match->store, error), error);
}

static void share_lifetimes(struct match *match, const struct process_table *lifetimes)
{
    uint32_t processes = match->definitions->process_count;
    match->work_begins = g_new0(uint64_t, processes);
    match->firsts = g_new0(uint64_t, processes);
    match->lasts = g_new0(uint64_t, processes);
    for (uint32_t process = 0; process < processes; process++) {
        FOR_EACH_ROW (struct lifetime, life, lifetimes, process) {
            match->work_begins[process] = life->work_begin;
            match->firsts[process] = life->first;
            match->lasts[process] = life->last;
        }
    }
    transfer_maxima(match->scan->ranks, match->work_begins, processes);
    transfer_maxima(match->scan->ranks, match->firsts, processes);
    transfer_maxima(match->scan->ranks, match->lasts, processes);
}

bool match_begin(struct match *match, const struct definitions *definitions,
                 const struct scan_result *result, struct collection *arrivals, GError **error)
{
    free_spare(match);
    if (!match_agree(match, error))
        return false;
    if (match->has_interval) {
        result = &match->whole;
        arrivals = &match->whole_arrivals;
    }
    match->definitions = definitions;
    match->selected = result->selected;
    match->readers = result->readers;
    match->origin = result->origin;
    match->range = (struct tick_range){0, UINT64_MAX};
    if (match->scan->rescan)
        match->range = match->scan->rescan->range;
    else if (match->has_interval)
        match->range =
            interval_ticks(&match->scan->interval, result->origin, definitions->ticks_per_second);
    /* A rank of this job may have read nothing.  */
    members_clear(&match->traits.members);
    match->traits.members = members_new(definitions);
    match->recordings = g_new0(struct recording *, definitions->process_count);
    match->violations = g_new0(uint64_t, definitions->process_count);
    for (uint32_t process = 0; process < definitions->process_count; process++)
        if (arrivals->tables[0].of[process].count)
            match->recordings[process] = *(struct recording **)arrivals->tables[0].of[process].data;
    share_lifetimes(match, &result->lifetimes);
    requests_join(match);
    return true;
}

/* Notes what is outside the interval, and corrects all times.  */
static bool retime(void *data, size_t job, G_GNUC_UNUSED unsigned worker,
                   G_GNUC_UNUSED GError **error)
{
    const struct match *match = data;
    uint32_t process = (uint32_t)job;
    const struct recording *recording = match->recordings[process];
    if (!recording)
        return true;
    VECTOR_FOR_EACH (struct arrival, arrival, &recording->arrivals) {
        if (arrival->stamp < match->range.from || arrival->stamp >= match->range.to)
            arrival->flags |= arrival->stamp < match->range.from ? ARRIVAL_BEFORE : ARRIVAL_AFTER;
        arrival->time = clocks_correct(&match->clocks, process, arrival->time);
        arrival->stamp = clocks_correct(&match->clocks, process, arrival->stamp);
    }
    VECTOR_FOR_EACH (struct call, call, &recording->calls) {
        if (call->begin || call->row != NO_INDEX)
            call->begin = clocks_correct(&match->clocks, process, call->begin);
        call->end = clocks_correct(&match->clocks, process, call->end);
    }
    return true;
}

bool match_arrivals(struct match *match, GError **error)
{
    clock_search(match);
    if (match->has_interval || clocks_are_corrected(&match->clocks))
        workers_run(match->scan->jobs, match->definitions->process_count, retime, match, NULL);
    matching_answer(match);
    return match_agree(match, error);
}

static int compare_faults(const void *left, const void *right)
{
    const struct match_fault *a = left, *b = right;
    if (a->process != b->process)
        return COMPARE(a->process, b->process);
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->kind, b->kind);
}

GArray *match_find_faults(struct match *match, const struct trace *trace,
                          const struct scan_result *result, struct collection *arrivals,
                          GError **error)
{
    if (!match_begin(match, trace->definitions, result, arrivals, error))
        return NULL;
    g_autoptr(GArray) faults = g_array_new(FALSE, FALSE, sizeof(struct match_fault));
    matching_check(match, &(struct check){.clocks = &match->clocks, .faults = faults});
    g_array_sort(faults, compare_faults);
    return match_agree(match, error) ? g_steal_pointer(&faults) : NULL;
}

bool match_list_pairs(struct match *match, const struct trace *trace,
                      const struct scan_result *result, struct collection *arrivals,
                      struct clocks *clocks, GError **error)
{
    bool done = match_begin(match, trace->definitions, result, arrivals, error) &&
                match_arrivals(match, error);
    *clocks = match->clocks;
    match->clocks = (struct clocks){0};
    return done;
}
