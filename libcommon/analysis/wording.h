/* The words of a finding on a root cause: what is wrong and where, what removing it would save, and
   what to do.  */
#pragma once

#include "analysis/topic.h"
#include "explain/causes.h"

/* At most three lines of the summary, unless names are long.  Free the result with g_free.  */
char *wording_of_cause(const struct analysis *analysis, const struct root_causes *causes,
                       const struct root_cause *cause);

/* A few words on a cause that was replayed.  Free the result with g_free.  */
char *wording_of_remedy(const struct analysis *analysis, const struct root_cause *cause);
