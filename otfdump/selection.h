/* Which processes of one operand the options choose.  */
#pragma once

#include "otfdump/settings.h"

/* The definition of PROCESS's rank.  One whose ancestors go round in a circle is its own.  */
uint32_t outermost_ancestor(const struct record_trace *trace, uint32_t process);

/* Sets *CHOSEN to a new list of the ids that --processes and --ranks give together, or to NULL for
   all.  Warns of those that TRACE lacks, and fails if it has none.  */
bool select_processes(const struct settings *settings, const struct record_trace *trace,
                      struct idlist **chosen, struct diagnostics *diagnostics, GError **error);
