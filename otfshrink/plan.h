/* From the command line's lists to the action for each process.  */
#pragma once

#include "otfshrink/settings.h"
#include "trace/shrink.h"

/* Fails on a map that contradicts itself or the trace.  Ids that the trace lacks get a warning.
   Clear PLAN after a failure too.  */
bool plan_make(struct shrink_plan *plan, const struct definitions *definitions,
               const struct settings *settings, struct diagnostics *diagnostics, GError **error);
void plan_clear(struct shrink_plan *plan);

/* The ids of the processes with records that are KEPT, or of those that are not: uint32_t.  */
GArray *plan_list(const struct shrink_plan *plan, const struct definitions *definitions, bool kept);
