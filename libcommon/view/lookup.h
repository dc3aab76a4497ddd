/* The functions that a name on the command line stands for.  */
#pragma once

#include "trace/definitions.h"

/* The ids (uint32_t) of the functions that are called NAME in the trace or in a report.  If there
   are none, case is ignored, and so are the parameters of a C++ function.  Fails, with a
   suggestion, if there are still none.  Unref the array.  */
GArray *function_ids_named(const struct definitions *definitions, const char *name, GError **error);
