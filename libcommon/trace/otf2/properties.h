/* What otfshrink has to say of an archive, as properties in its anchor file.  */
#pragma once

#include "trace/otf2/anchor.h"
#include "util/diagnostics.h"
#include "util/idlist.h"
#include "util/serializer.h"

#define PROPERTY_PREFIX "OTFUTILS::"
/* How many ranks the run had.  */
#define PROPERTY_SHRUNK_FROM PROPERTY_PREFIX "SHRUNK_FROM"
/* Lists of process ids between semicolons, each with its representative first: "1 2 3;4 5".  */
#define PROPERTY_CLUSTERS PROPERTY_PREFIX "CLUSTERS"
/* The ids of the processes whose events are gone: "2-3,5".  */
#define PROPERTY_DROPPED PROPERTY_PREFIX "DROPPED"
/* The size of the files in the archive's directory that are not links.  */
#define PROPERTY_STREAM_BYTES PROPERTY_PREFIX "STREAM_BYTES"

/* An anchor file has room for 256 KiB.  A list that is too long for it is in a file in the
   archive's directory, and the property is "@" and that file's name.  */
enum {
    PROPERTY_LONGEST = 96 << 10,
    PROPERTY_ROOM = 255 << 10,
};

struct shrinking {
    uint32_t ranks; /* 0 if the archive was not shrunk */
    struct idlist *dropped;
    struct idmap representatives; /* from id to id */
    char *cut;                    /* the note; NULL or empty if there is none */
};

void shrinking_read(struct shrinking *shrinking, const struct otf2_anchor *anchor,
                    struct diagnostics *diagnostics);
void shrinking_pack(struct serializer *serializer, struct shrinking *shrinking);
void shrinking_clear(struct shrinking *shrinking);
