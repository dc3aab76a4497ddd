/* The loops of one process, and how other processes can tell where their own iterations begin.
   Private to phases/.  */
#pragma once

#include "metric/collector.h"

/* A landmark is a call path whose calls begin iterations, or with LANDMARK_END one whose call ends
   the loop.  There are several, since the process that was read may have calls of its own.  */
enum {
    LANDMARK_END = 3,
    LANDMARKS
};

/* In place of a path: the outermost calls of the functions that --step names.  */
#define PATH_OF_STEP UINT64_MAX

struct landmark {
    uint64_t path;  /* see outline_path; 0 if there is no such landmark */
    uint64_t calls; /* in the whole run: a process with as many has the same iterations */
};

struct outline_loop {
    uint32_t first_cut, iterations; /* it has one more cut than iterations */
    uint32_t function_id;
    uint16_t has_function;
    uint16_t starts_late; /* after its first landmark, since the calls there still set up */
    struct landmark landmarks[LANDMARKS];
};

/* The begin of an iteration, or the end of a loop.  */
struct outline_cut {
    uint64_t time;
    /* Which call of each landmark it is.  A loop's end has only that of LANDMARK_END.  */
    uint32_t ordinals[LANDMARKS];
};

enum outline_table {
    OUTLINE_LOOPS, /* struct outline_loop, in the order of time */
    OUTLINE_CUTS,  /* struct outline_cut */
};

/* Finds the loops.  It has no settings.  */
extern const struct collector outline_collector;

/* Takes each call of some functions for an iteration.  Its settings are a GArray of their ids.  */
extern const struct collector step_collector;

/* Names a call path alike on all processes and in all scans.  CALLER is 0 at the top.  */
static inline uint64_t outline_path(uint64_t caller, const struct function *function)
{
    uint64_t mixed = (caller + function->id + 1) * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 29) >> 1 | 1U << 30;
}

static inline bool outline_is_step(const GArray *step, const struct function *function)
{
    for (guint i = 0; step && i < step->len; i++)
        if (g_array_index(step, uint32_t, i) == function->id)
            return true;
    return false;
}
