/* A sample of a run in time: a few typical iterations and the unusual ones, with all that lies
   outside the loops.  */
#pragma once

#include "phases/phases.h"
#include "trace/cut/cut.h"

struct time_sample {
    GArray *windows;                    /* struct cut_window, ascending; none if all time stays */
    uint32_t iterations, kept, unusual; /* the last are among the kept */
};

/* Keeps about SHARE of the iterations, but a few typical ones at least; with a SHARE of 0, only
   one of each loop.  Unref the windows.  */
struct time_sample sample_choose(const struct phases *phases, double share);
