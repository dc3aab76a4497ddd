/* What changes from run to run, beyond the fields and records that a format's table marks.
   Users keep baselines of -q, so no rule may change once it is released.  */
#pragma once

#include "otfdump/settings.h"

/* What the settings and the rules of -q make of a definition.  */
enum verdict {
    VERDICT_IGNORED = 1,
    VERDICT_KEPT = 2,   /* a counter that -q keeps */
    VERDICT_VARIES = 4, /* a key whose values change */
    VERDICT_POLLS = 8,  /* with --unordered, a function whose number of calls changes */
    VERDICT_STARTS_UP = 16,
    VERDICT_DOES_IO = 32,
    VERDICT_ALLOCATES = 64, /* a function whose result is an address */
    VERDICT_RESULT = 128,   /* a key that holds a function's result */
};

/* Whether NAME, which is raw bytes, matches one of the PATTERNS.  */
bool stable_is_named(const GPtrArray *patterns, const char *name);

/* Whether PATTERN, of --ignore or with IS_COUNTER of --keep-counter, matches anything that TRACE
 * defines.  */
bool stable_matches_any(const struct record_trace *trace, char *pattern, bool is_counter);

/* By definition.  Free the result with g_free.  */
uint8_t *stable_verdicts(const struct settings *settings, const struct record_trace *trace);

/* Matches what changes within names and texts, such as an address.  */
GRegex *stable_varying_text(void);

/* Takes what changes out of RECORD, which is of TRACE.  AROUND has the verdicts on the calls that
   it begins, ends or is in.  Returns false if that is all of it.  */
bool stable_reduce(struct record *record, const struct record_trace *trace, const uint8_t *verdicts,
                   unsigned around);

/* Takes what --ignore names out of RECORD.  Returns false if that is all of it.  */
bool stable_ignore(struct record *record, const struct record_kind *kind, const uint8_t *verdicts);
