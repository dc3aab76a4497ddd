#include "match/extents.h"

#include "metric/sharing.h"

uint32_t next_synchronising(const struct record *records, uint32_t from, uint32_t end)
{
    while (from < end && records[from].detail != WAIT_BARRIER && records[from].detail != WAIT_NXN)
        from++;
    return from;
}

static void widen(struct extent *extents, struct extent more)
{
    struct extent *extent = &extents[extent_index(more.communicator)];
    extent->communicator = more.communicator;
    extent->first = extent->end ? MIN(extent->first, more.first) : more.first;
    extent->end = MAX(extent->end, more.end);
    extent->threaded |= more.threaded;
    extent->synchronises |= more.synchronises;
}

static struct extent extent_of(const struct rosters *rosters, uint32_t process,
                               const struct lane *lane, const struct record *records)
{
    uint32_t end = lane->first + lane->count;
    return (struct extent){.communicator = lane->communicator,
                           .first = lane->earlier,
                           .end = lane->earlier + lane->count,
                           .threaded =
                               rosters_endpoint(rosters, lane->communicator, process) != process,
                           .synchronises = next_synchronising(records, lane->first, end) < end};
}

struct extent *extents_find(const struct rosters *rosters, struct ranks *ranks,
                            const struct collection *records)
{
    size_t count = (size_t)rosters->definitions->communicator_count + 1;
    struct extent *extents = g_new0(struct extent, count);
    for (uint32_t process = 0; process < rosters->definitions->process_count; process++)
        FOR_EACH_ROW (struct lane, lane, &records->tables[TABLE_LANES], process)
            if (lane->kind == LANE_COLLECTIVE)
                widen(extents, extent_of(rosters, process, lane,
                                         records->tables[TABLE_RECORDS].of[process].data));
    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(struct extent));
    for (size_t i = 0; i < count; i++)
        if (extents[i].end)
            g_array_append_val(used, extents[i]);
    share_array(ranks, used);
    for (guint i = 0; i < used->len; i++)
        widen(extents, g_array_index(used, struct extent, i));
    return extents;
}
