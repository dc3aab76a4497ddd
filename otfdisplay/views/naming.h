/* From functions to the names that the settings ask for, and from what was typed to functions.  */
#pragma once

#include "otfdisplay/session.h"

/* The result may live in STRINGS.  */
const char *naming_function(const struct session *session, uint32_t function,
                            GStringChunk *strings);
const char *naming_process(const struct session *session, uint32_t process);

/* NULL if it is not known.  */
const char *naming_mangled(const struct catalog *catalog, uint32_t function);

/* Whether PATTERN, or one of PATTERNS, matches a name of FUNCTION.  */
bool naming_fits(const struct catalog *catalog, const char *pattern, uint32_t function);
bool naming_matches(const struct catalog *catalog, const GPtrArray *patterns, uint32_t function);

/* Whether "focus" and "ignore" leave FUNCTION in.  */
bool naming_is_wanted(const struct session *session, uint32_t function);

/* The function that ARGUMENTS, a name and perhaps a number, choose; or NO_INDEX.  */
uint32_t naming_find(const struct catalog *catalog, char **arguments, GError **error);

/* Sets *ERROR to say that there is no function NAME, and which is nearest.  */
void naming_suggest(const struct catalog *catalog, const char *name, GError **error);
