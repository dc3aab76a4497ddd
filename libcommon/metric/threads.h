/* What the call tree cannot show of a process's threads.  Times are within the span of struct
 * lifetime.  */
#pragma once

#include "metric/collector.h"

/* From the records of forks and teams, which not all tracers write.  */
struct thread_time {
    uint64_t forks, forked; /* its outermost forks, and the time from them to their joins */
    uint64_t engaged;       /* the same time for all its forks, once for each of their workers */
    uint64_t teams, teamed; /* the outermost teams that others forked, and its time in them */
    /* From fork to the team's begin, and from its end to the join.  The stack shows it as work.  */
    uint64_t forking, joining;
    uint64_t begins; /* records that say that the thread has begun... */
    uint64_t dead;   /* ...and the time from one that says that it has ended to the next */
    uint64_t locked; /* outside any call, with a lock held */
    bool is_worker;  /* it has been in a team that another forked, perhaps before the interval */
};

/* Parts of the exclusive time of a row.  Rows ascend by row.  */
struct thread_row {
    uint32_t row;
    uint64_t runtime; /* forking and joining */
    uint64_t locked;  /* work between taking a lock and releasing it */
};

enum thread_table {
    TABLE_THREAD_TIMES,
    TABLE_THREAD_ROWS
};

/* Its settings are a bool: whether the trace has threads.  */
extern const struct collector thread_collector;
