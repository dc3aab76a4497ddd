/* An array that grows, in a store or on the heap.  */
#pragma once

#include <string.h>

#include "match/store.h"

/* All zero is an empty vector on the heap.  Set "store" if it grows with the trace.  */
struct vector {
    void *data;
    size_t count, capacity;
    struct store *store;
};

/* Sets the capacity, which must not be less than the count.  SIZE is that of an element.  */
void vector_reserve(struct vector *vector, size_t capacity, size_t size);

/* Room for COUNT more elements of SIZE bytes, which the caller fills.  */
static inline void *vector_extend(struct vector *vector, size_t count, size_t size)
{
    if (G_UNLIKELY(vector->count + count > vector->capacity || !vector->data))
        vector_reserve(vector, MAX(vector->count + count, vector->capacity * 3 / 2 + 4), size);
    vector->count += count;
    return (char *)vector->data + (vector->count - count) * size;
}

void vector_append(struct vector *vector, const void *elements, size_t count, size_t size);

static inline void *vector_add(struct vector *vector, size_t size)
{
    if (G_UNLIKELY(vector->count == vector->capacity))
        vector_reserve(vector, vector->capacity * 3 / 2 + 4, size);
    return (char *)vector->data + vector->count++ * size;
}

#define VECTOR_ADD(vector, type) ((type *)vector_add(vector, sizeof(type)))
#define VECTOR_AT(vector, type, index) (((type *)(vector)->data)[index])

/* NOLINTBEGIN(bugprone-macro-parentheses): TYPE and ITEM are declared, not evaluated.  */
#define VECTOR_FOR_EACH(type, item, vector)                                                        \
    for (type *item = (vector)->data, *item##_end = item ? item + (vector)->count : NULL;          \
         item != item##_end; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Frees the elements.  The vector keeps its store.  */
void vector_clear(struct vector *vector);

/* COUNT empty vectors in STORE, such as one for each process.  VECTORS may be NULL when freed.  */
struct vector *vectors_new(struct store *store, size_t count);
void vectors_free(struct vector *vectors, size_t count);
