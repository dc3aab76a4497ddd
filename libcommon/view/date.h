/* The date of a run, for people.  */
#pragma once

#include <stdint.h>

/* As "2026-12-25 17:34:12 UTC", or NULL if SECONDS since 1970 are 0 or no date.  Free it with
   g_free.  */
char *date_of_run(uint64_t seconds);
