/* How much memory there is.  */
#pragma once

#include <stdint.h>

/* The least of the machine's memory and the limits of this process's control groups, in bytes.  */
uint64_t memory_allowed(void);
