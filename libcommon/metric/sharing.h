/* How the members of a team divide a trace, and bring their results together.  */
#pragma once

#include "metric/collector.h"
#include "trace/trace.h"
#include "util/team.h"

/* Deals STREAMS, indexes from the largest down, so that all members get about as many bytes.
   Leaves those of this member in STREAMS, and sets READERS, by process, to its member.  */
void share_streams(const struct team *team, const struct trace *trace, GArray *streams,
                   unsigned *readers);

/* Gives the leader a copy of the rows that the others have.  Each process has rows on one member.
 */
void share_sheet(struct team *team, struct sheet *sheet);

/* Moves the others' diagnostics to the leader.  */
void share_diagnostics(struct team *team, struct diagnostics **diagnostics);

/* Gives every member the elements of all, in the order of the members.  */
void share_array(struct team *team, GArray *array);
