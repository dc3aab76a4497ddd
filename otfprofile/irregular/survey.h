/* The kinds of call and their irregular calls, over all processes.  */
#pragma once

#include "metric/profile.h"
#include "otfprofile/irregular/distribution.h"
#include "otfprofile/irregular/patterns.h"

/* Of exclusive times, in ticks.  */
struct statistics {
    uint64_t minimum, low, median, high, p95, p99, maximum;
    double mean;
};

/* A kind of call: see timing.h.  */
struct subject {
    uint32_t function;
    uint32_t path; /* NO_INDEX if it stands for a whole function */
    uint32_t flags;
    uint32_t processes; /* that call it */
    struct distribution durations;
    struct statistics statistics;
    double spread; /* the mean over its calls of that of their process */

    struct irregularity *irregularity; /* NULL if no call is irregular */
};

/* The irregular calls of a subject.  */
struct irregularity {
    uint64_t count;
    uint128 lost;
    uint64_t most_lost; /* by one process */
    GArray *kinds;      /* the struct kind_row of each process that has some */
    GArray *calls;      /* those that are known one by one, the earliest first */
    struct period period;
    struct strikes strikes;
    uint32_t iterations; /* in which it recurs on all processes; 0 unless it is periodic */
};

struct survey {
    const struct profile *profile;
    GPtrArray *subjects;
    GPtrArray *irregular; /* those with irregular calls: work first, then the most time lost */
    GPtrArray *periodic;  /* those whose long calls recur: see periodic.h */
    GArray *worst;        /* the known calls, as calls_compare_losses sorts them */
    uint64_t irregular_calls;
    double *long_shares; /* by function: the most of a process's time that its long calls take */
    uint32_t processes;  /* that have calls */
    uint64_t run_ticks;  /* the longest that one of them works */
};

/* TIMING is a collection of timing_collector.  In the survey, the "row" of a call is a path of
   PROFILE, and its "kind" is a subject.  */
struct survey *survey_new(const struct profile *profile, const struct collection *timing);
void survey_free(struct survey *survey);

static inline const struct subject *survey_subject_of(const struct survey *survey,
                                                      const struct call *call)
{
    return survey->subjects->pdata[call->kind];
}
