/* From the command line's choice of events to a cut trace, and what is said about it.  */
#pragma once

#include "otfshrink/settings.h"
#include "trace/shrink.h"

bool cutting_run(const struct trace *trace, const struct shrink_plan *plan,
                 const struct settings *settings, GError **error);
