/* The parts of the section on point-to-point messages.  */
#pragma once

#include "analysis/topic.h"

/* Who sends to whom: counts and bytes, and data rates where durations are known.  */
void messages_add_matrices(const struct analysis *analysis, struct section *section);

/* How long the messages are, and how fast each length travels.  */
void messages_add_sizes(const struct analysis *analysis, struct section *section);
