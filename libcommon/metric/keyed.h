/* Rows that a collector finds by a key, and hands over in the order of their keys.  */
#pragma once

#include "metric/collector.h"
#include "util/idmap.h"

/* All zero is an empty set.  */
struct keyed_rows {
    struct idmap indexes;
    GArray *rows;
};

void *keyed_rows_add(struct keyed_rows *set, uint64_t key, size_t row_size);

/* The row for KEY, which starts as zeros.  Valid until another is added.  */
static inline void *keyed_rows_get(struct keyed_rows *set, uint64_t key, size_t row_size)
{
    uint32_t index = idmap_get(&set->indexes, key);
    return index == NO_INDEX || !set->rows ? keyed_rows_add(set, key, row_size)
                                           : set->rows->data + index * row_size;
}

/* Leaves SET empty.  */
struct rows keyed_rows_take(struct keyed_rows *set);

/* The same as an array, which is never NULL.  Unref it.  */
GArray *keyed_rows_take_array(struct keyed_rows *set, size_t row_size);
