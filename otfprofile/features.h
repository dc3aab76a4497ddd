/* Everything that options can add to a run.  */
#pragma once

#include "otfprofile/job.h"

/* In the order in which their hooks are called, up to NULL.  */
extern const struct feature *const features[];
