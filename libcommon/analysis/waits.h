/* The parts of the section on wait states.  */
#pragma once

#include "analysis/topic.h"

const char *waits_pattern_title(enum wait_pattern pattern);

/* The short name of FUNCTION on PROCESS.  It may be NO_INDEX or CAUSE_UNEXPLAINED.  */
const char *waits_function_title(const struct analysis *analysis, uint32_t function,
                                 uint32_t process);

/* Adds a cell with the function of PATH and its nearest callers.  */
void waits_path_cell(const struct analysis *analysis, struct table *table, uint32_t path);

/* Says how much waiting was found, what was not searched, and how far the rest can be trusted.  */
void waits_add_trust(const struct analysis *analysis, struct section *section);
void waits_add_trust_tables(const struct analysis *analysis, struct section *section);

/* Adds the table of root causes, and says how the costliest spreads.  */
void waits_add_delay_costs(const struct analysis *analysis, struct section *section);

/* Adds the table of causes to SECTION.  */
void waits_add_causes(const struct analysis *analysis, struct section *section);
