/* The steps from answered arrivals to wait states, and on to their causes.  Private to match/.  */
#pragma once

#include "match/state.h"

/* In place of a site.  */
#define SITE_IDLE_THREAD NO_INDEX
#define SITE_ABSENT (NO_INDEX - 1) /* idling that costs nothing */

static inline bool site_is_idle(uint32_t site)
{
    return site >= SITE_ABSENT;
}

/* What one tick of excess work costs.  */
struct weights {
    float direct, indirect, idle;
};

/* A wait state or a time of idling, within the interval.  A process's ascend, and never overlap. */
struct wait {
    uint64_t begin, end;
    /* The process and its cause are compared from this time on: when they last met; or, if only
       what the cause does meanwhile matters, the wait's begin.  */
    uint64_t met;
    uint32_t cause, site;
    union {
        struct {                    /* until it is charged: see propagation.c */
            uint64_t earlier_ticks; /* of the process's waits before it */
            double indirect_step, idle_step;
        };
        struct { /* from then on */
            struct weights weights;
            uint32_t delay;
        };
    };
};

static inline enum wait_pattern pattern_of_wait(const struct wait *wait)
{
    return site_is_idle(wait->site) ? WAIT_IDLE : site_pattern(wait->site);
}

/* The time of a late process that COUNT waits of one delay are compared with.  */
struct span {
    uint64_t from, to;
    uint32_t delay, count;
    struct weights weights;
};

/* A part of the critical path.  */
struct leg {
    uint64_t begin, end;
};

/* A process was together with all of a communicator, or with one other process.  */
struct meeting {
    uint64_t time;
    uint32_t with;
};

/* In place of a communicator: the threads of the process's own rank.  */
#define MEETING_OF_THREADS (NO_INDEX - 1)

/* A delay while it is worked on, or the idling that one process causes.  */
struct delay_total {
    struct delay delay;
    /* What rests on the late process's work, and is not handed back to its waits.  */
    uint128 direct, indirect, idle;
};

/* Each array is by process, and each vector lives on the rank that is working on it.  */
struct wait_search {
    struct match *match;
    struct profile *profile;
    struct waiting *waiting;     /* NULL if only the profile's waits are wanted */
    struct vector *waits;        /* struct wait */
    struct vector *spans;        /* struct span; they descend by their ends */
    struct vector *legs;         /* struct leg; they descend */
    struct process_table idling; /* struct awaited_row, for the sites of idling */
    GArray *delays;              /* on the root: struct delay_total, by process and site */
};

/* Uses up the recordings.  Fills the waits of the search and of its profile, and the awaited rows
   and the dependencies of its results.  */
void waits_find(struct wait_search *search);

/* Sets "met" in the WAITS of PROCESS from its own MEETINGS with communicators, and its own waits.
 */
void meetings_recall(const struct match *match, uint32_t process, struct vector *meetings,
                     struct vector *waits);

/* Raises "met" to the latest end of a wait of the cause for the process.  */
void meetings_exchange(const struct wait_search *search);

/* Charges every wait, and fills the spans, the legs and the delays.  */
void waits_follow(struct wait_search *search);

/* The root does that with the functions below.  It goes on through the waits that end after LIMIT,
   until that is 0.  WAITS are by process: those, and the earlier ones that they refer to.  */

/* Where the critical path stands.  */
struct path_walk {
    const struct wait_search *search;
    uint32_t process; /* NO_INDEX at its start */
    uint64_t time;
};

struct path_walk path_begin(const struct wait_search *search);
void path_continue(struct path_walk *walk, const struct vector *waits, uint64_t limit);

struct propagation *propagation_new(struct wait_search *search);
void propagation_continue(struct propagation *propagation, const struct vector *waits,
                          uint64_t limit);
/* Frees PROPAGATION.  */
void propagation_finish(struct propagation *propagation);

/* How much longer the late process of a delay spent on a call path than those that waited.  */
struct excess {
    /* The first is in ticks and includes waits.  The others are of work alone, weighted, and in
       units of 1 / EXCESS_SCALE ticks.  */
    int128 ticks, direct, indirect, idle;
    uint64_t path; /* a hash of it */
    uint32_t delay, function;
    uint64_t row; /* on the late process, or NO_INDEX */
};

enum {
    EXCESS_SCALE = 256
};

/* Reads the trace, and uses up the waits, spans and legs.  Fills the critical path of the results,
   and gives the root the struct excess array, by delay and function.  */
GArray *spans_measure(const struct wait_search *search, struct trace *trace, GError **error);

/* Copies the causes, costs and critical path of WAITING to the tables of PROFILE.  */
void waiting_keep(const struct waiting *waiting, struct profile *profile);

/* Fills the delays, causes and costs of the results.  */
void causes_share(const struct wait_search *search, const GArray *excesses);
