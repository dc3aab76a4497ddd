/* Saved profiles: a profile and its report as JSON.  doc/saved-profiles.md has the schema.  */
#pragma once

#include <stdio.h>

#include "metric/profile.h"
#include "view/names.h"
#include "view/report.h"

/* The caller checks the stream for errors.  */
void saved_write(FILE *out, const struct profile *profile, const struct names *names,
                 const struct report *report);

/* Whether PATH is meant as a saved profile rather than as a trace.  */
bool saved_is_named(const char *path);

/* Both set *DEFINITIONS, which the caller frees after the profile.  The report is not read.  */
struct profile *saved_read(const char *path, struct definitions **definitions, GError **error);
struct profile *saved_parse(const char *text, size_t size, struct definitions **definitions,
                            GError **error);
