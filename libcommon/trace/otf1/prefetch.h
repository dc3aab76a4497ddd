/* Reads and inflates a source on a thread of its own.  */
#pragma once

#include "trace/otf1/source.h"

struct prefetch;

/* Reads SOURCE in steps of STEP bytes, which from now on only prefetch_read may do.  NULL if no
   thread can be started.  */
struct prefetch *prefetch_start(struct source *source, size_t step);

/* Does what source_read would for one step, to the source and its diagnostics too.  */
size_t prefetch_read(struct prefetch *prefetch, char *buffer);

/* Leaves the source fit only to be closed.  PREFETCH may be NULL.  */
void prefetch_stop(struct prefetch *prefetch);
