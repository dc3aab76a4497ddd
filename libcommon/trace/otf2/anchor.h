/* What libotf2 does not do with an anchor file.  Private to trace/.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Of the libotf2 that wrote the archive.  */
struct anchor_version {
    uint8_t major, minor, bugfix;
};

/* A look at the file before libotf2 gets it.  The library does not say why it refuses one, and
   takes seconds and gigabytes over a garbled count of properties.  */
bool anchor_inspect(const char *path, struct anchor_version *version, GError **error);

/* libotf2 draws the id of a new archive at random, and has no call to set it.  Replaces DRAWN, in
   the anchor at PATH, with an id that follows from ORIGIN and the rest of that file.  Returns 0 or
   an errno.  */
int anchor_settle_id(const char *path, uint64_t drawn, uint64_t origin);
