/* Foresees the size of a try by writing a sample of it: one in every few runs of records.  */
#pragma once

#include "trace/cut/draft.h"

enum {
    /* About a block of compressed text, so that a run compresses as it will in the try.  */
    PROBE_RUN = 16 << 10,
    PROBE_PERIOD = 8,
    /* A smaller try is quick, and a sample would say little of it.  */
    PROBE_FEWEST_RECORDS = PROBE_RUN * PROBE_PERIOD
};

struct probe {
    uint64_t records, sampled;
    uint64_t bytes; /* of the sampled ones */
};

struct probed_stream {
    const struct trace *trace;
    uint32_t index;
    size_t turn; /* streams take turns, so that short ones are sampled too */
    struct spool_range draft;
};

/* Returns an errno, or 0.  */
int probe_add(struct probe *probe, struct probed_stream stream, struct threshold threshold);

/* Moves what PART has to ALL.  */
void probe_merge(struct probe *all, struct probe *part);

/* Of the events of all streams that were added.  */
double probe_size(const struct probe *probe);
