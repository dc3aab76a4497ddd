/* The global definitions and the markers of a shrunk OTF2 archive.  */
#pragma once

#include "trace/otf2/writer.h"
#include "util/idmap.h"

struct transcript {
    const struct otf2_anchor *input;
    OTF2_Archive *output;
    struct idmap dropped;     /* locations */
    struct idmap kept_groups; /* location groups, to whether they keep a location */
};

/* Copies every definition under its id, so that ranks stay right, but declares no events for a
   dropped location.  Fills kept_groups.  Failed writes are left to otf2_library_take_error.  */
bool transcribe_definitions(struct transcript *transcript, GError **error);

/* Copies the markers, but for those of dropped locations and of their location groups.  */
bool transcribe_markers(struct transcript *transcript, GError **error);
