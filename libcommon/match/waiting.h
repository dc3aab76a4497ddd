/* Who waits for whom: wait states, their causes and the critical path.  doc/wait-states.md defines
   them.  With several ranks, all members call these functions, and the root gets the results.  */
#pragma once

#include "match/match.h"
#include "metric/profile.h"

/* Fills the waits and the durations of messages.  RECORDS is a MATCH_FOR_WAITS collection from the
   profile's scan, and is used up.  OPTIONS are those of that scan.  */
void profile_add_waits(struct profile *profile, const struct scan_options *options,
                       struct collection *records);

/* How far the results can be trusted.  Collectives count once for each member.  */
struct match_counts {
    uint64_t matched, reversed; /* messages, and those of them received before they were sent */
    uint64_t largest_shift;     /* of a clock, in ticks; 0 unless the clocks had to be aligned */
    uint64_t still_reversed;    /* after that */
    uint64_t lone_sends, lone_receives;
    uint64_t left_out;   /* sends and receives whose peer was not read; they are not lone */
    uint64_t open_posts; /* receives that were posted and never completed */
    uint64_t collectives, partial_collectives, discordant_collectives;
    uint64_t other_collectives, other_ticks; /* of a kind that has no pattern; not among those */
};

/* A site is a pattern of waiting in one function.  */
static inline uint32_t site_of(uint32_t function, enum wait_pattern pattern)
{
    return function * WAIT_PATTERN_COUNT + pattern;
}

static inline uint32_t site_function(uint32_t site)
{
    return site / WAIT_PATTERN_COUNT;
}

static inline enum wait_pattern site_pattern(uint32_t site)
{
    return site % WAIT_PATTERN_COUNT;
}

/* A process's own part of a struct delay.  Rows are in the order of their first waits.  */
struct awaited_row {
    uint32_t process, site;
    uint64_t ticks;
};

/* All the waits at one site for one process.  */
struct delay {
    uint128 ticks;
    uint32_t process; /* that came late */
    uint32_t site;
    uint64_t unused; /* in place of padding */
};

/* Such as a process that started late.  */
#define CAUSE_UNEXPLAINED (NO_INDEX - 1)

/* The part of a delay that is due to one function of the late process.  */
struct cause {
    uint128 ticks;
    uint32_t delay;
    uint32_t function; /* NO_INDEX: the time outside any call; or CAUSE_UNEXPLAINED */
};

/* The time of a function on the critical path.  A process's rows ascend by function.  */
struct critical_row {
    uint64_t function; /* NO_INDEX: outside any call */
    uint64_t ticks;
};

struct waiting {
    struct match_counts counts;
    struct process_table awaited;  /* struct awaited_row */
    GArray *delays;                /* struct delay, by process, function and pattern */
    GArray *causes;                /* struct cause, by delay; they add up to their delay */
    struct process_table critical; /* struct critical_row */
};

/* Completes PROFILE as profile_add_waits does, and reads the trace again for the causes and the
   critical path.  RECORDS is a MATCH_FOR_WAITS collection from the profile's scan, and is used up.
   OPTIONS are those of that scan.  */
struct waiting *waiting_analyse(struct trace *trace, const struct scan_options *options,
                                struct profile *profile, struct collection *records,
                                GError **error);

void waiting_free(struct waiting *waiting);
