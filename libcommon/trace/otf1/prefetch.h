/* Inflates the next chunks of a ".z" file side by side: on a thread of its own, and on the caller's
   whenever that would have to wait.  It deals only with sound chunks that stand alone.  */
#pragma once

#include "trace/otf1/inflater.h"

struct prefetch;

/* A chunk must start at OFFSET in the open file DESCRIPTOR, which stays the caller's.  */
struct prefetch *prefetch_start(int descriptor, uint64_t offset);

/* Sets *TEXT to the next chunk's, until the next call, and *END to the offset after that chunk.
   Returns false at a chunk that it cannot deal with, such as the last; it then can only be stopped.
 */
bool prefetch_next(struct prefetch *prefetch, struct span *text, uint64_t *end);

/* PREFETCH may be NULL.  */
void prefetch_stop(struct prefetch *prefetch);
