/* The tables and charts of irregular work, or of irregular waiting.  */
#pragma once

#include "otfprofile/irregular/survey.h"
#include "view/names.h"
#include "view/report.h"

/* The part of a survey that is work, or the part that is waiting.  */
struct evidence {
    const struct survey *survey;
    const struct names *names;
    bool waits;
    const struct subject *const *subjects; /* the most time lost first */
    size_t subject_count;
    const struct call *calls; /* the worst first */
    size_t call_count;
    uint64_t irregular; /* all calls, known one by one or not */
    uint128 lost;
};

static inline double evidence_seconds(const struct evidence *evidence, uint128 ticks)
{
    return definitions_seconds(evidence->survey->profile->definitions, ticks);
}

/* Of a time stamp, from the start of the trace.  */
static inline double evidence_moment(const struct evidence *evidence, uint64_t time)
{
    return evidence_seconds(evidence, time - evidence->survey->profile->origin);
}

/* The function or the call path, for g_free.  */
char *evidence_label(const struct evidence *evidence, const struct subject *subject);

void evidence_add_tables(const struct evidence *evidence, struct section *section);
