/* Where the program's own functions were not traced, all of its work is one piece, outside any call
   or in main.  A replay can tell its parts apart by the call that follows them.  Private to
   explain/.
 */
#pragma once

#include "explain/causes.h"

/* Adds a cause for the work before each of a few calls, if a cause is such a piece.  */
void gaps_add_causes(struct root_causes *causes, const struct profile *profile);

/* Gives the paths of the call that follows CAUSE the bit TARGET in "before" of TARGETS.  */
void gaps_mark(const struct root_causes *causes, const struct root_cause *cause,
               const struct profile *profile, struct targets *targets, unsigned target);

/* Sets the usage of CAUSE from what the replay has measured of TARGET.  */
void gaps_measure(struct root_cause *cause, const struct replay *replay, unsigned target);

/* Keeps the parts if together they save about as much as the whole, and else the whole.  */
void gaps_choose(struct root_causes *causes);
