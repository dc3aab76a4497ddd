/* Times and sizes as people type them.  The decimal mark is a point, whatever the locale.  */
#pragma once

#include "util/number.h"

/* Such as "50us", "1.5 ms" or "2min"; without a unit, seconds.  */
bool parse_seconds(const char *text, double *seconds, GError **error);

/* The same, rounded to nanoseconds, of which there must be fewer than 2^63.  */
bool parse_duration(const char *text, uint64_t *nanoseconds, GError **error);

/* Such as "200M"; without a unit, bytes.  K and KiB are 1024, and kB is 1000.  Never 0.  */
bool parse_size(const char *text, uint64_t *bytes, GError **error);
