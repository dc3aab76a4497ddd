#include "otfprofile/html/timeline/tile.h"

enum {
    FEWEST_EDGES = 2048,
    SCREEN_EDGES = 1 << 18,
    SCREEN_LINKS = 4096,
    /* A call as wide as this must not be missing.  */
    VISIBLE_PIXELS = 3,
    /* A counter is read again for windows below this fraction of the run.  */
    COUNTER_WINDOWS = 8
};

static struct bin_axis axis_over(struct tick_range range, unsigned shift)
{
    uint64_t first = range.from >> shift, last = (MAX(range.to, range.from + 1) - 1) >> shift;
    return (struct bin_axis){first, shift, (uint32_t)(last - first + 1)};
}

static struct tick_range range_of(struct bin_axis axis)
{
    uint64_t last = (axis.first + axis.count - 1) << axis.shift;
    return (struct tick_range){axis.first << axis.shift,
                               add_saturating(last, UINT64_C(1) << axis.shift)};
}

static void clear_lane(void *lane)
{
    g_free(((struct lane *)lane)->calls.edges);
}

struct tile *tile_new(const struct timeline *timeline, const GArray *rows, struct tick_range range,
                      unsigned shift, uint64_t shortest)
{
    struct tile *tile = g_new0(struct tile, 1);
    tile->range = range;
    tile->counter = NO_INDEX;
    tile->lanes = g_array_new(FALSE, FALSE, sizeof(struct lane));
    g_array_set_clear_func(tile->lanes, clear_lane);
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++)
        tile->links[kind] = g_array_new(FALSE, FALSE, sizeof(struct link));
    for (guint i = 0; i < rows->len; i++) {
        uint32_t process = g_array_index(rows, uint32_t, i);
        unsigned finest = bins_shift(timeline->recording, process);
        struct call_list all = recorded_calls(timeline->recording, process);
        struct lane lane = {.process = process, .source = timeline->recording};
        lane.axis = axis_over(timeline_recorded(timeline, process, range), MAX(shift, finest));
        lane.calls = call_list_extract(&all, range_of(lane.axis),
                                       finest <= shift || shortest >> finest ? shortest : 0);
        g_array_append_val(tile->lanes, lane);
    }
    return tile;
}

void tile_free(struct tile *tile)
{
    if (!tile)
        return;
    g_array_unref(tile->lanes);
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++)
        g_array_unref(tile->links[kind]);
    collection_clear(&tile->detail);
    g_free(tile);
}

/* The lanes of TILE for ROWS, which are in the same order.  */
static GPtrArray *lanes_of(const struct tile *tile, const GArray *rows)
{
    GPtrArray *lanes = g_ptr_array_new();
    for (guint i = 0; i < tile->lanes->len && lanes->len < rows->len; i++) {
        struct lane *lane = &g_array_index(tile->lanes, struct lane, i);
        if (lane->process == g_array_index(rows, uint32_t, lanes->len))
            g_ptr_array_add(lanes, lane);
    }
    return lanes;
}

/* A call that a lane lacks is shorter than its threshold.  So with that much more on either side,
   the scan sees both ends of those that overlap the window.  */
static struct recorder_settings plan_reading(const struct timeline *timeline,
                                             const GPtrArray *lanes, struct tick_range range,
                                             unsigned shift, size_t edges)
{
    struct call_lister lister = {.window = {UINT64_MAX, 0}, .outer_shortest = UINT64_MAX};
    uint64_t margin = 1;
    for (guint i = 0; i < lanes->len; i++) {
        const struct lane *lane = lanes->pdata[i];
        struct tick_range own = timeline_recorded(timeline, lane->process, range);
        lister.window =
            (struct tick_range){MIN(lister.window.from, own.from), MAX(lister.window.to, own.to)};
        margin = MAX(margin, lane->calls.shortest);
        lister.outer_shortest = MIN(lister.outer_shortest, lane->calls.shortest);
    }
    /* Clocks that disagree widen the window, and must not make its bins too many.  */
    bool wants_bins = shift != NO_INDEX;
    struct bin_axis axis =
        axis_over(lister.window, wants_bins ? MAX(shift, shift_for(lister.window, 16384)) : 63);
    if (wants_bins)
        lister.window = range_of(axis);
    struct rescan rescan = {0};
    timeline_rescan(timeline, NULL,
                    (struct tick_range){lister.window.from - MIN(margin, lister.window.from),
                                        add_saturating(lister.window.to, margin)},
                    &rescan);
    lister.scanned = rescan.range;
    lister.limit = lister.later_limit = MAX(edges / lanes->len, FEWEST_EDGES);
    return (struct recorder_settings){.lister = lister,
                                      .window = {axis.count + 1, range_of(axis), axis.shift}};
}

