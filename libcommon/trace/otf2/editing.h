/* What writing markers and shrinking share: both derive new files from an archive.  */
#pragma once

#include "trace/otf2/library.h"

/* The archive NAME in DIRECTORY, open for writing, or NULL.  It has the chunk sizes of ORIGINAL, as
   files that are to be read together must.  */
OTF2_Archive *editing_create_archive(const char *directory, const char *name,
                                     const struct otf2_archive *original);

/* Passes the records of ARCHIVE's marker file, if it has one, to the callbacks.  Returns false if
   one interrupts, or if the file is damaged or has a record that libotf2 could not write again.  */
bool editing_read_markers(struct otf2_archive *archive, OTF2_MarkerReaderCallback_DefMarker on_type,
                          OTF2_MarkerReaderCallback_Marker on_marker, void *data);
