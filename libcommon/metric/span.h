/* Holds the time span that a trace declares against that of its events.  */
#pragma once

#include "metric/scan.h"

/* Adds a warning to RESULT, which must cover all processes and all time, if the two disagree.  */
void span_check(const struct definitions *definitions, struct scan_result *result);
