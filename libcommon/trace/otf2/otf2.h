/* An OTF2 archive as a trace.  Each location is a stream with one process, whose native_id is the
   location's id.  Private to trace/.  */
#pragma once

#include "trace/format.h"
#include "trace/otf2/lookup.h"
#include "trace/otf2/properties.h"

struct otf2_trace {
    struct trace common;
    char *anchor, *version, *creator, *description;
    struct shrinking shrinking;
    struct catalog catalog;
    struct lookup lookup;
    OTF2_EvtReaderCallbacks *callbacks, *call_callbacks; /* the latter for reading->calls_only */
    GArray *sizes; /* of the event files, which only the first to open the trace asks for */
    struct idmap size_places; /* by location */
};

/* For the cursors of any trace.  Free the result with OTF2_EvtReaderCallbacks_Delete.  */
OTF2_EvtReaderCallbacks *otf2_cursor_callbacks(bool calls_only);

struct cursor *otf2_cursor_open(const struct trace *common, uint32_t stream,
                                struct reading *reading);
bool otf2_cursor_read(struct cursor *common, struct batch *batch, GError **error);
void otf2_cursor_close(struct cursor *common);
