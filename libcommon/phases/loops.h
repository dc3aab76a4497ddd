/* The loops that the calls of one process hold, and the choice among them.  Private to phases/.  */
#pragma once

#include "phases/outline.h"
#include "phases/sequence.h"

/* The "occasional" of a struct symbol whose function has NAME.  */
int loops_occasional_by_name(const char *name);

/* An array for the functions below.  Unref it.  */
GArray *loops_new(void);

/* Adds the loops of SEQUENCE that may matter in a run of ELAPSED ticks or more.  */
void loops_add(GArray *loops, const struct sequence *sequence, uint64_t elapsed);

/* Sets the RESULTS of an outline to the main loops of a run from BEGIN to END.  CALLS is by
   row.  */
void loops_choose(GArray *loops, const struct track *track, const uint32_t *calls, uint64_t begin,
                  uint64_t end, struct rows *results);
