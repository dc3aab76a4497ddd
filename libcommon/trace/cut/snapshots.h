/* A snapshot lets a viewer start in the middle of a stream.  It repeats the events that still
   matter at its time, such as the enters of open calls.  Of a cut stream, it may repeat only the
   events that are still there.  */
#pragma once

#include "trace/cut/draft.h"

struct snapshot_record {
    /* It has the snapshot's time, and the kind and index of the event that it repeats.  The kind is
       STORED_SNAPSHOT if there is no such event.  */
    struct stored_record record;
    uint8_t *bytes;
    uint64_t since;    /* the time of that event */
    uint64_t position; /* the next record of the cut stream, from 1; or its last */
};

/* An array of those, which frees their bytes.  */
GArray *snapshots_new(void);
void snapshots_add(GArray *records, struct stored_record record, const uint8_t *bytes,
                   uint64_t since);

/* When the event of KIND at SINCE, which a snapshot at TIME repeats, happens in a trace with CUT:
   what is open when a window starts begins there.  UINT64_MAX if it is gone with its time.  */
uint64_t snapshots_move(const struct cut *cut, enum stored_kind kind, uint64_t since,
                        uint64_t time);

/* Leaves in RECORDS, which ascend in time, what is true of DRAFT at THRESHOLD, and sets their
   "since" and "position".  CUT describes that result, and its windows do not touch.  Returns an
   errno, or 0.  */
int snapshots_sift(GArray *records, const struct cut *cut, struct spool_range draft,
                   struct threshold threshold);
