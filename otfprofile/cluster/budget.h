/* -s with --max-size: what else must go when the representatives are still too large, and how wrong
   the estimate from the result is.  */
#pragma once

#include "otfprofile/cluster/loss.h"
#include "otfprofile/job.h"

struct budget_result {
    GPtrArray *sentences; /* what was kept; the last gives the error */
    double overall_error;
};

/* Makes the trace NAME of at most BYTES from the map that JOB has written, whose representatives
   have LOSS.  The caller provides the array of RESULT.  */
bool budget_shrink(struct job *job, const char *name, uint64_t bytes, const struct loss *loss,
                   struct budget_result *result, GError **error);
