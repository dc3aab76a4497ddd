/* The collector that times every call, and judges each process's calls when it has seen them all.
   One pass is enough: an irregular call is among the longest of its kind, and those are kept.

   A "kind" of call is a call path, or in the other mode a function, apart for work and waiting.
   Calls of start-up and of the tracer, and those that wait for a device, belong to none.  */
#pragma once

#include "metric/collector.h"

enum {
    /* The irregular calls that are known one by one: of a kind, and of work and of waiting.  */
    TIMING_WORST_CALLS = 1000,
    /* A call is long if it takes more than a millisecond, with its callees.  */
    TIMING_LONG_CALLS_PER_SECOND = 1000
};

struct timing_settings {
    bool by_path;
};

enum timing_table {
    TABLE_KINDS,         /* struct kind_row */
    TABLE_DISTRIBUTIONS, /* bytes: the packed distribution of each of those, in their order */
    TABLE_IRREGULAR      /* struct call, as calls_compare_losses sorts them */
};

enum kind_flag {
    CALLS_WAIT = 1,     /* in MPI or for threads */
    CALLS_OPERATE = 2,  /* it communicates or does I/O itself */
    CALLS_UNJUDGED = 4, /* its calls are too few to tell, and one is long enough to matter */
};

/* How irregular calls recur.  Each is 0 if they do not.  */
struct period {
    uint64_t calls, ticks;
};

/* One kind of call on one process.  */
struct kind_row {
    uint32_t row; /* the first of the process's calls that belongs to it */
    uint32_t flags;
    uint64_t calls, ticks;
    uint64_t long_ticks;      /* inclusive, of its long calls */
    double spread;            /* from the 5th to the 95th percentile, as a fraction of the median */
    uint64_t irregular, lost; /* the calls beyond the fence, and their time beyond the median */
    uint64_t worst_loss;      /* of one of them */
    struct period period;
};

struct call {
    uint64_t enter, leave, exclusive;
    uint64_t usual;  /* the median of its kind on its process */
    uint64_t number; /* among those, from 1 */
    uint32_t process;
    uint32_t row;
    uint32_t waits; /* 0 or 1 */
    uint32_t kind;  /* its struct kind_row */
};

static inline uint64_t call_loss(const struct call *call)
{
    return call->exclusive - call->usual;
}

/* For sorting: work before waiting and then the most time lost first, or the earliest first.  */
int calls_compare_losses(const void *left, const void *right);
int calls_compare_times(const void *left, const void *right);

/* Its settings are a struct timing_settings.  */
extern const struct collector timing_collector;
