/* A look at an anchor file before libotf2 gets it.  The library does not say why it refuses one,
   and takes seconds and gigabytes over a garbled count of properties.  Private to trace/.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Of the libotf2 that wrote the archive.  */
struct anchor_version {
    uint8_t major, minor, bugfix;
};

bool anchor_inspect(const char *path, struct anchor_version *version, GError **error);
