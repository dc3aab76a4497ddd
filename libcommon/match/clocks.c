/* No member leaves a barrier before the last has entered it, and all leave at about the same time.
   The first shows that clocks disagree, and the second by how much.  */
#include "match/clocks.h"

/* So many collectives, spread over the run, are enough for a median.  */
enum {
    PROBES = 15
};

struct probe {
    uint64_t begin, end;
    uint64_t sequence; /* plus 1; 0 if the process has none in this part of the run */
};

struct clock_reading {
    uint64_t process;
    struct probe probes[PROBES];
};

/* The communicator that reaches the most clocks, or NULL.  */
static const struct extent *widest(const struct rosters *rosters, const struct extent *extents)
{
    const struct extent *best = NULL;
    for (size_t i = 0; i <= rosters->definitions->communicator_count; i++) {
        uint32_t size = extents[i].end ? rosters_size(rosters, extents[i].communicator) : 1;
        if (extents[i].synchronises && !extents[i].threaded && size != 1 &&
            (!best || size > rosters_size(rosters, best->communicator)))
            best = &extents[i];
    }
    return best;
}

static struct clock_reading read_clock(const struct extent *extent, uint32_t process,
                                       const struct lane *lane, const struct record *records)
{
    struct clock_reading reading = {.process = process};
    uint32_t bounds[PROBES + 1];
    for (uint64_t i = 0; i <= PROBES; i++) {
        uint64_t sequence = extent->first + i * (extent->end - extent->first) / PROBES;
        bounds[i] = (uint32_t)MIN(sequence - MIN(sequence, lane->earlier), lane->count);
    }
    for (size_t i = 0; i < PROBES; i++) {
        uint32_t end = lane->first + bounds[i + 1];
        uint32_t at = next_synchronising(records, lane->first + bounds[i], end);
        if (at < end)
            reading.probes[i] = (struct probe){records[at].start, records[at].time,
                                               (uint64_t)lane->earlier + at - lane->first + 1};
    }
    return reading;
}

static struct byte_buffer gather_readings(struct ranks *ranks, const struct extent *extent,
                                          const struct collection *records)
{
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(struct clock_reading));
    const struct process_table *lanes = &records->tables[TABLE_LANES];
    for (uint32_t process = 0; process < lanes->process_count; process++) {
        FOR_EACH_ROW (struct lane, lane, lanes, process) {
            if (lane->kind != LANE_COLLECTIVE || lane->communicator != extent->communicator)
                continue;
            struct clock_reading reading =
                read_clock(extent, process, lane, records->tables[TABLE_RECORDS].of[process].data);
            g_array_append_val(readings, reading);
        }
    }
    return ranks_gather(ranks, byte_buffer_from_array(readings));
}

static unsigned count_probes(const struct clock_reading *reading)
{
    unsigned count = 0;
    for (size_t i = 0; i < PROBES; i++)
        count += reading->probes[i].sequence != 0;
    return count;
}

/* The clock that the others are compared with: the first of those that cover most of the run.  */
static const struct clock_reading *reference_of(const struct clock_reading *readings, size_t count)
{
    const struct clock_reading *best = readings;
    for (const struct clock_reading *other = readings; other < readings + count; other++) {
        int order = COMPARE(count_probes(other), count_probes(best));
        if (order > 0 || (order == 0 && other->process < best->process))
            best = other;
    }
    return best;
}

static bool comparable(const struct probe *a, const struct probe *b)
{
    return a->sequence && a->sequence == b->sequence;
}

static int compare_lags(const void *a, const void *b)
{
    return COMPARE(*(const int128 *)a, *(const int128 *)b);
}

static int128 lag_behind(const struct clock_reading *reference, const struct clock_reading *reading)
{
    int128 lags[PROBES];
    size_t count = 0;
    for (size_t i = 0; i < PROBES; i++)
        if (comparable(&reference->probes[i], &reading->probes[i]))
            lags[count++] = (int128)reference->probes[i].end - (int128)reading->probes[i].end;
    qsort(lags, count, sizeof *lags, compare_lags);
    return count ? lags[count / 2] : 0;
}

/* By how much the first member leaves the probe INDEX before the last enters.  LAGS may be NULL. */
static int128 violation(const struct clock_reading *reference, const struct clock_reading *readings,
                        size_t count, size_t index, const int128 *lags)
{
    int128 last_in = reference->probes[index].begin, first_out = reference->probes[index].end;
    for (size_t i = 0; i < count; i++) {
        const struct probe *probe = &readings[i].probes[index];
        int128 lag = lags ? lags[readings[i].process] : 0;
        if (comparable(&reference->probes[index], probe)) {
            last_in = MAX(last_in, probe->begin + lag);
            first_out = MIN(first_out, probe->end + lag);
        }
    }
    return MAX(last_in - first_out, 0);
}

static void choose_shifts(const struct definitions *definitions,
                          const struct clock_reading *readings, size_t count, uint64_t *shifts)
{
    const struct clock_reading *reference = reference_of(readings, count);
    g_autofree int128 *lags = g_new0(int128, definitions->process_count);
    g_autofree bool *probed = g_new0(bool, definitions->process_count);
    int128 least = 0;
    for (size_t i = 0; i < count; i++) {
        lags[readings[i].process] = lag_behind(reference, &readings[i]);
        probed[readings[i].process] = true;
        least = MIN(least, lags[readings[i].process]);
    }
    /* A constant offset shows nearly everywhere.  One stray time stamp must not move a clock.  */
    unsigned mended = 0;
    for (size_t i = 0; i < PROBES; i++)
        mended += 2 * violation(reference, readings, count, i, lags) <
                  violation(reference, readings, count, i, NULL);
    if (2 * mended <= count_probes(reference))
        return;
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        uint32_t owner = probed[process] ? process : definitions_rank_of(definitions, process);
        shifts[process] = (uint64_t)MIN(lags[owner] - least, (int128)UINT64_MAX);
    }
}

static void shift_process(struct collection *collection, uint32_t process, uint64_t shift)
{
    struct rows rows = collection->tables[TABLE_RECORDS].of[process];
    struct record *records = rows.data;
    for (size_t i = 0; i < rows.count; i++) {
        if (records[i].flags & RECORD_EARLIER)
            continue;
        records[i].start = add_saturating(records[i].start, shift);
        records[i].time = add_saturating(records[i].time, shift);
    }
    rows = collection->tables[TABLE_CALLS].of[process];
    struct wait *calls = rows.data;
    for (size_t i = 0; i < rows.count; i++) {
        calls[i].begin = add_saturating(calls[i].begin, shift);
        calls[i].end = add_saturating(calls[i].end, shift);
    }
}

uint64_t *clocks_align(const struct rosters *rosters, struct ranks *ranks,
                       struct collection *records)
{
    uint32_t processes = rosters->definitions->process_count;
    struct byte_buffer shifts = {g_new0(uint64_t, processes), processes * sizeof(uint64_t)};
    g_autofree struct extent *extents = extents_find(rosters, ranks, records);
    const struct extent *extent = widest(rosters, extents);
    if (!extent)
        return shifts.data;
    struct byte_buffer readings = gather_readings(ranks, extent, records);
    if (readings.size)
        choose_shifts(rosters->definitions, readings.data,
                      readings.size / sizeof(struct clock_reading), shifts.data);
    g_free(readings.data);
    ranks_broadcast(ranks, &shifts);
    for (uint32_t process = 0; process < processes; process++)
        if (((const uint64_t *)shifts.data)[process])
            shift_process(records, process, ((const uint64_t *)shifts.data)[process]);
    return shifts.data;
}
