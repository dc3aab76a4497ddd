#include "otfprofile/html/timeline/bins.h"

#include "util/idmap.h"

/* With many processes each gets fewer bins, to bound the memory.  */
enum {
    FEWEST_BINS = 128,
    MOST_BINS = 1024,
    BINS_OF_ALL_PROCESSES = 1 << 17
};

enum {
    TABLE_RUNS,  /* struct bin_run */
    TABLE_TICKS, /* uint64_t: the bins of the runs, one run after another */
};

/* A lane holds the bins of one series, and is known by its offset in "ticks".  The lane at 0 takes
   the time outside any call.  */
struct binner {
    uint32_t capacity; /* of a lane */
    GArray *ticks;     /* of uint64_t */
    GArray *series;    /* of uint32_t, by lane */
    struct idmap lane_of_series;
    GArray *lanes_after; /* of uint32_t, two for each row: after its enter, and after its leave */

    struct tick_range window;
    bool started;
    uint64_t first; /* as in struct bin_axis */
    unsigned shift;
    uint64_t clock;
    uint32_t lane;
};

uint32_t bins_least_capacity(const struct definitions *definitions)
{
    uint32_t capacity = MOST_BINS;
    while (capacity > FEWEST_BINS && definitions->process_count > BINS_OF_ALL_PROCESSES / capacity)
        capacity /= 2;
    return capacity;
}

static uint32_t add_lane(struct binner *binner, uint32_t series)
{
    uint32_t lane = binner->ticks->len;
    g_array_set_size(binner->ticks, lane + binner->capacity);
    g_array_append_val(binner->series, series);
    return lane;
}

static void begin(void *state, G_GNUC_UNUSED const struct track *track, const void *data)
{
    const struct bin_settings *settings = data;
    struct binner *binner = state;
    binner->capacity = settings->capacity;
    binner->window = settings->window.to ? settings->window : (struct tick_range){0, UINT64_MAX};
    binner->shift = settings->shift;
    binner->ticks = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    binner->series = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    binner->lanes_after = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    add_lane(binner, NO_INDEX);
}

static void learn_rows(struct binner *binner, const struct track *track)
{
    for (uint32_t i = binner->lanes_after->len / 2; i < track->row_count; i++) {
        const struct track_row *row = &track->rows[i];
        uint32_t series = row->role == ROLE_STARTUP
                              ? bin_startup_series(track->definitions)
                              : track->definitions->functions[row->function].group;
        uint32_t lanes[2] = {idmap_get(&binner->lane_of_series, series), 0};
        if (lanes[0] == NO_INDEX) {
            lanes[0] = add_lane(binner, series);
            idmap_set(&binner->lane_of_series, series, lanes[0]);
        }
        if (row->parent != NO_INDEX)
            lanes[1] = g_array_index(binner->lanes_after, uint32_t, (size_t)row->parent * 2);
        g_array_append_vals(binner->lanes_after, lanes, 2);
    }
}

static uint64_t bin_at(const struct binner *binner, uint64_t time)
{
    return (time >> binner->shift) - binner->first;
}

/* Widens the bins until there is one for TIME.  */
static void make_room(struct binner *binner, uint64_t time)
{
    unsigned doublings = 0;
    while ((time >> binner->shift >> doublings) - (binner->first >> doublings) >= binner->capacity)
        doublings++;
    uint64_t first = binner->first >> doublings, last_used = bin_at(binner, binner->clock);
    uint64_t mask = (UINT64_C(1) << doublings) - 1;
    for (uint32_t lane = 0; doublings && lane < binner->ticks->len; lane += binner->capacity) {
        uint64_t *ticks = &g_array_index(binner->ticks, uint64_t, lane);
        uint64_t bin = 0, used = 0;
        while (bin <= last_used) {
            uint64_t last = MIN(((binner->first + bin) | mask) - binner->first, last_used), sum = 0;
            while (bin <= last)
                sum += ticks[bin++];
            ticks[used++] = sum;
        }
        memset(ticks + used, 0, (bin - used) * sizeof *ticks);
    }
    binner->first = first;
    binner->shift += doublings;
}

/* Moves the clock into the bin of TIME.  */
static void cross_bins(struct binner *binner, uint64_t time)
{
    make_room(binner, time);
    uint64_t *ticks = &g_array_index(binner->ticks, uint64_t, binner->lane);
    for (uint64_t bin = bin_at(binner, binner->clock); bin < bin_at(binner, time); bin++) {
        uint64_t end = (binner->first + bin + 1) << binner->shift;
        ticks[bin] += end - binner->clock;
        binner->clock = end;
    }
}

