/* The part of one input's report that a view shows, as the settings narrow it.  */
#pragma once

#include "otfdisplay/views/listing.h"
#include "view/report.h"

/* What a view takes from a report.  */
struct topic {
    const char *key, *title; /* untranslated */
    const char *sections[3]; /* their keys, and then NULL */
    const char *option;      /* of otfprofile, which a saved profile needs for it; or NULL */
    bool needs_waits;        /* else it is recorded if its first section is there */
    const char *nothing;     /* untranslated: what it means that there is no section */
    bool follows_profile;    /* it can be worked out for a selection of processes */
    bool (*takes)(const struct section *section, const struct table *table); /* NULL: all */
};

/* Adds a section to INTO.  Unless TRANSLATED, it is in English.  */
struct section *excerpt_add(struct report *into, struct listing *listing,
                            const struct member *member, const struct topic *topic,
                            bool translated);

/* Whether sentences can be in the user's language: a saved profile has them only in English.  */
bool excerpt_can_translate(const struct session *session);

/* Says in SECTION why INPUT has no such results.  OPTION is the one that would save them.  */
void excerpt_note_unrecorded(struct section *section, const struct input *input,
                             const char *option);
