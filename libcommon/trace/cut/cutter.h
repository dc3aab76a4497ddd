/* Cuts the events of a trace: see doc/otfshrink.md.  Private to trace/.

   The survey finds the operations that reach out of the windows, and how many records each level
   has.  A second pass drafts what may stay.  The draft is then written at one threshold after
   another, until the result fits the budget.  */
#pragma once

#include "trace/cut/snapshots.h"
#include "trace/shrink.h"
#include "trace/staging.h"

struct cutter;

/* Reads the streams.  Its temporary files go into DIRECTORY.  */
struct cutter *cutter_new(const struct trace *trace, const struct shrink_plan *plan,
                          const struct cut_request *request, const char *directory, GError **error);
void cutter_free(struct cutter *cutter);

/* Stages each kept stream's events under its element of TAILS.  */
bool cutter_write(struct cutter *cutter, struct staging *staging, char *const *tails,
                  GError **error);

/* Takes the SIZE of the whole result.  Sets *FITS, or else chooses how to try again; fails if no
   try can fit.  */
bool cutter_judge(struct cutter *cutter, uint64_t size, bool *fits, GError **error);

/* These describe the last try.  */
const struct cut *cutter_cut(const struct cutter *cutter);
uint64_t cutter_count_records(const struct cutter *cutter, uint32_t stream);
double cutter_error(const struct cutter *cutter); /* as in struct shrink_result */

/* A tracer's statistics add up from the start of the run, so nothing before them may be gone.  */
bool cutter_keeps_statistics(const struct cutter *cutter);

/* Whether there is room for snapshots that take BYTES in the input.  */
bool cutter_keeps_snapshots(const struct cutter *cutter, uint64_t bytes);

/* As snapshots_sift, for the RECORDS of STREAM's snapshots.  */
bool cutter_sift_snapshots(const struct cutter *cutter, uint32_t stream, GArray *records,
                           GError **error);
