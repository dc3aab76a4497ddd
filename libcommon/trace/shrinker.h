/* What a format provides for shrinking, and what the formats share.  Private to trace/.  */
#pragma once

#include "trace/format.h"
#include "trace/shrink.h"
#include "trace/staging.h"

/* Surveys what the output would replace, then makes all its files.  */
typedef bool shrinker(const struct trace *trace, const struct shrink_plan *plan,
                      struct staging *staging, GError **error);

shrinker otf1_shrink, otf2_shrink;

/* Whether the shrunk trace has the records of PROCESS, or of any process in STREAM.  */
bool shrink_keeps_process(const struct trace *trace, const struct shrink_plan *plan,
                          uint32_t process);
bool shrink_keeps_stream(const struct trace *trace, const struct shrink_plan *plan,
                         uint32_t stream);

/* How many ranks the run had; never 0.  */
uint32_t shrink_count_ranks(const struct definitions *definitions);

/* Chains the processes that each one stands for.  Element P of the result is the next after P,
   which for a representative is the first, or NO_INDEX.  They ascend.  Free it with g_free.  */
uint32_t *shrink_chain_clusters(const struct definitions *definitions,
                                const struct shrink_plan *plan);

/* Fails, with the first damage as its message, if reading definitions or markers met any.  */
bool shrink_check_whole(const struct diagnostics *diagnostics, GError **error);
