/* Reports for the tests of the writers.  */
#pragma once

#include "view/report.h"

/* As for an ordinary run, with every kind of chart.  */
struct report *sample_report(void);

/* Every kind of chart with numbers at the limits, and tables that are too wide, long or deep.  */
struct report *extreme_report(void);
