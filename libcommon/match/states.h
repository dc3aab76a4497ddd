/* From matched records to each process's waits.  Private to match/.  */
#pragma once

#include "match/marks.h"
#include "match/records.h"
#include "match/rosters.h"
#include "match/waiting.h"

/* What a member knows of the processes that it read.  */
struct states {
    const struct scan_options *options;
    struct profile *profile;
    struct rosters rosters;
    /* By process: what was added to its time stamps to make the waits and marks comparable.  */
    uint64_t *shifts;
    struct process_table waits; /* struct wait: in the order of time, and without overlap */
    /* By process: when it was together with all of a communicator, which is the mark's key.  */
    struct marks *gatherings;
    struct match_counts counts; /* on the root, those of the whole team */
};

/* Matches and frees RECORDS.  Fills the waits and message durations of PROFILE, and adds to its
   diagnostics what could not be matched.  */
struct states states_find(const struct scan_options *options, struct profile *profile,
                          struct collection *records);

void states_clear(struct states *states);

/* Says in PROFILE's diagnostics what COUNTS show to be missing or wrong.  */
void states_diagnose(struct profile *profile, const struct match_counts *counts, bool clipped);
