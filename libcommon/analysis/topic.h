/* What the topics of a report share.  A topic is a function, in a file of its own, that adds facts,
   findings and a section; analysis.c lists them in the report's order.

   Findings are ranked by the seconds of wall-clock time that they would save.  */
#pragma once

#include "analysis/analysis.h"
#include "analysis/partition.h"
#include "metric/totals.h"
#include "util/i18n.h"
#include "view/units.h"

/* A process's time, by the role of its calls' paths.  */
struct process_time {
    uint64_t roles[ROLE_COUNT];
    uint64_t working;  /* all but start-up */
    uint64_t untraced; /* work outside any call; it is in the above */
    uint64_t forking;  /* the runtime's time that is in no call of its own; likewise */
};

struct analysis {
    const struct profile *profile;
    const struct definitions *definitions;
    const struct names *names;
    const struct analysis_options *options;
    struct report *report;

    struct partition *groups;   /* of the selected processes */
    struct total *functions;    /* by function, without start-up */
    struct process_time *times; /* by process */
    struct spread roles[ROLE_COUNT];
    /* Its total is what shares divide by, and its maximum is the length of the run proper.  */
    struct spread working;
    bool lacks_names; /* useful time is then not known: see explain/blind-spots.h */
};

void topic_run(const struct analysis *analysis);
void topic_shrunk(const struct analysis *analysis);
void topic_phases(const struct analysis *analysis);
void topic_what_if(const struct analysis *analysis);
void topic_findings(const struct analysis *analysis);
void topic_shares(const struct analysis *analysis);
void topic_functions(const struct analysis *analysis);
void topic_efficiency(const struct analysis *analysis);
void topic_devices(const struct analysis *analysis);
void topic_waits(const struct analysis *analysis);
void topic_idle(const struct analysis *analysis);
void topic_critical_path(const struct analysis *analysis);
void topic_balance(const struct analysis *analysis);
void topic_processes(const struct analysis *analysis);
void topic_call_tree(const struct analysis *analysis);
void topic_messages(const struct analysis *analysis);
void topic_collectives(const struct analysis *analysis);
void topic_transfers(const struct analysis *analysis);
void topic_files(const struct analysis *analysis);
void topic_counters(const struct analysis *analysis);
void topic_health(const struct analysis *analysis);
void topic_about(const struct analysis *analysis);

static inline double analysis_seconds(const struct analysis *analysis, uint128 ticks)
{
    return definitions_seconds(analysis->definitions, ticks);
}

static inline double analysis_mean_seconds(const struct analysis *analysis,
                                           const struct spread *spread)
{
    return spread_mean(spread) / (double)analysis->definitions->ticks_per_second;
}

/* TICKS as a fraction of all processes' working time; NAN if there is none.  */
double analysis_share(const struct analysis *analysis, uint128 ticks);

/* What TICKS, summed over processes, come to as seconds of the run.  */
double analysis_stake(const struct analysis *analysis, uint128 ticks);
