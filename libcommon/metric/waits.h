/* Time that a process spent waiting for another.  match/ works it out.  */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum wait_pattern {
    WAIT_LATE_SENDER,
    WAIT_LATE_RECEIVER,
    WAIT_BARRIER,
    WAIT_NXN,
    WAIT_LATE_BROADCAST,
    WAIT_EARLY_REDUCE,
    WAIT_LATE_ROOT,
    WAIT_EARLY_SCAN,
    WAIT_FENCE,
    WAIT_WINDOW_LOCK,
    WAIT_LATE_POST,
    WAIT_LATE_COMPLETE,
    WAIT_FILE,
    /* From here on, the patterns are not MPI's.  */
    WAIT_THREAD_BARRIER,
    WAIT_LOCK,
    WAIT_JOIN,
    WAIT_TASK,
    WAIT_DEVICE,
    WAIT_PATTERN_COUNT,
    /* A thread or device has nothing to do until a fork or a launch.  This is no wait state, and
       has no rows, but causes, the critical path and the replay pass through it.  */
    WAIT_IDLE = WAIT_PATTERN_COUNT
};

static inline bool wait_pattern_is_mpi(enum wait_pattern pattern)
{
    return pattern < WAIT_THREAD_BARRIER;
}

/* Rows ascend by row, then pattern.  */
struct wait_row {
    uint32_t row; /* among the process's calls */
    enum wait_pattern pattern;
    uint64_t count, ticks;
};

/* The calls of a row that may have waited, although the trace does not say for whom.  */
struct unsearched_row {
    uint32_t row; /* among the process's calls; ascending */
    uint64_t count, ticks;
};

/* The next three keep the results of match/waiting.h with the profile, by the late process.  A row
   without a function is of the time outside any call, unless it is "unexplained".  */

struct cause_row {
    uint32_t function, waiting_function;
    enum wait_pattern pattern;
    bool unexplained;
    uint64_t ticks;
};

struct cost_row {
    uint32_t function, path;
    bool unexplained;
    uint64_t direct, indirect, idle;
};

struct path_row {
    uint32_t function;
    uint64_t ticks; /* on the critical path */
};

/* As the CSV and saved profiles spell it.  */
static inline const char *wait_pattern_key(enum wait_pattern pattern)
{
    static const char *const keys[WAIT_PATTERN_COUNT] = {
        [WAIT_LATE_SENDER] = "LATE_SENDER",
        [WAIT_LATE_RECEIVER] = "LATE_RECEIVER",
        [WAIT_BARRIER] = "WAIT_BARRIER",
        [WAIT_NXN] = "WAIT_NXN",
        [WAIT_LATE_BROADCAST] = "LATE_BROADCAST",
        [WAIT_EARLY_REDUCE] = "EARLY_REDUCE",
        [WAIT_LATE_ROOT] = "LATE_ROOT",
        [WAIT_EARLY_SCAN] = "EARLY_SCAN",
        [WAIT_FENCE] = "WAIT_FENCE",
        [WAIT_WINDOW_LOCK] = "WAIT_WINDOW_LOCK",
        [WAIT_LATE_POST] = "LATE_POST",
        [WAIT_LATE_COMPLETE] = "LATE_COMPLETE",
        [WAIT_FILE] = "WAIT_FILE",
        [WAIT_THREAD_BARRIER] = "WAIT_THREAD_BARRIER",
        [WAIT_LOCK] = "WAIT_LOCK",
        [WAIT_JOIN] = "WAIT_JOIN",
        [WAIT_TASK] = "WAIT_TASK",
        [WAIT_DEVICE] = "WAIT_DEVICE",
    };
    return keys[pattern];
}
