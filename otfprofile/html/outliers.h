/* The processes that a group would hide.  */
#pragma once

#include "analysis/ranking.h"
#include "metric/totals.h"

/* The processes whose time in some function lies far from everyone else's, the farthest first.
   FUNCTIONS are the totals without start-up.  */
struct ranking outliers_find(const struct profile *profile, const struct total *functions);
