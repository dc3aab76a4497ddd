/* Time that a process spent waiting for another.  match/ works it out.  */
#pragma once

#include <stdint.h>

enum wait_pattern {
    WAIT_LATE_SENDER,
    WAIT_LATE_RECEIVER,
    WAIT_BARRIER,
    WAIT_NXN,
    WAIT_LATE_BROADCAST,
    WAIT_EARLY_REDUCE,
    WAIT_PATTERN_COUNT
};

/* Rows ascend by row, then pattern.  */
struct wait_row {
    uint32_t row; /* among the process's calls */
    enum wait_pattern pattern;
    uint64_t count, ticks;
};

/* As the CSV and saved profiles spell it.  */
static inline const char *wait_pattern_key(enum wait_pattern pattern)
{
    static const char *const keys[WAIT_PATTERN_COUNT] = {"LATE_SENDER",    "LATE_RECEIVER",
                                                         "WAIT_BARRIER",   "WAIT_NXN",
                                                         "LATE_BROADCAST", "EARLY_REDUCE"};
    return keys[pattern];
}
