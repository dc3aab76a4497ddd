/* Who is in which communicator.  Private to match/.  */
#pragma once

#include "trace/definitions.h"

struct rosters {
    const struct definitions *definitions;
    uint32_t **sorted; /* by communicator; NULL where its own list ascends */
};

struct rosters rosters_new(const struct definitions *definitions);
void rosters_clear(struct rosters *rosters);

/* How many members COMMUNICATOR has; 0 if the trace does not say.  */
uint32_t rosters_size(const struct rosters *rosters, uint32_t communicator);

/* The process in whose name PROCESS communicates: a thread that is no member acts for its rank.  */
uint32_t rosters_endpoint(const struct rosters *rosters, uint32_t communicator, uint32_t process);

/* Whether PROCESS or its rank is a member.  One of unknown size holds everyone.  */
bool rosters_include(const struct rosters *rosters, uint32_t communicator, uint32_t process);
