/* The stretches within which work is balanced: each process's own iterations, and elsewhere the
   time between two synchronisations of all.  Private to replay/.  */
#pragma once

#include "replay/replay.h"

struct segments {
    const struct replay *replay;
    struct vector syncs; /* uint64_t, ascending */
    bool by_iterations;
    size_t syncs_before, syncs_after; /* the loops; those between them are not used */
    size_t cut_count;
};

struct segments segments_find(const struct replay *replay);
void segments_clear(struct segments *segments);

/* When PROCESS ends the segment CUT, by the corrected clocks.  */
uint64_t segments_cut(const struct segments *segments, uint32_t process, size_t cut);
