/* -s with --max-size: what else must go when the representatives are still too large, and how wrong
   the estimate from the result is.  */
#pragma once

#include "otfprofile/cluster/loss.h"
#include "otfprofile/job.h"

struct budget_request {
    const char *name; /* of the new trace */
    uint64_t bytes;
    const struct loss *loss; /* of the representatives */
};

struct budget_result {
    GPtrArray *sentences; /* the caller's; it gets what was kept, and last the error */
    double overall_error;
    bool lacks_calls;
};

/* JOB has written the map.  */
bool budget_shrink(struct job *job, const struct budget_request *request,
                   struct budget_result *result, GError **error);
