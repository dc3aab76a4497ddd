/* A whole OTF trace as one input: a letter that chooses the options, and then each file after a
   line such as "=1.events.z", which has the end of its name.  */
#pragma once

#include <stddef.h>

/* Writes the files as those of the trace STEM.  */
void bundle_unpack(const char *stem, const char *text, size_t size);

/* The words of COMMAND and then of the chosen one of the COUNT OPTIONS; "a" is the first.  Free the
   result with g_strfreev.  */
char **bundle_command(const char *command, const char *const *options, size_t count,
                      const char *text, size_t size);

/* A small trace with threads, counters, messages, a collective and call sites in "ring.c".  */
extern const char bundle_sample[];
