/* What the dependencies say about the clocks, in bounded space: for each pair of ranks and each
   part of the run, one sample of each kind.  It does not depend on the order of its adding.
   Private to match/.  */
#pragma once

#include "match/matching.h"

enum sample_kind {
    SAMPLE_ORDER, /* the first cannot be after the second; the closest such pair is kept */
    SAMPLE_ENDS,  /* both leave the same collective, so they are at about the same time */
    SAMPLE_KINDS
};

/* The processes are ranks, and the times are as recorded.  */
struct clock_sample {
    uint64_t times[2];
    uint32_t ranks[2];
    uint64_t kind;
};

/* All ranks of the job call this.  */
struct clock_evidence *clock_evidence_new(const struct match *match);
void clock_evidence_free(struct clock_evidence *evidence);

/* An empty one like EVIDENCE.  Merging frees PART.  */
struct clock_evidence *clock_evidence_fork(const struct clock_evidence *evidence);
void clock_evidence_merge(struct clock_evidence *evidence, struct clock_evidence *part);

void clock_evidence_add(struct clock_evidence *evidence, enum sample_kind kind, struct moment first,
                        struct moment second);

/* Moves all evidence to the root, and returns its struct clock_sample there, in a fixed order.  */
struct vector clock_evidence_gather(struct clock_evidence *evidence);
