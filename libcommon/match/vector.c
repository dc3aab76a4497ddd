#include "match/vector.h"

void vector_reserve(struct vector *vector, size_t capacity, size_t size)
{
    vector->data = vector->store ? store_resize(vector->store, vector->data, vector->count * size,
                                                capacity * size)
                                 : g_realloc_n(vector->data, capacity, size);
    vector->capacity = capacity;
}

void vector_append(struct vector *vector, const void *elements, size_t count, size_t size)
{
    if (count)
        memcpy(vector_extend(vector, count, size), elements, count * size);
}

void vector_clear(struct vector *vector)
{
    vector->count = 0;
    vector_reserve(vector, 0, 1);
}

struct vector *vectors_new(struct store *store, size_t count)
{
    struct vector *vectors = g_new(struct vector, count);
    for (size_t i = 0; i < count; i++)
        vectors[i] = (struct vector){.store = store};
    return vectors;
}

void vectors_free(struct vector *vectors, size_t count)
{
    for (size_t i = 0; vectors && i < count; i++)
        vector_clear(&vectors[i]);
    g_free(vectors);
}
