/* Every machine interrupts a call now and then.  That is jitter, and is not reported or marked.  */
#pragma once

#include "otfprofile/irregular/survey.h"

/* Whether the irregularity of SUBJECT is too small and too haphazard to matter.  */
bool jitter_explains(const struct survey *survey, const struct subject *subject);
