/* Who waits for whom: wait states, their causes and the critical path.  doc/wait-states.md defines
   them.  In a team, all members call these functions, and the leader gets the results.  */
#pragma once

#include "match/match.h"
#include "metric/profile.h"

/* Like profile_from_events, but also fills the waits and the durations of messages.  */
struct profile *profile_with_waits(struct trace *trace, const struct scan_options *options,
                                   GError **error);

/* How far the results can be trusted.  Collectives count once for each member.  */
struct match_counts {
    uint64_t matched, reversed; /* messages, and those of them received before they were sent */
    uint64_t lone_sends, lone_receives;
    uint64_t left_out;   /* sends and receives whose peer was not read; they are not lone */
    uint64_t open_posts; /* receives that were posted and never completed */
    uint64_t collectives, partial_collectives, discordant_collectives;
};
