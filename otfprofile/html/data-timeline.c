/* The timeline.  A file holds one tile of the whole run, with as much detail as there is room for.
 */
#include "otfprofile/html/data.h"
#include "otfprofile/html/timeline/closeup.h"
#include "otfprofile/html/timeline/search.h"

/* About how many bytes of the page each takes.  */
enum {
    FEWEST_BYTES_A_CALL = 4,
    BYTES_A_CALL = 10,
    BYTES_A_BIN = 4,
    BYTES_A_LINK = 20,
    BYTES_A_MARKER = 200,
    BYTES_A_ROW = 500
};

enum {
    FEWEST_BINS = 16,
    MOST_BINS = 8192,
    SERVED_MARKERS = 100000,
    LEAST_ROOM = 1 << 14
};

/* The percentages of the room, if not all fits.  */
enum {
    FOR_CALLS = 35,
    FOR_BINS = 30,
    FOR_CLOSEUPS = 15,
    FOR_LINKS = 15,
    FOR_MARKERS = 5
};

struct plan {
    size_t room;
    bool everything; /* all calls and links that the scan kept */
    bool counters;
};

struct source {
    const struct page *page;
    const GArray *rows, *moments;
    uint64_t durations[DURATION_CLASSES];
};

static size_t count_for(struct plan plan, unsigned percent, size_t bytes_each)
{
    return plan.room / 100 * percent / bytes_each;
}

/* Every Nth row, so that no more than about MOST are left, and those that stand out.  */
static GArray *thin_rows(const struct source *source, size_t most)
{
    const struct page *page = source->page;
    g_autofree bool *notable = g_new0(bool, page->profile->definitions->process_count);
    for (size_t i = 0; i < page->outliers.count; i++)
        notable[page->outliers.indexes[i]] = true;
    for (guint i = 0; i < source->moments->len; i++)
        if (g_array_index(source->moments, struct call, i).process != NO_INDEX)
            notable[g_array_index(source->moments, struct call, i).process] = true;

    GArray *rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    size_t step = (source->rows->len + most - 1) / most;
    for (guint i = 0; i < source->rows->len; i++)
        if (i % step == 0 || notable[g_array_index(source->rows, uint32_t, i)])
            g_array_append_val(rows, g_array_index(source->rows, uint32_t, i));
    return rows;
}

static bool add_planned(struct json *json, const struct source *source, struct plan plan,
                        GError **error)
{
    const struct timeline *timeline = source->page->timeline;
    g_autoptr(GArray) rows =
        thin_rows(source, plan.everything ? source->rows->len : plan.room / BYTES_A_ROW);
    struct tick_range span = timeline_span(timeline);
    size_t bins = count_for(plan, FOR_BINS, BYTES_A_BIN) / rows->len;
    uint64_t calls = plan.everything ? UINT64_MAX : count_for(plan, FOR_CALLS, BYTES_A_CALL);
    size_t links = plan.everything ? UINT32_MAX : count_for(plan, FOR_LINKS, BYTES_A_LINK) / 4;
    struct tile *tile =
        tile_new(timeline, rows, span, shift_for(span, CLAMP(bins, FEWEST_BINS, MOST_BINS)),
                 call_list_threshold(source->durations, calls));
    tile->counter = plan.counters ? ALL_COUNTERS : NO_INDEX;
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(struct tick_range));
    bool done = closeups_add(tile, timeline, source->moments,
                             count_for(plan, FOR_CLOSEUPS, BYTES_A_CALL), near, error);
    tile_add_links(tile, timeline, links, near, links / 2);

    json_begin_object(json, "timeline");
    json_integer(json, "rowCount", source->rows->len);
    json_bool(json, "hasCurves", plan.counters);
    timeline_describe(json, timeline, rows, (guint)count_for(plan, FOR_MARKERS, BYTES_A_MARKER));
    tile_write(json, "tile", timeline, tile);
    json_end_object(json);
    tile_free(tile);
    return done;
}

/* The next plan to try, after one that took SIZE bytes of the ROOM that there really is.  */
static struct plan reduce(struct plan plan, size_t size, size_t room)
{
    if (!plan.everything)
        plan.room = (size_t)((double)plan.room * MAX(0.9 * (double)room / (double)size, 0.5));
    /* Their size does not depend on the plan.  */
    if (plan.counters && plan.room < room / 3)
        return (struct plan){.room = room};
    plan.everything = false;
    return plan;
}

static bool add_fitted(struct json *json, struct source *source, size_t room, GError **error)
{
    const struct timeline *timeline = source->page->timeline;
    for (guint i = 0; i < source->rows->len; i++) {
        struct call_list calls =
            recorded_calls(timeline->recording, g_array_index(source->rows, uint32_t, i));
        call_list_count(&calls, source->durations);
    }
    struct plan plan = {room, !call_list_threshold(source->durations, room / FEWEST_BYTES_A_CALL),
                        true};
    const struct json before = *json;
    const size_t start = json->text->len;
    while (plan.room >= LEAST_ROOM) {
        if (!add_planned(json, source, plan, error))
            return false;
        size_t size = json->text->len - start;
        if (size <= room)
            return true;
        *json = before;
        g_string_truncate(json->text, start);
        plan = reduce(plan, size, room);
    }
    json_null(json, "timeline");
    return true;
}

bool data_add_timeline(struct json *json, const struct page *page, size_t budget, GError **error)
{
    const struct timeline *timeline = page->timeline;
    g_autoptr(GArray) moments =
        timeline ? search_moments(timeline, page->profile, page->report) : NULL;
    json_begin_array(json, "moments");
    for (guint i = 0; moments && i < moments->len; i++)
        search_write_call(json, NULL, timeline, g_array_index(moments, struct call, i));
    json_end_array(json);

    g_autoptr(GArray) rows = timeline && page->kind != PAGE_UPDATE ? timeline_rows(timeline) : NULL;
    if (!rows || !rows->len || page->profile->end <= page->profile->begin) {
        json_null(json, "timeline");
        return true;
    }
    if (page->kind == PAGE_FILE)
        return add_fitted(json, &(struct source){page, rows, moments, {0}},
                          budget - MIN(budget, json->text->len), error);
    json_begin_object(json, "timeline");
    json_integer(json, "rowCount", rows->len);
    json_bool(json, "hasCurves", true);
    timeline_describe(json, timeline, rows, SERVED_MARKERS);
    json_end_object(json);
    return true;
}
