/* Corrects all clocks from the evidence, one after another.  Private to match/.  */
#pragma once

#include "match/clock-evidence.h"

/* SAMPLES are struct clock_sample.  No corrected time is before the trace's origin.  */
struct clocks clock_graph_solve(const struct match *match, const struct vector *samples);
