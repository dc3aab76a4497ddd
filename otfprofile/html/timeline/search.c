#include "otfprofile/html/timeline/search.h"

/* The first window of a search is this fraction of the run, and each is longer than the last.  */
enum {
    FIRST_WINDOWS = 1 << 14,
    WINDOW_GROWTH = 4
};

static const struct call no_call = {.process = NO_INDEX};

struct seeker {
    const struct timeline *timeline;
    const struct call_search *search;
    struct tick_range window; /* a call must overlap this; when the trace is read, begin in it */
    uint32_t process;
    struct call best;
};

static int compare_calls(struct call a, struct call b)
{
    if (a.begin != b.begin)
        return COMPARE(a.begin, b.begin);
    return a.process != b.process ? COMPARE(a.process + 1, b.process + 1)
                                  : COMPARE(a.depth, b.depth);
}

static uint64_t overlap(struct call call, struct tick_range range)
{
    uint64_t begin = MAX(call.begin, range.from), end = MIN(call.end, range.to);
    return end > begin ? end - begin : 0;
}

static void offer(struct seeker *seeker, struct call call)
{
    const struct call_search *search = seeker->search;
    int sense = search->goal == SEARCH_PREVIOUS ? -1 : 1;
    bool first = seeker->best.process == NO_INDEX;
    if (search->goal == SEARCH_LONGEST
            ? overlap(call, seeker->window) > (first ? 0 : overlap(seeker->best, seeker->window))
            : sense * compare_calls(call, search->from) > 0 &&
                  (first || sense * compare_calls(call, seeker->best) < 0))
        seeker->best = call;
}

static struct call corrected(const struct seeker *seeker, struct call call)
{
    const struct clocks *clocks = seeker->timeline->clocks;
    return (struct call){seeker->process, call.depth,
                         clocks_correct(clocks, seeker->process, call.begin),
                         clocks_correct(clocks, seeker->process, call.end)};
}

static void offer_kept(void *data, const struct edge *enter, struct call call)
{
    struct seeker *seeker = data;
    if (seeker->search->functions[enter->function])
        offer(seeker, corrected(seeker, call));
}

static bool calls_any(const struct profile *profile, uint32_t process, const bool *functions)
{
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
        if (functions[row->function])
            return true;
    return false;
}

/* Searches what the first scan kept.  Returns the rows that may have a match among the rest.  */
static GArray *search_kept(struct seeker *seeker)
{
    const struct timeline *timeline = seeker->timeline;
    GArray *rest = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < seeker->search->rows->len; i++) {
        seeker->process = g_array_index(seeker->search->rows, uint32_t, i);
        if (!calls_any(timeline->profile, seeker->process, seeker->search->functions))
            continue;
        struct call_list kept = recorded_calls(timeline->recording, seeker->process);
        call_list_visit(&kept, offer_kept, seeker);
        if (kept.shortest)
            g_array_append_val(rest, seeker->process);
    }
    return rest;
}

/* A collector that gives each process's best call in a window.  */
struct finder {
    struct seeker seeker;
    GArray *begins; /* by depth; UINT64_MAX for a call that began earlier */
};

static void begin(void *state, const struct track *track, const void *settings)
{
    struct finder *finder = state;
    finder->seeker = *(const struct seeker *)settings;
    finder->seeker.process = track->process;
    finder->seeker.best = no_call;
    finder->begins = g_array_new(FALSE, FALSE, sizeof(uint64_t));
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct finder *finder = state;
    struct seeker *seeker = &finder->seeker;
    for (const struct event *event = slice->events; event < slice->events + slice->event_count;
         event++) {
        const struct track_row *row = event->kind <= EVENT_RESUME ? &track->rows[event->ref] : NULL;
        if (!row || !seeker->search->functions[row->function])
            continue;
        if (finder->begins->len < row->depth)
            g_array_set_size(finder->begins, row->depth);
        uint64_t *entered = &g_array_index(finder->begins, uint64_t, row->depth - 1);
        if (event->kind != EVENT_LEAVE) {
            *entered = event->kind == EVENT_ENTER ? event->time : UINT64_MAX;
        } else if (*entered != UINT64_MAX) {
            struct call call =
                corrected(seeker, (struct call){0, row->depth - 1, *entered, event->time});
            if (call.begin >= seeker->window.from && call.begin < seeker->window.to)
                offer(seeker, call);
        }
    }
}

static void finish(void *state, G_GNUC_UNUSED const struct track *track, struct rows *results)
{
    struct finder *finder = state;
    g_array_unref(finder->begins);
    if (finder->seeker.best.process != NO_INDEX)
        results[0] = (struct rows){g_memdup2(&finder->seeker.best, sizeof(struct call)), 1};
}

static const struct collector finder_collector = {.state_size = sizeof(struct finder),
                                                  .row_sizes = {sizeof(struct call)},
                                                  .begin = begin,
                                                  .consume = consume,
                                                  .finish = finish};