bool tile_refine(struct tile *tile, const struct timeline *timeline, const GArray *rows,
                 struct tick_range range, unsigned shift, size_t edges,
                 const struct scan_watch *watch, GError **error)
{
    g_autoptr(GPtrArray) lanes = lanes_of(tile, rows);
    if (!lanes->len)
        return true;
    struct recorder_settings settings = plan_reading(timeline, lanes, range, shift, edges);
    collection_clear(&tile->detail);
    tile->detail = (struct collection){.collector = &timeline_collector, .settings = &settings};
    bool done = timeline_read(timeline, rows, settings.lister.scanned, &tile->detail, watch, error);
    tile->detail.settings = NULL;
    for (guint i = 0; done && i < lanes->len; i++) {
        struct lane *lane = lanes->pdata[i];
        struct call_list detail = recorded_calls(&tile->detail, lane->process);
        if (shift == NO_INDEX) {
            call_list_splice(&lane->calls, &detail, settings.lister.scanned);
            continue;
        }
        struct call_list all = recorded_calls(timeline->recording, lane->process);
        g_free(lane->calls.edges);
        lane->calls = call_list_extract(&all, settings.lister.scanned, 0);
        call_list_splice(&lane->calls, &detail, settings.lister.scanned);
        lane->calls.shortest = MIN(lane->calls.shortest, detail.shortest);
        lane->axis =
            axis_over(timeline_recorded(timeline, lane->process, range), settings.window.shift);
        lane->source = &tile->detail;
    }
    return done;
}

static bool lacks_detail(const struct timeline *timeline, uint32_t process, uint64_t pixel)
{
    uint64_t shortest = recorded_calls(timeline->recording, process).shortest;
    return shortest && (shortest / VISIBLE_PIXELS > pixel ||
                        UINT64_C(1) << bins_shift(timeline->recording, process) > pixel);
}

static bool lacks_samples(const struct timeline *timeline, uint32_t process, uint32_t counter)
{
    g_autoptr(GArray) steps =
        curve_extract(recorded_curves(timeline->recording, process), (struct rows){0}, counter,
                      (struct tick_range){0, UINT64_MAX});
    FOR_EACH_ROW (struct counter_row, row, &timeline->profile->counters, process)
        if (row->counter == counter)
            return row->samples > steps->len;
    return false;
}

struct tile *tile_for_screen(const struct timeline *timeline, const GArray *rows,
                             struct tick_range range, unsigned pixels, uint32_t counter,
                             const struct scan_watch *watch, GError **error)
{
    uint64_t length = range.to - range.from;
    bool is_short = length < (timeline->profile->end - timeline->profile->begin) / COUNTER_WINDOWS;
    g_autoptr(GArray) coarse = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < rows->len; i++) {
        uint32_t process = g_array_index(rows, uint32_t, i);
        if (lacks_detail(timeline, process, length / pixels) ||
            (counter != NO_INDEX && is_short && lacks_samples(timeline, process, counter)))
            g_array_append_val(coarse, process);
    }
    unsigned shift = shift_for(range, 2 * (uint64_t)pixels);
    struct tile *tile = tile_new(timeline, rows, range, shift, shift ? UINT64_C(1) << shift : 0);
    tile->counter = counter;
    if (!tile_refine(tile, timeline, coarse, range, shift, SCREEN_EDGES, watch, error)) {
        tile_free(tile);
        return NULL;
    }
    tile_add_links(tile, timeline, SCREEN_LINKS, NULL, 0);
    return tile;
}

static bool is_near(const struct link *link, const GArray *near)
{
    for (guint i = 0; near && i < near->len; i++)
        if (link_overlaps(link, g_array_index(near, struct tick_range, i)))
            return true;
    return false;
}

void tile_add_links(struct tile *tile, const struct timeline *timeline, size_t limit,
                    const GArray *near, size_t near_limit)
{
    g_autofree bool *shown = g_new0(bool, timeline->profile->definitions->process_count + 1);
    for (guint i = 0; i < tile->lanes->len; i++)
        shown[g_array_index(tile->lanes, struct lane, i).process] = true;
    for (enum link_kind kind = 0; timeline->links && kind < LINK_KINDS; kind++) {
        const GArray *all = timeline->links->of[kind].kept;
        for (guint i = 0; i < all->len; i++) {
            const struct link *link = &g_array_index(all, struct link, i);
            /* The critical path is one line, also where it runs on other rows.  */
            if (!link_overlaps(link, tile->range) ||
                !(kind == LINK_CRITICAL || shown[link->to] ||
                  (link->from != NO_INDEX && shown[link->from])))
                continue;
            if (tile->link_counts[kind]++ < limit ||
                (tile->links[kind]->len < limit + near_limit && is_near(link, near)))
                g_array_append_val(tile->links[kind], *link);
        }
    }
}
