#include "otfprofile/html/timeline/recorder.h"

enum {
    TABLE_EDGES = BIN_TABLES,
    TABLE_SHORTEST,
    TABLE_STEPS
};

enum {
    FEWEST_EDGES = 96,
    FEWEST_STEPS = 16,
    MOST_STEPS = 8192,
    /* A process has no use for more bins than events.  */
    BYTES_A_BIN = 16
};

struct recorder {
    void *binner;
    struct call_lister lister;
    struct curve_maker curves;
};

/* Sets the limits of RECORDER, and returns those of its bins.  */
static struct bin_settings share_limits(struct recorder *recorder, const struct track *track,
                                        const struct recorder_settings *settings)
{
    const struct definitions *definitions = track->definitions;
    const struct stream *stream =
        &settings->trace->streams[definitions->processes[track->process].stream];
    uint64_t bytes = stream->size / MAX(stream->process_count, 1);
    double share = MIN((double)bytes / (double)MAX(settings->bytes, 1), 1);
    recorder->lister.limit = MAX((size_t)(share * (double)settings->edges), FEWEST_EDGES);
    recorder->lister.later_limit =
        MAX((size_t)(share * (double)settings->later_edges), FEWEST_EDGES);
    size_t steps = (size_t)(share * (double)settings->steps) / MAX(definitions->counter_count, 1);
    recorder->curves.limit = CLAMP(steps, FEWEST_STEPS, MOST_STEPS);

    uint64_t most = MIN((uint64_t)(share * 1.4 * (double)settings->bins), bytes / BYTES_A_BIN);
    struct bin_settings bins = {.capacity = bins_least_capacity(definitions)};
    while (2 * (uint64_t)bins.capacity <= most)
        bins.capacity *= 2;
    return bins;
}

static void begin(void *state, const struct track *track, const void *data)
{
    const struct recorder_settings *settings = data;
    struct recorder *recorder = state;
    struct bin_settings bins = settings->window;
    recorder->lister = settings->lister;
    recorder->curves = (struct curve_maker){.limit = MOST_STEPS, .least_shift = bins.shift};
    if (settings->trace)
        bins = share_limits(recorder, track, settings);
    recorder->binner = g_malloc0(bin_collector.state_size);
    bin_collector.begin(recorder->binner, track, &bins);
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct recorder *recorder = state;
    bin_collector.consume(recorder->binner, track, slice);
    call_lister_consume(&recorder->lister, slice);
    curve_maker_consume(&recorder->curves, track, slice);
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    struct recorder *recorder = state;
    bin_collector.finish(recorder->binner, track, results);
    g_free(recorder->binner);
    struct call_list list = call_lister_finish(&recorder->lister, track);
    results[TABLE_EDGES] = (struct rows){list.edges, list.count};
    results[TABLE_SHORTEST] = (struct rows){g_memdup2(&list.shortest, sizeof list.shortest), 1};
    results[TABLE_STEPS] = curve_maker_finish(&recorder->curves);
}

const struct collector timeline_collector = {
    .state_size = sizeof(struct recorder),
    .row_sizes = {sizeof(struct bin_run), sizeof(uint64_t), [TABLE_EDGES] = sizeof(struct edge),
                  [TABLE_SHORTEST] = sizeof(uint64_t), [TABLE_STEPS] = sizeof(struct curve_step)},
    .begin = begin,
    .consume = consume,
    .finish = finish,
};

struct call_list recorded_calls(const struct collection *recording, uint32_t process)
{
    const struct rows *edges = &recording->tables[TABLE_EDGES].of[process];
    const uint64_t *shortest = recording->tables[TABLE_SHORTEST].of[process].data;
    return (struct call_list){edges->data, edges->count, shortest ? *shortest : 0};
}

struct rows recorded_curves(const struct collection *recording, uint32_t process)
{
    return recording->tables[TABLE_STEPS].of[process];
}
