#include "metric/collector.h"

void process_table_init(struct process_table *table, size_t row_size, uint32_t process_count)
{
    *table = (struct process_table){row_size, process_count, g_new0(struct rows, process_count)};
}

void process_table_clear(struct process_table *table)
{
    for (uint32_t i = 0; i < table->process_count; i++)
        g_free(table->of[i].data);
    g_free(table->of);
    *table = (struct process_table){0};
}

struct rows rows_take(GArray *array)
{
    if (!array)
        return (struct rows){0};
    size_t count = array->len, size = g_array_get_element_size(array);
    /* An array grows by doubling, and these are kept for every process.  */
    return (struct rows){g_realloc(g_array_free(array, FALSE), count * size), count};
}

void collection_clear(struct collection *collection)
{
    for (size_t i = 0; i < COLLECTOR_TABLES; i++)
        process_table_clear(&collection->tables[i]);
}
