/* Work that recurs in the same iterations on all ranks, such as a checkpoint, is a part of the
   program's plan and no irregularity.  */
#pragma once

#include "otfprofile/irregular/survey.h"
#include "phases/phases.h"

/* Whether any irregular work of SURVEY could be that, so that the phases are worth finding.  If
   it is NARROWED to an interval, the work may recur outside that.  */
bool periodic_is_possible(const struct survey *survey, bool narrowed);

/* Moves such subjects from the irregular ones of SURVEY to its periodic ones.  PHASES may reach
   beyond the interval.  */
void periodic_separate(struct survey *survey, const struct phases *phases);
