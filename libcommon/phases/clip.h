/* The phases of an interval are those of the whole run, clipped to it.  Private to phases/.  */
#pragma once

#include "phases/measure.h"

/* Where a loop of a search lies in the whole run.  */
struct loop_source {
    const struct phase *loop;
    uint32_t skipped;   /* iterations before the interval */
    uint32_t first_cut; /* among those of the whole run */
};

/* Makes the outline of SEARCH from what WHOLE has in RANGE.  */
void clip_outline(struct phase_search *search, const struct phases *whole, struct tick_range range);

/* Gives LOOP, whose iterations have their times, what the whole run knows of them.  */
void clip_iterations(struct phase *loop, const struct loop_source *source);

/* Fills OWN_CUTS, which has no rows yet.  */
void clip_own_cuts(const struct phase_search *search, struct process_table *own_cuts);
