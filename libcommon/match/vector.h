/* An array that grows, for the paths where a call of g_array_append_val per element is too slow.
   Private to match/.  */
#pragma once

#include "metric/collector.h"

/* All zero is empty.  Free the data with g_free.  */
struct vector {
    void *data;
    size_t count, capacity;
};

/* Room for COUNT more elements of SIZE bytes, which the caller fills.  */
static inline void *vector_extend(struct vector *vector, size_t count, size_t size)
{
    if (G_UNLIKELY(vector->count + count > vector->capacity)) {
        vector->capacity = MAX(vector->count + count, 2 * vector->capacity + 4);
        vector->data = g_realloc_n(vector->data, vector->capacity, size);
    }
    vector->count += count;
    return (char *)vector->data + (vector->count - count) * size;
}

#define VECTOR_ADD(vector, type) ((type *)vector_extend(vector, 1, sizeof(type)))
#define VECTOR_AT(vector, type, index) (((type *)(vector)->data)[index])

/* Leaves VECTOR empty.  */
static inline struct rows vector_take(struct vector *vector, size_t size)
{
    struct rows rows = {g_realloc_n(vector->data, vector->count, size), vector->count};
    *vector = (struct vector){0};
    return rows;
}

static inline void vector_clear(struct vector *vector)
{
    g_free(vector->data);
    *vector = (struct vector){0};
}

static inline void rows_clear(struct rows *rows)
{
    g_free(rows->data);
    *rows = (struct rows){0};
}
