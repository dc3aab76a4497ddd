/* Checks every dependency for an effect before its cause, and corrects the clocks.  Private to
   match/.  */
#pragma once

#include "match/state.h"

/* Sets the clocks, the largest shift and the violations of MATCH on every rank, and on the root
   the counts of effects before their causes.  */
void clock_search(struct match *match);
