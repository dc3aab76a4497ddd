/* The records of several files in order of time.  Of equal times, the earlier file's come first. */
#pragma once

#include "trace/records.h"

struct merge;

/* No more than MAX_FILES of the COUNT FILES are open at once.  */
struct merge *merge_new(const struct record_trace *trace, const uint32_t *files, size_t count,
                        const struct reading *reading, unsigned max_files);
void merge_free(struct merge *merge);

/* Adds to BLOCK until it has no room, or *ENDED.  */
bool merge_read(struct merge *merge, struct record_block *block, bool *ended, GError **error);