/* The hot loop.  Returns END, or the first enter or leave after the clock's bin.  */
static const struct event *fill_bin(struct binner *binner, const struct event *event,
                                    const struct event *end)
{
    const uint32_t *lanes_after = (const uint32_t *)binner->lanes_after->data;
    uint64_t *ticks = &g_array_index(binner->ticks, uint64_t, bin_at(binner, binner->clock));
    uint64_t clock = binner->clock, last = clock | ((UINT64_C(1) << binner->shift) - 1);
    uint32_t lane = binner->lane;
    for (; event < end; event++) {
        if (event->kind > EVENT_RESUME)
            continue;
        if (G_UNLIKELY(event->time > last))
            break;
        ticks[lane] += event->time - clock;
        clock = event->time;
        lane = lanes_after[(size_t)event->ref * 2 + (event->kind == EVENT_LEAVE)];
    }
    binner->clock = clock;
    binner->lane = lane;
    return event;
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct binner *binner = state;
    const struct event *event = slice->events, *end = event + slice->event_count;
    if (!binner->started) {
        binner->clock = MAX(event->time, binner->window.from);
        binner->first = binner->clock >> binner->shift;
        binner->started = true;
    }
    learn_rows(binner, track);
    for (; event < end && event->time < binner->window.from; event++)
        if (event->kind <= EVENT_RESUME)
            binner->lane = g_array_index(binner->lanes_after, uint32_t,
                                         (size_t)event->ref * 2 + (event->kind == EVENT_LEAVE));
    while (binner->clock < binner->window.to && (event = fill_bin(binner, event, end)) < end)
        cross_bins(binner, MIN(event->time, binner->window.to));
}

static void finish(void *state, G_GNUC_UNUSED const struct track *track, struct rows *results)
{
    struct binner *binner = state;
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct bin_run));
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (size_t i = 1; i < binner->series->len; i++) {
        const uint64_t *ticks = &g_array_index(binner->ticks, uint64_t, i * binner->capacity);
        uint32_t from = 0, to = binner->capacity;
        while (from < to && !ticks[to - 1])
            to--;
        while (from < to && !ticks[from])
            from++;
        if (from == to)
            continue;
        struct bin_run run = {binner->first + from, g_array_index(binner->series, uint32_t, i),
                              binner->shift, to - from};
        g_array_append_val(runs, run);
        g_array_append_vals(kept, ticks + from, run.count);
    }
    results[TABLE_RUNS] = rows_take(runs);
    results[TABLE_TICKS] = rows_take(kept);
    g_array_unref(binner->ticks);
    g_array_unref(binner->series);
    g_array_unref(binner->lanes_after);
    idmap_clear(&binner->lane_of_series);
}

const struct collector bin_collector = {
    .state_size = sizeof(struct binner),
    .row_sizes = {[TABLE_RUNS] = sizeof(struct bin_run), [TABLE_TICKS] = sizeof(uint64_t)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};

/* No process has wider bins than these, as its calls lie within the profile.  */
struct bin_axis bin_axis_of(const struct profile *profile)
{
    if (profile->end <= profile->begin)
        return (struct bin_axis){0};
    unsigned shift = 0;
    while ((profile->end >> shift) - (profile->begin >> shift) >=
           bins_least_capacity(profile->definitions))
        shift++;
    uint64_t first = profile->begin >> shift;
    return (struct bin_axis){first, shift, (uint32_t)(((profile->end - 1) >> shift) - first + 1)};
}

void bins_add_process(const struct collection *bins, const struct bin_axis *axis, uint32_t process,
                      const uint32_t *places, uint128 *ticks)
{
    const uint64_t *own = bins->tables[TABLE_TICKS].of[process].data;
    FOR_EACH_ROW (struct bin_run, run, &bins->tables[TABLE_RUNS], process) {
        uint128 *sums = &ticks[(size_t)places[run->series] * axis->count];
        for (uint64_t bin = run->first; bin < run->first + run->count; bin++)
            sums[(bin << run->shift >> axis->shift) - axis->first] += *own++;
    }
}

void bins_total_series(const struct collection *bins, uint128 *totals)
{
    for (uint32_t process = 0; process < bins->tables[TABLE_RUNS].process_count; process++) {
        const uint64_t *own = bins->tables[TABLE_TICKS].of[process].data;
        FOR_EACH_ROW (struct bin_run, run, &bins->tables[TABLE_RUNS], process)
            for (unsigned i = 0; i < run->count; i++)
                totals[run->series] += *own++;
    }
}

unsigned bins_shift(const struct collection *bins, uint32_t process)
{
    const struct rows *runs = &bins->tables[TABLE_RUNS].of[process];
    return runs->count ? ((const struct bin_run *)runs->data)->shift : 0;
}

static void clear_series(void *series)
{
    g_free(((struct binned_series *)series)->ticks);
}

GArray *bins_extract(const struct collection *bins, const struct bin_axis *axis, uint32_t process)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct binned_series));
    g_array_set_clear_func(all, clear_series);
    const uint64_t *own = bins->tables[TABLE_TICKS].of[process].data;
    FOR_EACH_ROW (struct bin_run, run, &bins->tables[TABLE_RUNS], process) {
        unsigned doublings = axis->shift - run->shift;
        uint64_t first = MAX(run->first, axis->first << doublings);
        uint64_t last =
            MIN(run->first + run->count - 1, ((axis->first + axis->count) << doublings) - 1);
        if (first <= last) {
            struct binned_series series = {run->series, g_new0(uint64_t, axis->count)};
            for (uint64_t bin = first - run->first; bin <= last - run->first; bin++)
                series.ticks[((run->first + bin) >> doublings) - axis->first] += own[bin];
            g_array_append_val(all, series);
        }
        own += run->count;
    }
    return all;
}
