/* Writing records, which libotf2 encodes.  Private to trace/.  */
#pragma once

#include "trace/otf2/decoder.h"
#include "trace/otf2/library.h"

/* The archive NAME in DIRECTORY, open for writing, or NULL.  It has the chunk sizes of ORIGINAL, as
   files that are to be read together must.  */
OTF2_Archive *otf2_create_archive(const char *directory, const char *name,
                                  const struct otf2_anchor *original);

/* Both fail with OTF2_ERROR_INVALID_RECORD on a row that belongs elsewhere, or is unknown.  */
OTF2_ErrorCode otf2_write_definition(OTF2_GlobalDefWriter *writer,
                                     const struct otf2_record *record);
OTF2_ErrorCode otf2_write_marker(OTF2_MarkerWriter *writer, const struct otf2_record *record);
