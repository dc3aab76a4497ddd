/* A profile's calls added up by function, call path or function group: for one process, and over
   processes.  */
#pragma once

#include "metric/profile.h"

enum totals_key {
    BY_FUNCTION,
    BY_PATH,
    BY_GROUP
};

struct totals_query {
    enum totals_key key;
    bool without_startup;
    const bool *processes; /* narrows the profile's selection; may be NULL */
};

/* Inclusive time counts recursion once, and a group within itself once.  */
struct subtotal {
    uint32_t index; /* a function, path or group */
    uint64_t calls, inclusive, exclusive;
};

/* Adds up one process after another, in time that depends only on the process's rows.  */
struct subtotaller;

struct subtotaller *subtotaller_new(const struct profile *profile,
                                    const struct totals_query *query);
void subtotaller_free(struct subtotaller *subtotaller);

/* What PROCESS has time or calls in, ascending by index.  Valid until the next call.  */
const struct subtotal *subtotaller_run(struct subtotaller *subtotaller, uint32_t process,
                                       size_t *count);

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

/* One total for each function, path or group.  Free the result with g_free.  */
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
