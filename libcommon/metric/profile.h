/* The profile: one table of call paths, and sparse rows for each process.  */
#pragma once

#include "metric/counters.h"
#include "metric/devices.h"
#include "metric/operations.h"
#include "metric/scan.h"
#include "metric/sites.h"
#include "metric/threads.h"
#include "metric/waits.h"

/* Paths are in depth-first order, siblings by function, so a subtree is a range.  */
struct call_path {
    uint32_t parent; /* NO_INDEX at the top */
    uint32_t function;
    uint32_t depth; /* 1 at the top */
    uint32_t end;   /* the first path after its subtree */
    enum role role; /* see role_of_call */
    bool recursive; /* its function is also above it */
};

struct profile {
    const struct definitions *definitions;
    struct diagnostics *diagnostics;
    /* Made from the tracer's summaries: every path is at the top, with its own inclusive time, and
       there are no counters, sizes or durations of communication.  */
    bool from_summaries;
    bool *selected;      /* by process; the others have no rows */
    unsigned *readers;   /* as in struct scan_result; NULL if no events were read */
    uint64_t origin;     /* the time stamp of second 0 */
    uint64_t begin, end; /* the time stamps that the profile covers */
    /* The time stamp at which reading stopped, since the interval ends there; 0 if it did not.  */
    uint64_t read_until;
    /* Of a profile that is saved: the options that chose its time, such as "--iterations 1:10";
       NULL for the whole run.  It is not the profile's to free.  */
    const char *part;

    struct call_path *paths;
    uint32_t path_count;

    struct process_table lifetimes;   /* struct lifetime */
    struct process_table calls;       /* struct call_row */
    struct process_table counters;    /* struct counter_row */
    struct process_table counted;     /* struct counted_row */
    struct process_table peers;       /* struct peer_row */
    struct process_table sizes;       /* struct size_row */
    struct process_table collectives; /* struct collective_row */
    struct process_table transfers;   /* struct transfer_row */
    struct process_table files;       /* struct file_row */
    struct process_table weighted;    /* struct weighted_row; empty but in a sample in time */
    struct process_table sites;       /* struct site_row; empty unless it was asked for */

    bool has_thread_times;             /* not if it is from summaries, or was saved by 0.1.0 */
    struct process_table thread_times; /* struct thread_time */
    struct process_table thread_rows;  /* struct thread_row */
    struct process_table device_times; /* struct device_time */
    struct process_table hosts;        /* struct host_row */

    uint64_t ideal_ticks; /* the run time on an ideal network, if it was replayed; else 0 */
    bool has_waits;
    struct process_table waits;      /* struct wait_row */
    struct process_table unsearched; /* struct unsearched_row */
    /* Empty unless the causes of the waits were searched for too.  */
    struct process_table wait_causes;   /* struct cause_row */
    struct process_table delay_costs;   /* struct cost_row */
    struct process_table critical_path; /* struct path_row */
};

/* Reads the events, and runs the EXTRA collections in the same pass.  TRACE must outlive the
   profile.  */
struct profile *profile_from_events(struct trace *trace, const struct scan_options *options,
                                    struct collection *extra, size_t extra_count, GError **error);

/* Reads the tracer's own summaries instead.  */
struct profile *profile_from_summaries(struct trace *trace, const struct scan_options *options,
                                       GError **error);

/* An empty profile, for those who fill its tables themselves and then call profile_link_paths.  */
struct profile *profile_new(const struct definitions *definitions);

/* Builds the paths from the rows of calls, and sets each row's path.  Fails past the limit.  */
bool profile_link_paths(struct profile *profile, GError **error);

/* Takes the table of a finished COLLECTION of site_collector.  */
void profile_take_sites(struct profile *profile, struct collection *collection);

void profile_free(struct profile *profile);

/* PROFILE as if only the SELECTED processes had been read.  The result borrows its rows.  */
struct profile *profile_subset(const struct profile *profile, const bool *selected);
void profile_free_subset(struct profile *subset);

/* NULL if PROCESS has no events in the profile.  */
const struct lifetime *profile_lifetime(const struct profile *profile, uint32_t process);

/* Whether PROCESS counts in means and clusters: it is selected, and runs on a CPU.  */
bool profile_counts_process(const struct profile *profile, uint32_t process);
