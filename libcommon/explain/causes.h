/* The root causes of lost time.  They are found in the profile, with the delay costs if there are
   any, and explain/explanation.h then measures them in a replay.  */
#pragma once

#include "replay/replay.h"

enum root_kind {
    ROOT_WORK,     /* some processes have more of it than others */
    ROOT_LOCK,     /* the function is what the holder does */
    ROOT_KERNEL,   /* the host waits for it */
    ROOT_COPY,     /* the host waits for its device for longer than the kernels take */
    ROOT_RUNTIME,  /* forking, joining and the like */
    ROOT_TRANSFER, /* the time in MPI that was searched, and is not waiting */
    ROOT_WAITING,  /* what the others leave unexplained; without waits, all time in MPI */
    ROOT_HOT_SPOT, /* no fault: the costliest function */
    ROOT_KINDS
};

enum reach {
    REACH_ALL,
    REACH_ONE_THREAD, /* of each rank */
    REACH_ONE_RANK,
    REACH_FEW_RANKS, /* at most half of them */
    REACHES
};

/* In ticks.  */
struct usage {
    double ticks; /* of all processes */
    uint64_t most;
    uint32_t busiest;
    uint32_t callers, takers; /* the cores that run it, and those that could */
    enum reach reach;
};

enum {
    LISTED_PROCESSES = 4
};

/* Times are ticks of the wall clock, unless they say otherwise.  */
struct root_cause {
    enum root_kind kind;
    uint32_t function; /* NO_INDEX: the code outside any call */
    uint32_t path;     /* where it costs most, or NO_INDEX */
    bool with_callees;
    bool lacks_callees; /* much of their work belongs to other causes */
    uint32_t chief;     /* the callee that costs most, if it is "with_callees"; may be NO_INDEX */
    /* If it is only a part of the cause WHOLE: that before the calls of NEXT_FUNCTION.  Else both
       are NO_INDEX.  */
    uint32_t whole, next_function;
    enum wait_pattern pattern; /* of a ROOT_LOCK */
    struct usage usage;
    /* The processes that are at least half as far above the mean as the busiest.  */
    uint32_t slow_count, slow[LISTED_PROCESSES];
    uint32_t slow_rank; /* of them all, or NO_INDEX */
    bool moves;         /* the slowest process is not always the same */

    uint32_t waiting_function; /* in which it makes others wait most, or NO_INDEX */
    double waited;             /* all that waiting, summed over processes */
    double saving;             /* an estimate, unless it was replayed */
    double delay;              /* the run time that the waiting found for it comes to */
    double hidden_saving; /* the profile's estimate, as far as unsearched calls could hold it */
    bool is_replayed;
    double balanced_saving; /* if its work is only moved to the others */
    struct target_place place;
};

struct root_causes {
    GArray *list; /* struct root_cause */
    uint32_t
        *owners; /* by call path, and last for the work outside calls: a ROOT_WORK or NO_INDEX */
    struct cores cores;
    double run_ticks;
    double lost_ticks;    /* what a core spends on average without useful work */
    double waiting_ticks; /* the most that no waiting at all could save */
};

/* WAITING may be NULL.  FOR_REPLAY adds candidates that only a replay can judge.  There are no
   causes if the functions lack names.  */
struct root_causes root_causes_find(const struct profile *profile, const struct waiting *waiting,
                                    bool for_replay);

/* Sets the saving of the ROOT_WAITING from those of the others.  */
void root_causes_settle(struct root_causes *causes);

void root_causes_clear(struct root_causes *causes);

static inline struct root_cause *root_cause_at(const struct root_causes *causes, size_t index)
{
    return &g_array_index(causes->list, struct root_cause, index);
}

/* A cause without a place or a saving.  */
struct root_cause root_cause_of(enum root_kind kind, uint32_t function);

/* The rest is private to explain/.  */

/* Takes the hidden saving, if the waits that were found miss most of it.  */
void root_cause_admit_hidden(struct root_cause *cause, double run_ticks);

/* Lists PROCESS, which spends TICKS in CAUSE, if it is slow.  The usage must be set.  */
void root_cause_compare(struct root_cause *cause, const struct definitions *definitions,
                        uint32_t process, double ticks);

/* Adds the causes of the kind ROOT_WORK, and sets the owners.  */
void root_causes_add_work(struct root_causes *causes, const struct profile *profile,
                          const struct waiting *waiting, bool for_replay, bool uses_mpi);
