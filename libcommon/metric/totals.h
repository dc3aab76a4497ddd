/* The one tally: a profile's calls added up under keys, for one process and over processes.  It
   counts recursion once, and can leave start-up out.  */
#pragma once

#include "metric/profile.h"

enum totals_key {
    BY_FUNCTION,
    BY_PATH,
    BY_GROUP
};

struct totals_query {
    enum totals_key key;
    /* If not NULL, the caller's own keys instead, by path.  NO_INDEX leaves a path out.  */
    const uint32_t *keys;
    uint32_t key_count;
    /* The keys are those of a call tree, as with BY_PATH.  The inclusive figures of a worker thread
       then count for the call paths above the one that forked it, too.  */
    bool is_tree;
    /* If not NULL, the key of calls that have a site.  Waits and counters are not kept by site, so
       they follow only if all calls of a path come from one.  */
    uint32_t (*site_key)(const void *data, uint32_t function, uint32_t source_line);
    const void *site_data;
    bool without_startup;
    /* Leaves out what the stack shows as work and is none: forks, joins and idle workers.  */
    bool without_idling;
    const bool *processes; /* narrows the profile's selection; may be NULL */
};

/* A call within another of the same key adds nothing to the inclusive figures.  */
struct subtotal {
    uint32_t index; /* the key */
    uint64_t calls, inclusive, exclusive;
    uint64_t inclusive_wait, exclusive_wait;
};

/* Adds up one process after another, in time that depends only on the process's rows.  */
struct subtotaller;

struct subtotaller *subtotaller_new(const struct profile *profile,
                                    const struct totals_query *query);
void subtotaller_free(struct subtotaller *subtotaller);

/* What PROCESS has time or calls in, ascending by index.  Valid until the next call.  */
const struct subtotal *subtotaller_run(struct subtotaller *subtotaller, uint32_t process,
                                       size_t *count);

/* The same in any order, which is quicker.  */
const struct subtotal *subtotaller_run_unsorted(struct subtotaller *subtotaller, uint32_t process,
                                                size_t *count);

/* The sum of all keys of the last run, and of the paths that have none.  */
struct subtotal subtotaller_all(const struct subtotaller *subtotaller);

/* As totals_counted_functions for the last run, where "function" is the key or NO_INDEX.  */
GArray *subtotaller_counted(const struct subtotaller *subtotaller);

/* One figure over processes.  */
struct spread {
    uint128 total; /* over all selected processes */
    /* The rest is over those that count (profile_counts_process) and have time or calls in it.  */
    uint128 sum;
    uint32_t processes;
    uint64_t minimum, maximum;
    uint32_t least, most; /* the first processes with those values */
};

void spread_add(struct spread *spread, uint32_t process, uint64_t value, bool counts);

/* Both are 0 without processes.  Imbalance is maximum / mean - 1.  */
double spread_mean(const struct spread *spread);
double spread_imbalance(const struct spread *spread);

struct total {
    bool used; /* some process has time or calls in it */
    struct spread calls, inclusive, exclusive;
};

/* One total for each key.  Free the result with g_free.  */
struct total *totals_over_processes(const struct profile *profile,
                                    const struct totals_query *query);

/* A counter's growth in the measured calls of a function, and their time.  */
struct counted_function {
    uint32_t function, counter;
    uint64_t inclusive_ticks, exclusive_ticks;
    double inclusive, exclusive;
};

/* Those of PROCESS, ascending by function, then counter.  Unref the array.  */
GArray *totals_counted_functions(const struct profile *profile, uint32_t process);

struct size_total {
    uint64_t bytes, count;
    uint64_t timed, shortest, longest;
    uint128 ticks;
};

/* The sends of all processes by exact length, ascending.  Unref the array.  */
GArray *totals_message_sizes(const struct profile *profile);

/* The columns of a communication matrix: the processes without a parent, and any other that
   communicates.  An array of uint32_t, ascending; unref it.  */
GArray *totals_matrix_columns(const struct profile *profile);

/* The sum of PROCESS's peer rows.  */
struct peer_row totals_messages(const struct profile *profile, uint32_t process);

/* The sums of PROCESS's collective rows, by class.  */
void totals_collectives(const struct profile *profile, uint32_t process,
                        struct collective_row by_class[COLLECTIVE_CLASS_COUNT]);
