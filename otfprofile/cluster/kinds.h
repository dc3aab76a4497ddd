/* Tells kinds of process from noise.  */
#pragma once

#include "otfprofile/cluster/grouping.h"

/* Means that differ by less than this part of their length are of one kind, however quiet the run.
 */
#define KINDS_LEAST_DIFFERENCE 0.05

/* Merges the few small cells in LABELS, the least distinct two first, until all are farther apart
   than their own scatter explains.  A mean's length counts as at least LEAST_SCALE, so that nearly
   idle processes are alike.  */
void kinds_merge(struct space *space, double least_scale, uint32_t *labels);
