/* What the report says about a profile.  */
#pragma once

#include "match/waiting.h"
#include "metric/profile.h"
#include "phases/phases.h"
#include "view/names.h"
#include "view/report.h"

struct explanation;

struct analysis_options {
    unsigned groups; /* the most process groups that a chart shows */
    bool log_axes;
    /* Each process's group, or NO_INDEX.  If NULL, the groups are runs of consecutive processes. */
    const uint32_t *group_of;
    uint32_t group_count;
    const char *const *group_labels;
    bool time_narrowed;                    /* the profile is of an interval, not of the whole run */
    const struct waiting *waiting;         /* NULL unless communication was matched */
    const struct phases *phases;           /* NULL unless they were searched for */
    const struct explanation *explanation; /* NULL unless the run was replayed */
};

/* Free the result with report_free.  */
struct report *analysis_report(const struct profile *profile, const struct names *names,
                               const struct analysis_options *options);
