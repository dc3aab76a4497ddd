/* Predicts the run time after a change: walks the dependencies forwards with a clock for each
   process and scenario.  doc/explain.md has the rules.  */
#pragma once

#include "match/waiting.h"
#include "phases/cores.h"
#include "phases/phases.h"

enum {
    REPLAY_MOST_TARGETS = 63
};

/* In place of a target: the time is also in the "before" targets of the call that follows it.  */
#define TARGET_GAP (UINT64_C(1) << REPLAY_MOST_TARGETS)

/* A target is the code that a scenario changes: a set of call paths, without the waits in them.  */
struct targets {
    unsigned count;
    /* A bit for each target: by call path, and last for the work outside any call.  */
    uint64_t *masks;
    uint64_t *before;       /* by call path: see TARGET_GAP */
    uint64_t shared_by_all; /* balancing gives these to all cores, whoever runs them now */
};

enum scenario_kind {
    SCENARIO_SCALE,   /* the target takes "factor" times as long */
    SCENARIO_BALANCE, /* it takes the mean time everywhere */
    SCENARIO_CUT,     /* it takes no more than the mean; serial work is balanced */
    SCENARIO_FREE,    /* nobody waits in the "patterns" */
};

struct scenario {
    enum scenario_kind kind;
    unsigned target;
    double factor;
    uint32_t patterns; /* the bits 1 << enum wait_pattern */
    double saving;     /* the result, in ticks; negative if the run gets longer */
};

/* Where a target's time lies.  If a scenario balances it, only the time counts by which the
   busiest process of each iteration is above the mean.  */
struct target_place {
    double ticks, by_phase[PHASE_KINDS];
    /* The largest single piece, by the corrected clocks.  */
    uint32_t worst_process;
    uint64_t worst_begin, worst_end;
};

struct replay {
    const struct profile *profile;
    const struct waiting *waiting; /* with its dependencies */
    const struct phases *phases;
    bool narrowed; /* the profile is of an interval */

    /* The rest counts only on the root.  */
    struct cores cores;
    struct targets targets;
    struct scenario *scenarios;
    unsigned scenario_count;

    uint64_t run_ticks; /* as recorded, without start-up */
    struct target_place places[REPLAY_MOST_TARGETS];
    double *ticks;   /* the caller's zeros, by process and target: see replay_ticks */
    uint64_t cycles; /* dependencies that were dropped since they wait for each other */
};

/* All the time of TARGET on PROCESS.  */
static inline double replay_ticks(const struct replay *replay, uint32_t process, unsigned target)
{
    return replay->ticks[(size_t)process * replay->targets.count + target];
}

/* Reads the calls of TRACE once more, with the OPTIONS of the profile's scan, and sets the results.
   All ranks call it.  */
bool replay_run(struct replay *replay, struct trace *trace, const struct scan_options *options,
                GError **error);
