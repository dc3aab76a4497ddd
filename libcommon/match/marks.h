/* Points on a process's time line.  Private to match/.  */
#pragma once

#include "match/vector.h"
#include "util/ranks.h"

struct mark {
    uint64_t time;
    uint32_t key;
    int32_t step; /* by how much the weight of the key changes */
};

/* All zero is an empty list.  */
struct marks {
    struct vector list;
    size_t tidy; /* so many at its start are in order */
};

static inline void marks_add(struct marks *marks, uint64_t time, uint32_t key, int32_t step)
{
    *VECTOR_ADD(&marks->list, struct mark) = (struct mark){time, key, step};
}

static inline void marks_clear(struct marks *marks)
{
    vector_clear(&marks->list);
    marks->tidy = 0;
}

/* Sorts by time and key, adds up the steps of equal marks, and drops those that come to 0.  */
void marks_tidy(struct marks *marks);

/* The same, but only once the list has doubled: keeps a list with many repeats short.  */
void marks_tidy_now_and_then(struct marks *marks);

/* These take an array of lists, by process.  Delivering moves each to the process's reader.  */
void marks_deliver(struct ranks *ranks, const unsigned *readers, struct marks *lists,
                   uint32_t count);
void marks_free(struct marks *lists, uint32_t count);
