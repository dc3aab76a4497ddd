/* Chooses the calls that the next trace can do without.  */
#pragma once

#include "otfprofile/irregular/survey.h"
#include "trace/filter.h"
#include "view/report.h"

struct filterable_calls {
    GPtrArray *subjects; /* of the rules, as the filter spells them, in the call tree's order */
    bool *hidden;        /* by path */
    uint32_t paths, all_paths;
    uint128 events, all_events;
};

/* Hides up to PERCENT of the call paths of SURVEY, which is by path, and nothing that a finding of
   REPORT names or EARLIER asks for.  Unref the subjects, and free "hidden".  */
struct filterable_calls filterable_calls_choose(const struct survey *survey,
                                                const struct report *report,
                                                const struct filter *earlier, unsigned percent);
