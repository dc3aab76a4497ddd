/* The figures of whole runs, as a table.  */
#pragma once

#include "otfdisplay/compare/run.h"
#include "view/units.h"

/* Translated.  */
const char *figure_title(enum figure figure);

/* The efficiency of RUN that is lowest among those that have no known factors.  FIGURE_COUNT if
   none is known.  */
enum figure figures_weakest(const struct run_stats *run);

/* Adds a table of the COUNT runs SHOWN.  For people, the runs are its columns, and with CHANGE
   another has the change from the first to the last.  As data, each run is a row.  */
void figures_add_table(const struct session *session, struct section *section, const char *key,
                       const struct run_stats *shown, unsigned count, bool change);

/* 0.125 gives "+12.5 %".  */
struct quantity figures_growth(double share);
