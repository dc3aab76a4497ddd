#include "trace/otf2/location.h"

static int compare_pairs(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

uint64_t otf2_map_sparse(const struct id_mapping *mapping, uint64_t id)
{
    const uint64_t *pair = bsearch(&id, mapping->ids, mapping->count, 2 * sizeof id, compare_pairs);
    return pair ? pair[1] : id;
}

static bool add_mapping(struct otf2_location *location, uint64_t family,
                        const struct id_mapping *table)
{
    if (family >= MAPPED_FAMILIES || !table->count)
        return true;
    struct id_mapping *mapping = &location->mappings[family];
    if (mapping->count)
        return false;
    size_t size = (table->sparse ? 2 : 1) * sizeof *table->ids;
    *mapping = *table;
    mapping->ids = g_memdup2(table->ids, table->count * size);
    if (mapping->sparse)
        qsort(mapping->ids, mapping->count, size, compare_pairs);
    return true;
}

static bool add_offset(struct otf2_location *location, uint64_t time, uint64_t offset)
{
    size_t count = location->offset_count;
    if (count && time <= location->segments[count - 1].begin)
        return false;
    if (!(count & (count - 1)))
        location->segments = g_renew(struct clock_segment, location->segments, MAX(2 * count, 1));
    struct clock_segment *added = &location->segments[location->offset_count++];
    *added = (struct clock_segment){time, UINT64_MAX, offset, 0};
    if (count)
        added[-1].slope =
            (double)(int64_t)(offset - added[-1].offset) / (double)(time - added[-1].begin);
    if (count > 1)
        added[-2].end = added[-1].begin;
    return true;
}

bool otf2_location_add(struct otf2_location *location, const struct otf2_record *record)
{
    const union argument *arguments = record->arguments;
    if (record->row == ROW_MappingTable)
        return add_mapping(location, arguments[0].number, arguments[1].pointer);
    return record->row != ROW_ClockOffset ||
           add_offset(location, arguments[0].number, arguments[1].number);
}

void otf2_location_shift(struct otf2_location *location, uint64_t offset)
{
    location->offset_count = 0;
    add_offset(location, 0, offset);
    add_offset(location, 1, offset);
}

void otf2_location_clear(struct otf2_location *location)
{
    for (size_t i = 0; i < MAPPED_FAMILIES; i++)
        g_free(location->mappings[i].ids);
    g_free(location->segments);
}
