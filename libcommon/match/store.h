/* Memory for what grows with the trace.  Blocks come from the heap until the limit is reached, and
   then from an unlinked file in $TMPDIR that is mapped into memory.  The file's pages are given
   back to the kernel whenever too many are resident.  Either kind of block is a plain array, so no
   result can depend on the limit.  Any thread may use a store.  */
#pragma once

#include "util/number.h"

struct store;

/* A LIMIT of 0 bytes stands for a quarter of what the machine or the control group allows.  Free
   all blocks before their store.  */
struct store *store_new(uint64_t limit);
void store_free(struct store *store);

/* Like g_realloc: BLOCK may be NULL, and a SIZE of 0 frees it.  Only the first USED bytes are kept.
   If the file cannot grow, the block comes from the heap, and store_check fails from then on.  */
void *store_resize(struct store *store, void *block, size_t used, size_t size);

/* Ask between the steps of a job, so that a full disk ends it before memory runs out.  */
bool store_has_failed(struct store *store);
bool store_check(struct store *store, GError **error);
