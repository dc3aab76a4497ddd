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

struct saved {
    struct definitions *definitions;
    struct profile *profile;
    struct report *report; /* in English; NULL if another program has removed or spoilt it */
    bool is_first_release; /* 0.1.0 saved it, and knew neither threads' waits nor phases */
};

struct saved *saved_read(const char *path, GError **error);
struct saved *saved_read_stream(FILE *file, GError **error); /* closes FILE */
void saved_free(struct saved *saved);
