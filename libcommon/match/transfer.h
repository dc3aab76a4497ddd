/* Moves vectors between the ranks of a job.  It is the only part of match/ that sends anything
   which grows with the trace, and does so in pieces of bounded size.  */
#pragma once

#include "match/vector.h"
#include "util/ranks.h"

/* All ranks have COUNT VECTORS of elements of SIZE bytes.  Moves the elements of each to the end of
   the same vector on its owner.  Those of one rank keep their order, but ranks may interleave.
   Without OWNERS, the root owns all.  */
void transfer_vectors(struct ranks *ranks, struct vector *vectors, size_t count, size_t size,
                      const unsigned *owners);

/* Sends VECTORS[R] to each other rank R, and replaces it with what R sent here.  */
void transfer_exchange(struct ranks *ranks, struct vector *vectors, size_t size);

/* These replace each of VALUES, on every rank, by its sum or its maximum over the ranks.  */
void transfer_sums(struct ranks *ranks, uint64_t *values, size_t count);
void transfer_maxima(struct ranks *ranks, uint64_t *values, size_t count);
