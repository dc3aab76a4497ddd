/* Marks the irregular calls in the trace.  */
#pragma once

#include "otfprofile/irregular/survey.h"
#include "trace/markers.h"
#include "view/names.h"

static inline size_t marking_count(const struct survey *survey)
{
    return MIN(survey->worst->len, TIMING_WORST_CALLS);
}

/* As markers_replace does, with a marker for each of the worst calls.  */
bool marking_write(const struct survey *survey, const struct names *names,
                   const struct trace *trace, struct outputs *outputs, GError **error);