/* A call that outlasts the scan was kept, and so has been offered with its true end.  */
static bool search_window(struct seeker *seeker, const GArray *rows, const struct scan_watch *watch,
                          GError **error)
{
    const struct timeline *timeline = seeker->timeline;
    struct tick_range range = {UINT64_MAX, 0};
    for (guint i = 0; i < rows->len; i++) {
        uint32_t process = g_array_index(rows, uint32_t, i);
        struct tick_range own = timeline_recorded(timeline, process, seeker->window);
        uint64_t margin = recorded_calls(timeline->recording, process).shortest;
        range = (struct tick_range){MIN(range.from, own.from),
                                    MAX(range.to, add_saturating(own.to, margin))};
    }
    struct collection found = {.collector = &finder_collector, .settings = seeker};
    bool done = timeline_read(timeline, rows, range, &found, watch, error);
    for (guint i = 0; done && i < rows->len; i++)
        FOR_EACH_ROW (struct call, call, &found.tables[0], g_array_index(rows, uint32_t, i))
            offer(seeker, *call);
    collection_clear(&found);
    return done;
}

bool search_call(const struct timeline *timeline, const struct call_search *search,
                 const struct scan_watch *watch, struct call *found, GError **error)
{
    struct seeker seeker = {timeline, search, {0, UINT64_MAX}, 0, no_call};
    g_autoptr(GArray) rest = search_kept(&seeker);
    struct tick_range span = timeline_span(timeline);
    uint64_t width = (span.to - span.from) / FIRST_WINDOWS + 1;
    bool forward = search->goal == SEARCH_NEXT;
    uint64_t at = CLAMP(add_saturating(search->from.begin, !forward), span.from, span.to);
    while (search->goal != SEARCH_LONGEST && rest->len) {
        /* Nothing beyond the best call so far can be better.  */
        if (seeker.best.process != NO_INDEX)
            span = forward ? (struct tick_range){span.from, seeker.best.begin + 1}
                           : (struct tick_range){seeker.best.begin, span.to};
        if (forward ? at >= span.to : at <= span.from)
            break;
        seeker.window = forward ? (struct tick_range){at, at + MIN(width, span.to - at)}
                                : (struct tick_range){at - MIN(width, at - span.from), at};
        if (!search_window(&seeker, rest, watch, error))
            return false;
        at = forward ? seeker.window.to : seeker.window.from;
        width = MIN(width, UINT64_MAX / WINDOW_GROWTH) * WINDOW_GROWTH;
    }
    *found = seeker.best;
    return true;
}

static struct call find_moment(const struct timeline *timeline, const struct profile *profile,
                               const struct finding *finding, const GArray *rows)
{
    const struct moment *worst = &finding->worst;
    bool has_process = worst->process != NO_INDEX, has_times = has_process && worst->end > 0;
    /* With times but no function, the moment is a stretch outside calls.  */
    bool is_vague = worst->function == NO_INDEX && !has_times && finding->function_count;
    uint32_t function = is_vague ? finding->functions[0] : worst->function;
    struct tick_range window = {profile->begin, profile->end};
    if (has_times)
        window = interval_ticks(&(struct interval){true, true, worst->begin, worst->end},
                                profile->origin, profile->definitions->ticks_per_second);
    g_autofree bool *functions = g_new0(bool, profile->definitions->function_count + 1);
    g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(one, worst->process);
    /* Of a process alone, its longest stay in any function would always be "main".  */
    if (function != NO_INDEX)
        functions[function] = true;
    struct call_search search = {functions, has_process ? one : rows, SEARCH_LONGEST, no_call};
    struct seeker seeker = {timeline, &search, window, 0, no_call};
    g_array_unref(search_kept(&seeker));
    if (seeker.best.process != NO_INDEX || !has_process)
        return seeker.best;
    return (struct call){worst->process, NO_INDEX, window.from, window.to};
}

GArray *search_moments(const struct timeline *timeline, const struct profile *profile,
                       const struct report *report)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        if (profile->selected[i])
            g_array_append_val(rows, i);
    GArray *moments = g_array_new(FALSE, FALSE, sizeof(struct call));
    for (guint i = 0; i < report->findings->len; i++) {
        struct call moment = find_moment(timeline, profile,
                                         &g_array_index(report->findings, struct finding, i), rows);
        g_array_append_val(moments, moment);
    }
    return moments;
}

void search_write_call(struct json *json, const char *key, const struct timeline *timeline,
                       struct call call)
{
    if (call.process == NO_INDEX) {
        json_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_integer(json, "id", timeline->profile->definitions->processes[call.process].id);
    json_real(json, "depth", call.depth == NO_INDEX ? -1 : (double)call.depth);
    json_real(json, "begin", timeline_offset(timeline, call.begin));
    json_real(json, "end", timeline_offset(timeline, call.end));
    json_end_object(json);
}
