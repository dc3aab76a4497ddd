/* The global definitions and the markers of a shrunk OTF2 archive.  */
#pragma once

#include "trace/otf2/writer.h"
#include "trace/shrinker.h"
#include "util/idmap.h"

struct transcript {
    const struct shrink_job *job;
    const struct otf2_anchor *input;
    OTF2_Archive *output;
    struct idmap processes;   /* by location */
    struct idmap kept_groups; /* location groups, to whether they keep a location */
};

/* Copies every definition under its id, so that ranks stay right, but declares only the events
   that a location still has.  Fills kept_groups.  Failed writes are left to
   otf2_library_take_error.  */
bool transcribe_definitions(struct transcript *transcript, GError **error);

/* Copies the markers, but for those of dropped locations, their groups, and dropped time.  */
bool transcribe_markers(struct transcript *transcript, GError **error);
