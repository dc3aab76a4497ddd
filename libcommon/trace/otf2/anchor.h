/* The anchor file of an archive, and the names of its other files.  Private to trace/.

   libotf2 exports its private names, such as otf2_archive_open, and a function of ours with the
   same name would replace its own.  */
#pragma once

#include <otf2/otf2.h>

#include "util/serializer.h"

struct otf2_anchor {
    char *path;
    GArray *bytes; /* of the file; the texts point into them */
    char version[sizeof "OTF2 255.255.255"];
    const char *machine, *creator, *description;
    GPtrArray *properties;                            /* a name, its value, the next name... */
    uint64_t event_chunk_size, definition_chunk_size; /* 0 if they are not known */
    uint64_t locations, definitions, id, snapshots;
    bool needs_local_definitions; /* not in the file: it follows from the tracer */
};

/* Clear ANCHOR after a failure too: it is then that of an archive of which nothing is known.  */
bool otf2_anchor_read(struct otf2_anchor *anchor, const char *path, GError **error);
void otf2_anchor_pack(struct serializer *serializer, struct otf2_anchor *anchor);
void otf2_anchor_clear(struct otf2_anchor *anchor);

/* NULL if there is no such property.  */
const char *otf2_anchor_property(const struct otf2_anchor *anchor, const char *name);

/* Whether the anchor file is absent or empty, as after a run that was killed.  */
static inline bool otf2_anchor_is_missing(const struct otf2_anchor *anchor)
{
    return !anchor->bytes->len;
}

/* libotf2 draws the id of a new archive at random, and has no call to set it.  Replaces it, in the
   file of ANCHOR, with one that follows from ORIGIN and the rest of that file.  Returns 0 or an
   errno.  */
int otf2_anchor_settle_id(struct otf2_anchor *anchor, uint64_t origin);

/* The paths of the files of the archive ANCHOR, for g_free.  SUFFIX is such as ".def" or ".evt". */
char *otf2_global_path(const char *anchor, const char *suffix);
char *otf2_location_path(const char *anchor, OTF2_LocationRef location, const char *suffix);
