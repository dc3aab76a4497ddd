/* The snapshots of an archive that is cut.  Private to trace/.  */
#pragma once

#include "trace/shrinker.h"

/* Stages under TAIL what stays true of the snapshots of PROCESS in the present try.
   Raises *COUNT to the number of those.  */
bool otf2_cut_snapshots(const struct shrink_job *job, uint32_t process, const char *tail,
                        uint32_t *count, GError **error);
