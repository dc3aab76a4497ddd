/* The phases of a run: its set-up, its loops with their iterations, and its end.  doc/explain.md
   has the method.  One process is read first, to find the loops; a scan of all then measures them:

       struct phase_search *search = phase_search_new(trace, &options, NULL, NULL, &error);
       struct collection collection = phase_search_collection(search);
       ... profile_from_events with the same options, and that collection ...
       struct phases *phases = phase_search_finish(search, profile, &collection);

   With several ranks, all call these functions, and the root gets the results.  */
#pragma once

#include "metric/profile.h"

enum phase_kind {
    PHASE_SETUP, /* before the first loop, or between two; the whole run if it has no loop */
    PHASE_LOOP,
    PHASE_END,
    PHASE_KINDS
};

enum {
    PHASE_TOP_FUNCTIONS = 5,
    PHASE_TIME_BINS = 120
};

struct phase_function {
    uint32_t function; /* NO_INDEX: outside any call */
    double share;      /* of the time of all cores in the phase */
};

struct iteration {
    uint64_t begin, end; /* time stamps */
    double parallel_efficiency;
    bool unusual; /* much longer than its neighbours */
    /* If it is unusual: the function that took most above its usual time (NO_INDEX: the code
       outside any call), where, and on how many processes that function stood out.  */
    uint32_t cause, cause_process, cause_processes;
    uint64_t excess; /* ticks above its neighbours */
};

/* Unusual iterations with one cause.  */
struct recurrence {
    uint32_t function, process; /* the process is NO_INDEX if most take part */
    uint32_t count;             /* 2 or more */
    uint32_t period;            /* 0 if the distances differ */
    uint32_t first;             /* an index into the iterations */
    uint64_t excess;            /* in all */
};

/* A steady change of the iterations' length.  */
struct trend {
    bool found;
    uint32_t function, process; /* the process is NO_INDEX if most take part */
    double ticks;               /* from the first iteration to the last; negative if they shrink */
};

struct phase {
    enum phase_kind kind;
    uint64_t begin, end; /* time stamps; phases touch, and leave out start-up */
    double parallel_efficiency, load_balance, communication_efficiency; /* NAN if unknown */
    struct phase_function top[PHASE_TOP_FUNCTIONS];
    unsigned top_count;
    bool follows_loop; /* in the whole run */

    /* Only of a loop.  */
    unsigned number;   /* from 1 */
    uint32_t function; /* that takes most of each step in one call, or NO_INDEX */
    uint32_t iteration_count;
    struct iteration *iterations;
    /* How many iterations the loop has before the interval, and in the whole run.  */
    uint32_t skipped, whole_count;
    bool is_cut_short;   /* the interval begins or ends within an iteration */
    uint64_t median;     /* of the iterations' lengths */
    GArray *recurrences; /* struct recurrence, the largest first */
    struct trend trend;
};

enum activity {
    ACTIVITY_WORK,
    ACTIVITY_MPI,
    ACTIVITY_OTHER,  /* the waits of threads, their runtime, and the tracer */
    ACTIVITY_DEVICE, /* waiting for a GPU, which counts as useful */
    ACTIVITIES
};

enum phases_scope {
    PHASES_SEARCHED, /* in the time that they cover */
    PHASES_CLIPPED,  /* those of a whole run with a loop, as far as they lie in an interval */
    PHASES_UNKNOWN,  /* the whole run is not at hand: only the bins mean anything */
};

struct phases {
    enum phases_scope scope;
    uint32_t process_id; /* whose loops they are; times are by its clock */
    uint64_t origin;     /* the time stamp of second 0 */
    uint64_t ticks_per_second;
    struct phase *list; /* in the order of time; empty if there are no events */
    unsigned count;
    const struct phase *main_loop; /* the longest, or NULL */

    /* The run in equal bins of time: each activity's share of all cores.  The rest is idle.  */
    uint64_t bins_begin, bins_end;
    double bins[PHASE_TIME_BINS][ACTIVITIES];

    /* The time stamps that divide the run into its set-up, iterations and end, in ascending order.
       A process that has rows in OWN_CUTS passes the same cuts at those times instead.  */
    GArray *cuts;                  /* uint64_t */
    struct process_table own_cuts; /* uint64_t */
};

struct phase_search;

/* STEP lists the ids of the functions whose calls are the iterations; with NULL they are found.
   If OPTIONS has an interval, WHOLE is from phases_of_whole_run and outlives the search, or is
   NULL.  Loops are searched for in the interval itself only if WHOLE has none.  */
struct phase_search *phase_search_new(struct trace *trace, const struct scan_options *options,
                                      const GArray *step, const struct phases *whole,
                                      GError **error);
void phase_search_free(struct phase_search *search);

/* SEARCH must outlive the scan.  */
struct collection phase_search_collection(const struct phase_search *search);

/* PROFILE is from the scan that filled COLLECTION.  */
struct phases *phase_search_finish(const struct phase_search *search, const struct profile *profile,
                                   struct collection *collection);

/* All of the above, with a scan of its own.  */
struct phases *phases_find(struct trace *trace, const struct scan_options *options,
                           const GArray *step, const struct phases *whole, GError **error);

/* The same without the interval of OPTIONS.  It may meet undefined ids that a scan of the interval
   does not, and add definitions, so it must come before such a scan.  */
struct phases *phases_of_whole_run(struct trace *trace, const struct scan_options *options,
                                   const GArray *step, GError **error);

void phases_free(struct phases *phases);

/* The phase in which TIME lies, or else the nearest; NULL if there is none.  */
const struct phase *phases_at(const struct phases *phases, uint64_t time);

/* Whether they tell set-up from loop, though an interval may hold only one of these.  */
static inline bool phases_divide_run(const struct phases *phases)
{
    return phases->main_loop || (phases->scope == PHASES_CLIPPED && phases->count);
}

/* Of all loops together.  */
uint64_t phases_loop_ticks(const struct phases *phases);

/* Whether the long calls of FUNCTION come in the same iterations on most processes, or with a
   period.  */
bool phases_is_periodic(const struct phases *phases, uint32_t function);

/* As the CSV spells it: "SETUP", "LOOP" or "END".  */
const char *phase_kind_key(enum phase_kind kind);

/* TIME in seconds from the first event.  */
static inline double phases_seconds(const struct phases *phases, uint64_t time)
{
    return (double)(time - MIN(time, phases->origin)) / (double)phases->ticks_per_second;
}
