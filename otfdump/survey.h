/* The first scan of a trace for a timeline or table.  It settles the definitions and finds the
   damage, so that a second scan can write as it reads.  */
#pragma once

#include "metric/scan.h"
#include "otfdump/dump.h"

struct survey {
    struct trace *trace;
    struct scan_options options;
    struct scan_result result;
};

/* Takes the options from DUMP.  Fails unless its operand is a whole trace with
   events.  Clear SURVEY after a failure too.  */
bool survey_init(struct survey *survey, const struct dump *dump, GError **error);
void survey_clear(struct survey *survey);

/* Scans with the COUNT COLLECTIONS.  No record of the trace can be read after this.  */
bool survey_run(struct survey *survey, struct dump *dump, struct collection *collections,
                size_t count, GError **error);

/* The second scan.  COLLECTOR gets one stream after the other.  */
bool survey_rescan(const struct survey *survey, const struct collector *collector,
                   const void *settings, GError **error);
