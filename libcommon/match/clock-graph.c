/* Ranks that communicate form a graph.  In each connected part, one clock is taken as it is, and
   each of the others is fitted to those before it.  Collectives say more than messages, so the
   search follows them first.  */
#include "match/clock-graph.h"

#include "match/clock-fit.h"

enum {
    /* Clocks are compared with the median of all at so many times.  */
    PROBES = 9,
    REFITS = 2,
    MOST_LIFTS = 64
};

/* A sample's place in the list of one of its two ranks.  */
struct link {
    uint32_t sample;
    uint32_t side;
};

struct graph {
    const struct match *match;
    const struct clock_sample *samples;
    size_t sample_count;
    size_t *starts; /* by process, and one more: its links */
    struct vector links;
    struct vector *knots; /* by process */
    bool *is_placed;
    struct vector order; /* uint32_t: the ranks of the part in hand, as they were placed */
    struct vector points;
};

static void link_samples(struct graph *graph, uint32_t processes)
{
    graph->starts = g_new0(size_t, (size_t)processes + 2);
    for (size_t i = 0; i < 2 * graph->sample_count; i++)
        graph->starts[graph->samples[i / 2].ranks[i % 2] + 2]++;
    for (size_t process = 2; process < (size_t)processes + 2; process++)
        graph->starts[process] += graph->starts[process - 1];
    struct link *links = vector_extend(&graph->links, 2 * graph->sample_count, sizeof *links);
    for (size_t i = 0; i < 2 * graph->sample_count; i++)
        links[graph->starts[graph->samples[i / 2].ranks[i % 2] + 1]++] =
            (struct link){(uint32_t)(i / 2), i % 2};
}

static int64_t offset_at(const struct graph *graph, uint32_t rank, uint64_t time)
{
    return clock_offset(graph->knots[rank].data, graph->knots[rank].count, time);
}

/* The offset with which the time on SIDE would equal the corrected time on the other.  */
static int64_t meeting_offset(const struct graph *graph, const struct clock_sample *sample,
                              uint32_t side)
{
    uint64_t other = sample->times[!side];
    int128 offset =
        (int128)other + offset_at(graph, sample->ranks[!side], other) - sample->times[side];
    return (int64_t)CLAMP(offset, -(INT64_C(1) << 61), INT64_C(1) << 61);
}

static void fit_rank(struct graph *graph, uint32_t rank)
{
    graph->points.count = 0;
    for (size_t i = graph->starts[rank]; i < graph->starts[rank + 1]; i++) {
        struct link link = VECTOR_AT(&graph->links, struct link, i);
        const struct clock_sample *sample = &graph->samples[link.sample];
        enum point_kind bound = link.side ? POINT_AT_LEAST : POINT_AT_MOST;
        if (graph->is_placed[sample->ranks[!link.side]])
            *VECTOR_ADD(&graph->points, struct clock_point) = (struct clock_point){
                sample->times[link.side], meeting_offset(graph, sample, link.side),
                sample->kind == SAMPLE_ENDS ? POINT_ABOUT : bound};
    }
    clock_fit(&graph->points, graph->match->firsts[rank], graph->match->lasts[rank],
              &graph->knots[rank]);
}

static void place(struct graph *graph, uint32_t rank)
{
    fit_rank(graph, rank);
    graph->is_placed[rank] = true;
    *VECTOR_ADD(&graph->order, uint32_t) = rank;
}

/* Places the next neighbour of RANK by a sample of KIND, from the link at *AT on.  */
static bool place_neighbour(struct graph *graph, uint32_t rank, size_t *at, enum sample_kind kind)
{
    for (; graph->starts[rank] + *at < graph->starts[rank + 1]; ++*at) {
        struct link link = VECTOR_AT(&graph->links, struct link, graph->starts[rank] + *at);
        const struct clock_sample *sample = &graph->samples[link.sample];
        if (sample->kind == kind && !graph->is_placed[sample->ranks[!link.side]]) {
            place(graph, sample->ranks[!link.side]);
            return true;
        }
    }
    return false;
}

static void place_part(struct graph *graph, uint32_t reference)
{
    size_t next[SAMPLE_KINDS] = {0}, at[SAMPLE_KINDS] = {0};
    graph->order.count = 0;
    place(graph, reference);
    while (next[SAMPLE_ORDER] < graph->order.count) {
        enum sample_kind kind = next[SAMPLE_ENDS] < graph->order.count ? SAMPLE_ENDS : SAMPLE_ORDER;
        if (!place_neighbour(graph, VECTOR_AT(&graph->order, uint32_t, next[kind]), &at[kind],
                             kind)) {
            next[kind]++;
            at[kind] = 0;
        }
    }
}

