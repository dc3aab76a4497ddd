/* An OTF2 archive as a trace.  Each location is a stream with one process, whose native_id is the
   location's id.  Private to trace/.  */
#pragma once

#include "trace/format.h"
#include "trace/otf2/lookup.h"
#include "trace/otf2/properties.h"

struct otf2_cursor;
typedef void lowering_function(struct otf2_cursor *cursor, const struct otf2_record *record);

struct otf2_trace {
    struct trace common;
    struct otf2_anchor anchor;
    struct shrinking shrinking;
    struct catalog catalog;
    struct lookup lookup;
    lowering_function *lowerings[2][ROW_COUNT]; /* by reading->calls_only; NULL: it is skipped */
    GArray *sizes; /* of the event files, which only the first to open the trace asks for */
    struct idmap size_places; /* by location */
};

void otf2_list_lowerings(lowering_function **table, bool calls_only);

struct cursor *otf2_cursor_open(const struct trace *common, uint32_t stream,
                                struct reading *reading);
bool otf2_cursor_read(struct cursor *common, struct batch *batch, GError **error);
void otf2_cursor_tell(struct cursor *common, struct cursor_position *position,
                      struct serializer *state);
void otf2_cursor_seek(struct cursor *common, const struct cursor_position *position,
                      struct serializer *state);
uint64_t otf2_cursor_pending_since(const struct cursor *common);
void otf2_cursor_close(struct cursor *common);
