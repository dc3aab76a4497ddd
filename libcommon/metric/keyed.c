#include "metric/keyed.h"

void *keyed_rows_add(struct keyed_rows *set, uint64_t key, size_t row_size)
{
    if (!set->rows)
        set->rows = g_array_new(FALSE, TRUE, (guint)row_size);
    guint index = set->rows->len;
    idmap_set(&set->indexes, key, index);
    g_array_set_size(set->rows, index + 1);
    return set->rows->data + index * row_size;
}

static int compare_slots(const void *a, const void *b)
{
    return COMPARE(((const struct idmap_slot *)a)->key, ((const struct idmap_slot *)b)->key);
}

GArray *keyed_rows_take_array(struct keyed_rows *set, size_t row_size)
{
    GArray *sorted = g_array_sized_new(FALSE, FALSE, (guint)row_size, (guint)set->indexes.count);
    if (!set->rows)
        return sorted;
    struct idmap_slot *slots = set->indexes.slots;
    size_t count = 0;
    for (size_t i = 0; i <= set->indexes.mask; i++)
        if (slots[i].value != NO_INDEX)
            slots[count++] = slots[i];
    qsort(slots, count, sizeof *slots, compare_slots);
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(sorted, set->rows->data + slots[i].value * row_size, 1);
    idmap_clear(&set->indexes);
    g_clear_pointer(&set->rows, g_array_unref);
    return sorted;
}

struct rows keyed_rows_take(struct keyed_rows *set)
{
    return rows_take(set->rows ? keyed_rows_take_array(set, g_array_get_element_size(set->rows))
                               : NULL);
}
