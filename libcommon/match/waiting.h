/* Who waits for whom: wait states, their causes, their delay costs and the critical path.
   doc/wait-states.md defines them.  All ranks call these functions, and the root gets the results.
 */
#pragma once

#include "match/dependency.h"
#include "match/match.h"
#include "metric/profile.h"

/* Fills the waits, the time not searched and the durations of messages.  ARRIVALS is the collection
   of MATCH from the profile's scan.  */
bool profile_add_waits(struct profile *profile, struct match *match, struct collection *arrivals,
                       GError **error);

/* How far the results can be trusted.  A collective counts once for each member.  */
enum match_count {
    COUNT_MESSAGES,
    COUNT_REVERSED,       /* messages that are received before they are sent, as recorded */
    COUNT_STILL_REVERSED, /* the same by the corrected clocks */
    COUNT_LONE_SENDS,
    COUNT_LONE_RECEIVES,
    COUNT_LEFT_OUT,   /* sends and receives whose peer was not read; they are not lone */
    COUNT_OPEN_POSTS, /* receives that were posted and never completed */
    COUNT_COLLECTIVES,
    COUNT_PARTIAL,    /* of those: some member has no record */
    COUNT_DISCORDANT, /* of those: the members disagree about what it is */
    COUNT_INFERRED,   /* of those: there are no records, so the order of the calls was used */
    COUNT_LEFT_EARLY, /* of those: left before a member that it needs has entered, as recorded */
    COUNT_STILL_EARLY,
    COUNT_OTHER_EARLY, /* any other effect before its cause, as recorded */
    COUNT_STILL_OTHER,
    COUNT_UNKNOWN_COLLECTIVES, /* of a kind that has no pattern; not among the collectives */
    COUNT_INFERRED_THREADS,    /* barriers, locks and joins whose partners no record names */
    COUNT_DOUBTFUL_TICKS,      /* by how much waits may be wrong because effects precede causes */
    COUNT_LAGGING_TICKS,       /* transfer that is waiting if clocks are ahead: see clock-lag.h */
    MATCH_COUNTS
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

/* A process's own part of a struct delay.  Rows ascend by process, then site.  */
struct awaited_row {
    uint32_t process, site;
    uint64_t ticks;
};

/* All the waits at one site for one process.  */
struct delay {
    uint128 ticks;
    uint32_t process; /* that came late */
    uint32_t site;
    /* The delay that these waits pass on to most, or NO_INDEX.  The chain may come back on itself.
     */
    uint32_t effect;
    struct wait_state worst; /* the one that costs most, with all that follows from it */
};

/* Such as a process that started late.  */
#define CAUSE_UNEXPLAINED (NO_INDEX - 1)

/* The part of a delay that is due to one function of the late process, which may be a wait.  */
struct cause {
    uint128 ticks;
    uint32_t delay;
    uint32_t function; /* NO_INDEX: the time outside any call; or CAUSE_UNEXPLAINED */
};

/* The waiting that goes back to one call path on one process.  In a function of MPI it is due to
   the transfer, never to a wait.  Direct and indirect costs add up to all waits.  */
struct delay_cost {
    uint128 direct, indirect;
    uint128 idle; /* the time of worker threads that it keeps idle; this is no waiting */
    uint32_t process;
    uint32_t function; /* as in struct cause */
    uint32_t path;     /* NO_INDEX without a function, or if it runs only outside the interval */
    uint32_t delay;    /* the one through which most of it comes; NO_INDEX if only idle workers */
};

/* The time of a function on the critical path.  A process's rows ascend by function.  */
struct critical_row {
    uint64_t function; /* NO_INDEX: outside any call */
    uint64_t ticks;
};

struct waiting {
    uint64_t counts[MATCH_COUNTS];
    struct clocks clocks;          /* on every rank */
    uint64_t largest_shift;        /* between two clocks, in ticks */
    struct process_table awaited;  /* struct awaited_row */
    GArray *delays;                /* struct delay, by process, function and pattern */
    GArray *causes;                /* struct cause, by delay; they add up to their delay */
    GArray *costs;                 /* struct delay_cost, by process, function and path */
    struct process_table critical; /* struct critical_row */

    /* Empty unless the options say "keeps_dependencies".  With an interval, their rows are those of
       a scan of the whole run.  */
    struct dependencies dependencies;
    /* Holds them, and is open to others, on every rank.  It is the match's: free that last.  */
    struct store *store;
};

/* Does as profile_add_waits, and reads the trace again for the causes and the critical path.  */
struct waiting *waiting_analyse(struct profile *profile, struct match *match, struct trace *trace,
                                struct collection *arrivals, GError **error);

/* The costs, summed for each process and function.  Path and delay are those of the largest part.
   Unref the array.  */
GArray *waiting_costs_by_function(const struct waiting *waiting);

/* Without any results, for those who load them.  */
struct waiting *waiting_new(uint32_t processes);
void waiting_free(struct waiting *waiting);
