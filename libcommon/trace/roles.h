/* What a function is there for, judged by the names that tracers use.  */
#pragma once

#include "trace/definitions.h"

/* Sets the role and milestone of FUNCTION from its name and that of its GROUP.  */
void roles_assign(struct function *function, const char *group);
