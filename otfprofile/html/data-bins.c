/* The function groups over time: summed over processes.  */
#include "otfprofile/html/data.h"
#include "otfprofile/html/timeline/bins.h"

/* The series that the page tells apart: the heaviest groups, all other groups, the work outside
   any call, and start-up.  */
struct layout {
    struct ranking groups;
    uint32_t count;
    uint32_t *places; /* by series */
};

static struct layout lay_out(const struct page *page)
{
    uint32_t startup = bin_startup_series(page->profile->definitions);
    g_autofree uint128 *totals = g_new0(uint128, startup + 1);
    bins_total_series(page->bins, totals);
    struct layout layout = {.groups = {.limit = RANKING_CAPACITY},
                            .places = g_new(uint32_t, startup + 1)};
    for (uint32_t group = 0; group < startup; group++)
        if (totals[group])
            ranking_offer(&layout.groups, group, (double)totals[group]);

    uint32_t others = (uint32_t)layout.groups.count;
    for (uint32_t group = 0; group < startup; group++)
        layout.places[group] = others;
    for (uint32_t i = 0; i < others; i++)
        layout.places[layout.groups.indexes[i]] = i;
    layout.places[startup] = others + 2;
    layout.count = others + 3;
    return layout;
}

/* As in the report: where only MPI was traced, a rank works between its calls.  */
static bool works_between_calls(const struct profile *profile, uint32_t process)
{
    const struct lifetime *life = profile_lifetime(profile, process);
    if (!life || profile->definitions->processes[process].kind != PROCESS_RANK ||
        !(life->role_ticks[ROLE_MPI] || life->role_ticks[ROLE_POLLING]))
        return false;
    uint64_t in_calls = 0;
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
        in_calls += row->parent == NO_INDEX ? row->inclusive : 0;
    return in_calls < life->last - life->first;
}

/* What is left of BIN from BEGIN to END, without TAKEN ticks.  */
static uint128 rest_of_bin(const struct bin_axis *axis, uint32_t bin, uint64_t begin, uint64_t end,
                           uint128 taken)
{
    uint128 start = (uint128)(axis->first + bin) << axis->shift;
    uint128 from = MAX(start, begin) + taken, to = MIN(start + ((uint128)1 << axis->shift), end);
    return to > from ? to - from : 0;
}

static void add_process(const struct page *page, const struct bin_axis *axis,
                        const struct layout *layout, uint32_t process, uint128 *ticks)
{
    if (!works_between_calls(page->profile, process)) {
        bins_add_process(page->bins, axis, process, layout->places, ticks);
        return;
    }
    const struct lifetime *life = profile_lifetime(page->profile, process);
    size_t cells = (size_t)layout->count * axis->count;
    size_t startup = cells - axis->count, untraced = startup - axis->count;
    g_autofree uint128 *own = g_new0(uint128, cells);
    bins_add_process(page->bins, axis, process, layout->places, own);
    for (uint32_t bin = 0; bin < axis->count; bin++) {
        uint128 in_groups = 0;
        for (size_t cell = bin; cell < untraced; cell += axis->count)
            in_groups += own[cell];
        /* Start-up may lie within the working span as well as around it.  */
        uint128 of_work = rest_of_bin(axis, bin, life->work_begin, life->work_end, in_groups);
        uint128 of_life =
            rest_of_bin(axis, bin, life->first, life->last, in_groups + own[startup + bin]);
        own[untraced + bin] = MIN(of_work, of_life);
    }
    for (size_t cell = 0; cell < cells; cell++)
        ticks[cell] += own[cell];
}

static void add_ticks(struct json *json, const struct page *page, const struct bin_axis *axis,
                      const struct layout *layout)
{
    g_autofree uint128 *all = g_new0(uint128, (size_t)layout->count * axis->count);
    for (uint32_t process = 0; process < page->profile->definitions->process_count; process++)
        add_process(page, axis, layout, process, all);
    json_begin_array(json, "ticks");
    for (size_t series = 0; series < layout->count; series++) {
        json_begin_array(json, NULL);
        for (uint32_t bin = 0; bin < axis->count; bin++)
            json_integer(json, NULL, all[series * axis->count + bin]);
        json_end_array(json);
    }
    json_end_array(json);
}

static void add_edges(struct json *json, const struct profile *profile, const struct bin_axis *axis)
{
    json_begin_array(json, "edges");
    json_integer(json, NULL, profile->begin - profile->origin);
    for (uint32_t bin = 1; bin < axis->count; bin++)
        json_integer(json, NULL, ((axis->first + bin) << axis->shift) - profile->origin);
    json_integer(json, NULL, profile->end - profile->origin);
    json_end_array(json);
}

/* The bins in which some process is between MPI_Init and MPI_Finalize.  */
static void add_working_bins(struct json *json, const struct profile *profile,
                             const struct bin_axis *axis)
{
    uint64_t begin = UINT64_MAX, end = 0;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        const struct lifetime *life = profile_lifetime(profile, process);
        if (life && life->work_begin < life->work_end && profile_counts_process(profile, process)) {
            begin = MIN(begin, life->work_begin);
            end = MAX(end, life->work_end);
        }
    }
    json_integer(json, "workFrom", begin < end ? (begin >> axis->shift) - axis->first : 0);
    json_integer(json, "workTo",
                 begin < end ? ((end - 1) >> axis->shift) - axis->first + 1 : axis->count);
}

void data_add_bins(struct json *json, const struct page *page)
{
    struct bin_axis axis = bin_axis_of(page->profile);
    if (!page->bins || !axis.count || !page->profile->path_count) {
        json_null(json, "bins");
        return;
    }
    struct layout layout = lay_out(page);
    json_begin_object(json, "bins");
    json_begin_array(json, "groups");
    for (size_t i = 0; i < layout.groups.count; i++)
        json_integer(json, NULL, layout.groups.indexes[i]);
    json_end_array(json);
    add_edges(json, page->profile, &axis);
    add_working_bins(json, page->profile, &axis);
    add_ticks(json, page, &axis, &layout);
    json_end_object(json);
    g_free(layout.places);
}
