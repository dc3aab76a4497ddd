/* The definitions and markers of a shrunk OTF trace.  Lines that need no change are copied.  */
#pragma once

#include "trace/otf1/otf1.h"
#include "trace/shrinker.h"

/* Call this last, when the streams have been staged.  */
bool rewrite_definitions(const struct shrink_job *job, GError **error);

bool rewrite_markers(const struct shrink_job *job, GError **error);

/* The files of snapshots and statistics of a trace that is cut.  */
bool rewrite_snapshots(struct shrink_job *job, GError **error);
