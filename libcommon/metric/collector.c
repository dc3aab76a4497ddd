#include "metric/collector.h"

void sheet_init(struct sheet *sheet, size_t row_size, uint32_t process_count)
{
    *sheet = (struct sheet){row_size, process_count, g_new0(struct rows, process_count)};
}

void sheet_clear(struct sheet *sheet)
{
    for (uint32_t i = 0; i < sheet->process_count; i++)
        g_free(sheet->of[i].data);
    g_free(sheet->of);
    *sheet = (struct sheet){0};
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
    for (size_t i = 0; i < COLLECTOR_SHEETS; i++)
        sheet_clear(&collection->sheets[i]);
}
