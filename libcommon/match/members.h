/* Who is in which communicator.  Private to match/.  */
#pragma once

#include "trace/definitions.h"

struct members {
    const struct definitions *definitions;
    GPtrArray *sorted; /* uint32_t lists by communicator; NULL where its own list ascends */
};

struct members members_new(const struct definitions *definitions);
/* The definitions may be gone by now.  */
void members_clear(struct members *members);

/* How many members COMMUNICATOR has; 0 if the trace does not say.  */
uint32_t members_count(const struct members *members, uint32_t communicator);

/* The process in whose name PROCESS communicates: a thread that is no member acts for its rank.  */
uint32_t members_endpoint(const struct members *members, uint32_t communicator, uint32_t process);

/* Whether PROCESS or its rank is a member.  One of unknown size holds everyone.  */
bool members_include(const struct members *members, uint32_t communicator, uint32_t process);
