/* How much of a file libotf2 can be trusted with.  It does not notice where a file ends: it goes on
   through whatever its buffer holds, often for ever.  Private to trace/.  */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum extent_content {
    EXTENT_DEFINITIONS,
    EXTENT_EVENTS
};

struct extent {
    uint64_t records; /* that are there in full */
    bool whole;       /* the mark that ends a file follows them */
};

/* Returns 0, or the errno that kept PATH from being read.  */
int extent_measure(const char *path, enum extent_content content, uint64_t chunk_size,
                   struct extent *extent);
