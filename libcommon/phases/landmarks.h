/* Finds a process's own times for the cuts of an outline.  Private to phases/.  */
#pragma once

#include "phases/measure.h"

struct landmark_watch;

struct landmark_watch *landmark_watch_new(const struct phase_search *search);

/* Call it once for each row, in order.  Returns whether landmark_watch_see needs its events.  */
bool landmark_watch_add_row(struct landmark_watch *watch, const struct track *track, uint32_t row);

/* PREVIOUS is the time of the enter or leave before EVENT.  */
void landmark_watch_see(struct landmark_watch *watch, const struct event *event, uint64_t previous);

/* Frees WATCH, and returns the rows of MEASURE_CUTS.  */
struct rows landmark_watch_finish(struct landmark_watch *watch);
