/* An input as one whole run, for the views that judge runs against each other.  Start-up is left
   out, times are in seconds, and the processes of a shrunk trace count by their weights.  */
#pragma once

#include "otfdisplay/views/listing.h"
#include "view/report.h"

/* In the order of a table's rows.  */
enum figure {
    FIGURE_RANKS,
    FIGURE_CORES,
    FIGURE_RUNTIME,
    FIGURE_SPEEDUP,
    FIGURE_GLOBAL,
    FIGURE_PARALLEL,
    FIGURE_MPI_PARALLEL,
    FIGURE_LOAD_BALANCE,
    FIGURE_COMMUNICATION,
    FIGURE_SERIALISATION,
    FIGURE_TRANSFER,
    FIGURE_THREAD,
    FIGURE_THREAD_SERIAL,
    FIGURE_THREAD_BALANCE,
    FIGURE_THREAD_OVERHEAD,
    FIGURE_COMPUTATION,
    FIGURE_WAITING,
    FIGURE_MESSAGES,
    FIGURE_MESSAGE_BYTES,
    FIGURE_COLLECTIVES,
    FIGURE_ITERATIONS,
    FIGURE_ITERATION_TIME,
    FIGURE_COUNT
};

/* The exclusive figures of one function.  */
struct function_time {
    /* Means over all cores; for a function that runs only on devices, over all of those.  */
    double calls, time, wait;
    double unsearched; /* time that may be waiting, but could not be searched for it */
    /* Over the processes that run it.  "busy" is the time that is not waiting.  */
    double processes, mean_calls, mean_time, mean_busy, most_busy;
    uint32_t busiest; /* in the catalog */
    bool on_device;
};

struct run_stats {
    const struct member *member;
    const char *label;
    double selected_ranks;        /* by their weights; at least 1 */
    double figures[FIGURE_COUNT]; /* NAN if unknown; those relative to another run start so */
    /* By the catalog's functions.  One more follows, for the work outside any call.  */
    struct function_time *functions;
};

struct runs {
    const struct listing *listing;
    struct run_stats *of; /* by input */
    unsigned count;
    uint32_t outside; /* the index after the last function */
    bool has_waits;   /* all inputs have the same kinds; else none is used */
    bool has_threads; /* some input has */
    /* No input lacks them.  Else none is used, so that all are measured alike: each
       thread is a core, and only a rank works outside calls.  */
    bool has_thread_times;
};

/* Declares runs that are cleared at the end of the block.  */
#define RUNS(name) __attribute__((cleanup(runs_clear))) struct runs name = {0}

/* Starts LISTING, which must outlive RUNS, and reads the inputs as far as they meet NEED.  */
bool runs_read(struct runs *runs, struct listing *listing, struct session *session, enum need need,
               GError **error);
void runs_clear(struct runs *runs);

/* Fails if a run takes no time, or has no ranks.  */
bool runs_check_times(const struct runs *runs, GError **error);

/* Replaces the first run by the mean of the first COUNT.  */
void runs_average(struct runs *runs, unsigned count);

/* Puts them in the order of that FIGURE.  Equal ones keep their order.  */
void runs_sort(struct runs *runs, enum figure figure);

/* These take "outside" too.  Work is what the program does itself, unlike MPI or a barrier.  */
const char *runs_function_name(const struct runs *runs, uint32_t function);
bool runs_function_is_work(const struct runs *runs, uint32_t function);
bool runs_function_is_wanted(const struct runs *runs, uint32_t function);

/* Says in SECTION if the two seem to be different programs.  ONLY_WORK suits runs on different
   numbers of ranks, where the smaller may make no calls of MPI at all.  */
void runs_note_overlap(const struct runs *runs, const struct run_stats *one,
                       const struct run_stats *other, bool only_work, struct section *section);

/* Says in SECTION which runs are known only in part.  */
void runs_note_gaps(const struct runs *runs, struct section *section);
