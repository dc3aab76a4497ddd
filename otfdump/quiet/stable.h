/* What changes from run to run, beyond the fields and records that a format's table marks.  */
#pragma once

#include "otfdump/settings.h"

/* What the settings and the rules of -q make of an entity.  */
enum verdict {
    VERDICT_IGNORED = 1,
    VERDICT_KEPT = 2,   /* a counter that -q keeps */
    VERDICT_VARIES = 4, /* a key whose values change */
    VERDICT_POLLS = 8,  /* a function whose number of calls changes */
    VERDICT_STARTS_UP = 16,
    VERDICT_DOES_IO = 32,
};

/* By entity.  Free the result with g_free.  */
uint8_t *stable_verdicts(const struct settings *settings, const struct bead_trace *trace);

/* Matches what changes within names and texts, such as an address.  */
GRegex *stable_varying_text(void);

/* Takes what changes out of BEAD, which is of KIND.  Returns false if that is all of it.  */
bool stable_reduce(struct bead *bead, const struct bead_kind *kind, const uint8_t *verdicts,
                   bool in_start_up);

/* Takes what --ignore names out of BEAD.  Returns false if that is all of it.  */
bool stable_ignore(struct bead *bead, const struct bead_kind *kind, const uint8_t *verdicts);
