/* libotf2, made safe: it prints nothing, never reads past the end of a cut file, and what goes
   wrong becomes a diagnostic that names the file.  Private to trace/.

   An archive belongs to one thread.  Opening one is cheap, and it remembers something of every
   location that it has read, so open one for each location.

   libotf2 exports its private names, such as otf2_archive_open, and a function of ours with the
   same name would replace its own.  */
#pragma once

#include <otf2/otf2.h>

#include "trace/otf2/extent.h"
#include "util/diagnostics.h"

/* Call this before any direct use of libotf2; otf2_open_archive does.  It silences the library, and
   forgets this thread's earlier errors.  */
void otf2_library_prepare(void);

/* The first error that libotf2 has met in this thread since it was last prepared or asked, or
   OTF2_SUCCESS.  Ask after writing: not every failure is returned.  */
OTF2_ErrorCode otf2_library_take_error(void);

/* The cause behind CODE, to end a message with.  */
const char *otf2_library_describe(OTF2_ErrorCode code);

/* The paths of an archive's files, for g_free.  SUFFIX is such as ".def" or ".evt".  */
char *otf2_global_path(const char *anchor, const char *suffix);
char *otf2_location_path(const char *anchor, OTF2_LocationRef location, const char *suffix);

struct otf2_archive {
    OTF2_Reader *reader;
    char *anchor;
    uint64_t event_chunk_size, definition_chunk_size;
};

/* Closing is harmless after a failure to open, and on an archive that is all zero.  */
bool otf2_open_archive(struct otf2_archive *archive, const char *anchor, GError **error);
void otf2_close_archive(struct otf2_archive *archive);

/* Both pass every readable definition to CALLBACKS, and return false after reporting damage, but
   not if a callback interrupts.  Read a location's definitions before its events: they hold its id
   mappings and clock offsets, which libotf2 then applies.  For that, CALLBACKS may be NULL.  A
   location need not have a file of definitions.  */
bool otf2_read_global_definitions(struct otf2_archive *archive,
                                  const OTF2_GlobalDefReaderCallbacks *callbacks, void *data,
                                  struct diagnostics *diagnostics);
bool otf2_read_local_definitions(struct otf2_archive *archive, OTF2_LocationRef location,
                                 const OTF2_DefReaderCallbacks *callbacks, void *data,
                                 struct diagnostics *diagnostics);

/* The events of one location.  */
struct otf2_events {
    struct otf2_archive *archive;
    OTF2_EvtReader *reader; /* NULL if there is nothing to read */
    struct diagnostics *diagnostics;
    char *path;
    struct extent extent;
    uint64_t position; /* how many have been read */
    bool ended;
};

/* A file that cannot be read is damage, and has no events.  */
void otf2_events_open(struct otf2_events *events, struct otf2_archive *archive,
                      OTF2_LocationRef location, const OTF2_EvtReaderCallbacks *callbacks,
                      void *data, struct diagnostics *diagnostics);

/* Passes up to COUNT events to the callbacks, fewer if one of them interrupts.  Returns false once
   there are no more, which may be in the call that passes the last, and has then reported any
   damage.  */
bool otf2_events_read(struct otf2_events *events, uint64_t count);

/* Before its archive is closed.  */
void otf2_events_close(struct otf2_events *events);
