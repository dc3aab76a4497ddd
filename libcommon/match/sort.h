/* A stable merge sort that takes nearly sorted runs in nearly linear time.  Unlike qsort, it takes
   its spare memory from the vector's store.  It is inlined so that the comparison is too.  */
#pragma once

#include "match/vector.h"

typedef bool sort_precedes(const void *a, const void *b);

/* Merges the runs from FIRST to MIDDLE and on to END, touching only the part where they overlap. */
G_ALWAYS_INLINE static inline void sort_merge(char *first, char *middle, const char *end,
                                              size_t size, sort_precedes *precedes,
                                              struct vector *spare)
{
    char *to = middle;
    while (to > first && precedes(middle, to - size))
        to -= size;
    if (to == middle)
        return;
    spare->count = 0;
    char *left = vector_extend(spare, (size_t)(middle - to), 1);
    const char *left_end = mempcpy(left, to, (size_t)(middle - to));
    for (const char *right = middle; left < left_end; to += size) {
        if (right < end && precedes(right, left)) {
            memcpy(to, right, size);
            right += size;
        } else {
            memcpy(to, left, size);
            left += size;
        }
    }
}

G_ALWAYS_INLINE static inline void vector_sort(struct vector *vector, size_t size,
                                               sort_precedes *precedes)
{
    if (vector->count < 2)
        return;
    struct vector spare = {.store = vector->store};
    char *starts[sizeof(size_t) * CHAR_BIT + 1];
    char *at = vector->data, *end = at + vector->count * size;
    size_t depth = 0;
    for (size_t runs = 1; at < end; runs++) {
        starts[depth++] = at;
        for (at += size; at < end && !precedes(at, at - size);)
            at += size;
        /* The runs on the stack are merged as the bits of a counter carry.  */
        for (size_t carry = runs; depth > 1 && (at == end || carry % 2 == 0); carry /= 2, depth--)
            sort_merge(starts[depth - 2], starts[depth - 1], at, size, precedes, &spare);
    }
    vector_clear(&spare);
}