static int compare_offsets(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* The clock of the part in hand that is most like the others, so that those need least change.  */
static uint32_t most_typical(const struct graph *graph)
{
    size_t count = graph->order.count;
    const uint32_t *ranks = graph->order.data;
    g_autofree int64_t *offsets = g_new(int64_t, 2 * count);
    g_autofree double *distances = g_new0(double, count);
    for (uint64_t probe = 0; probe < PROBES; probe++) {
        for (size_t i = 0; i < count; i++) {
            uint64_t first = graph->match->firsts[ranks[i]], last = graph->match->lasts[ranks[i]];
            offsets[i] = offsets[count + i] =
                offset_at(graph, ranks[i], first + (last - first) / (PROBES - 1) * probe);
        }
        qsort(offsets + count, count, sizeof *offsets, compare_offsets);
        size_t upper = count + count / 2, lower = count + (count - 1) / 2;
        double median = ((double)offsets[upper] + (double)offsets[lower]) / 2;
        for (size_t i = 0; i < count; i++)
            distances[i] += ABS((double)offsets[i] - median);
    }
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (distances[i] < 0.9 * distances[best])
            best = i;
    return ranks[best];
}

/* By how much the effect of a sample is before its cause.  */
static int64_t violation(const struct graph *graph, const struct clock_sample *sample)
{
    if (sample->kind != SAMPLE_ORDER)
        return 0;
    return meeting_offset(graph, sample, 1) - offset_at(graph, sample->ranks[1], sample->times[1]);
}

static size_t count_broken(const struct graph *graph, uint32_t rank)
{
    size_t broken = 0;
    for (size_t i = graph->starts[rank]; i < graph->starts[rank + 1]; i++)
        broken +=
            violation(graph, &graph->samples[VECTOR_AT(&graph->links, struct link, i).sample]) > 0;
    return broken;
}

/* Each clock was fitted to only some of its neighbours.  */
static void refit(struct graph *graph, uint32_t rank)
{
    size_t broken = count_broken(graph, rank);
    if (!broken)
        return;
    struct vector old = graph->knots[rank];
    graph->knots[rank] = (struct vector){0};
    fit_rank(graph, rank);
    if (count_broken(graph, rank) < broken) {
        vector_clear(&old);
    } else {
        vector_clear(&graph->knots[rank]);
        graph->knots[rank] = old;
    }
}

static void lift(struct vector *knots, int64_t ticks)
{
    if (!knots->count && ticks)
        *VECTOR_ADD(knots, struct clock_knot) = (struct clock_knot){0};
    VECTOR_FOR_EACH (struct clock_knot, knot, knots)
        knot->offset = CLAMP(knot->offset + ticks, -(INT64_C(1) << 61), INT64_C(1) << 61);
}

/* Small errors add up along a chain, and show where it closes to a ring.  If constant shifts can
   mend all that is left, Bellman and Ford's method finds them.  What is left of a clock that bends
   is local, and must not shift the whole run.  */
static void close_rings(struct graph *graph, uint32_t processes)
{
    for (uint32_t process = 0; process < processes; process++)
        if (graph->knots[process].count > 2)
            return;
    g_autofree int128 *lifts = g_new0(int128, processes);
    for (unsigned round = 0; round < MOST_LIFTS; round++) {
        bool changed = false;
        for (size_t i = 0; i < graph->sample_count; i++) {
            /* A lift travels far in one round if it goes with the order of the samples.  */
            const struct clock_sample *sample =
                &graph->samples[round % 2 ? graph->sample_count - 1 - i : i];
            int128 needed = lifts[sample->ranks[0]] + violation(graph, sample);
            if (sample->kind == SAMPLE_ORDER && needed > lifts[sample->ranks[1]]) {
                lifts[sample->ranks[1]] = needed;
                changed = true;
            }
        }
        if (changed)
            continue;
        for (uint32_t process = 0; process < processes; process++)
            lift(&graph->knots[process], (int64_t)MIN(lifts[process], INT64_C(1) << 61));
        return;
    }
}

static void keep_after_origin(struct graph *graph, uint32_t processes)
{
    const struct match *match = graph->match;
    int128 needed = 0;
    for (uint32_t process = 0; process < processes; process++) {
        uint64_t first = match->firsts[process];
        uint32_t rank = definitions_rank_of(match->definitions, process);
        if (match->lasts[process])
            needed = MAX(needed, (int128)match->origin - first - offset_at(graph, rank, first));
    }
    for (uint32_t process = 0; process < processes; process++)
        if (definitions_rank_of(match->definitions, process) == process)
            lift(&graph->knots[process], (int64_t)MIN(needed, INT64_C(1) << 61));
}

static struct clocks take_clocks(const struct graph *graph, uint32_t processes)
{
    struct clock_range *ranges = g_new0(struct clock_range, processes);
    struct vector knots = {0};
    for (uint32_t process = 0; process < processes; process++) {
        const struct vector *own = &graph->knots[process];
        ranges[process] = (struct clock_range){(uint32_t)knots.count, (uint32_t)own->count};
        vector_append(&knots, own->data, own->count, sizeof(struct clock_knot));
    }
    for (uint32_t process = 0; process < processes; process++)
        ranges[process] = ranges[definitions_rank_of(graph->match->definitions, process)];
    return (struct clocks){ranges, knots.data, processes, (uint32_t)knots.count};
}

struct clocks clock_graph_solve(const struct match *match, const struct vector *samples)
{
    uint32_t processes = match->definitions->process_count;
    struct graph graph = {.match = match,
                          .samples = samples->data,
                          .sample_count = samples->count,
                          .links = {.store = match->store},
                          .knots = vectors_new(NULL, processes),
                          .is_placed = g_new0(bool, processes),
                          .points = {.store = match->store}};
    link_samples(&graph, processes);
    for (uint32_t rank = 0; rank < processes; rank++) {
        if (graph.is_placed[rank] || !count_broken(&graph, rank))
            continue;
        place_part(&graph, rank);
        uint32_t typical = most_typical(&graph);
        if (typical == rank)
            continue;
        VECTOR_FOR_EACH (uint32_t, placed, &graph.order)
            graph.is_placed[*placed] = false;
        place_part(&graph, typical);
    }
    for (unsigned round = 0; round < REFITS; round++)
        for (uint32_t rank = 0; rank < processes; rank++)
            refit(&graph, rank);
    close_rings(&graph, processes);
    keep_after_origin(&graph, processes);

    struct clocks clocks = take_clocks(&graph, processes);
    g_free(graph.starts);
    g_free(graph.is_placed);
    vectors_free(graph.knots, processes);
    vector_clear(&graph.links);
    vector_clear(&graph.order);
    vector_clear(&graph.points);
    return clocks;
}
