/* What a fuzz target defines, and what it may use.  A target tells of a fault by aborting.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The target: it is called in an empty directory of its own, and returns whether the SIZE bytes at
   TEXT were accepted.  They do not end with a null byte.  */
bool fuzz_target(const char *text, size_t size);

/* Calls the target.  */
bool fuzz_run(const char *text, size_t size);

void fuzz_write_file(const char *name, const char *text, size_t size);

/* Aborts unless a failure, and only a failure, has set ERROR.  Returns DONE, and clears ERROR.  */
bool fuzz_check_outcome(bool done, GError **error);
