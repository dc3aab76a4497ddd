/* The records of one file of an archive, decoded by the record table.  Private to trace/.  */
#pragma once

#include "trace/otf2/anchor.h"
#include "trace/otf2/location.h"

/* Larger steps of the stored time, and any backwards, may be garbage.  */
#define OTF2_USUAL_STEP (UINT64_C(1) << 36)

/* The events that fast paths know by their type.  */
enum {
    TYPE_MEASUREMENT_ON_OFF = 11,
    TYPE_ENTER = 12,
    TYPE_LEAVE = 13,
    TYPE_SEND = 14,
    TYPE_ISEND = 15,
    TYPE_ISEND_COMPLETE = 16,
    TYPE_IRECEIVE_REQUEST = 17,
    TYPE_RECEIVE = 18,
    TYPE_IRECEIVE = 19,
    TYPE_COLLECTIVE_BEGIN = 22,
    TYPE_COLLECTIVE_END = 23,
    TYPE_METRIC = 31
};

struct otf2_decoder {
    struct otf2_chunks chunks;
    struct otf2_location location; /* empty but for events */
    size_t segment;                /* of its clock */
    bool wants_attributes;         /* set this after opening; else records have none */
    char *path;
    char *failed_path;          /* of a shortage in a decoder that worked for this one, or NULL */
    GArray *array, *attributes; /* hold those of the last record */
};

/* Opens FILE of the archive ANCHOR, which gives the chunk size.  For events it first reads the
   location's definitions, which have the same name with the suffix ".def".  */
void otf2_decoder_open(struct otf2_decoder *decoder, const struct otf2_anchor *anchor,
                       struct otf2_file file);

/* The same for the global definitions or the markers.  DIAGNOSTICS may be NULL.  */
void otf2_decoder_open_global(struct otf2_decoder *decoder, const struct otf2_anchor *anchor,
                              enum otf2_content content, struct diagnostics *diagnostics);

/* Returns false at the end.  What RECORD points to lasts until the next call.  A record of an
   unknown type has the row ROW_Unknown.  */
bool otf2_decoder_next(struct otf2_decoder *decoder, struct otf2_record *record);

/* Sets the row and arguments of RECORD from its frame's record, body and end.  Returns false, and
   leaves it to otf2_decoder_next, unless it is a known little-endian event of just that length.  */
bool otf2_decode_event(struct otf2_decoder *decoder, struct otf2_record *record);

/* Fails if the records ended for a lack of memory or descriptors.  */
bool otf2_decoder_check(const struct otf2_decoder *decoder, GError **error);

/* How many records the global file of CONTENT has; -1 if it is damaged.  */
int64_t otf2_count_records(const struct otf2_anchor *anchor, enum otf2_content content);

/* Returns whether all that was read was sound.  */
bool otf2_decoder_close(struct otf2_decoder *decoder);

/* The same for a HELPER that read for DECODER, whose records end if the helper's did for a
 * shortage.  */
bool otf2_decoder_close_helper(struct otf2_decoder *decoder, struct otf2_decoder *helper);
