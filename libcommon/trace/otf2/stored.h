/* OTF2's records as they are stored: see trace/stored.h.  They keep their location's ids and byte
   order, but have corrected times.  */
#pragma once

#include "trace/otf2/decoder.h"
#include "trace/otf2/otf2.h"
#include "trace/stored.h"

/* The types of the records that are made up.  */
enum {
    STORED_TYPE_MEASUREMENT = 11,
    STORED_TYPE_ENTER = 12,
    STORED_TYPE_LEAVE = 13
};

/* The "index" of a message, request or collective of ROW.  */
uint32_t otf2_digest_event(enum otf2_row row, const union argument *arguments);

/* Both write at AT, and return the end.  */
uint8_t *otf2_put_fixed(uint8_t *at, uint64_t number, unsigned size, bool big_endian);
uint8_t *otf2_put_compressed(uint8_t *at, uint32_t number, bool big_endian);

struct stored_writer *otf2_writer_new(const struct otf2_anchor *anchor, bool big_endian, FILE *out);
struct stored_writer *otf2_writer_create(const struct trace *trace, uint32_t stream, FILE *out);
void otf2_writer_write(struct stored_writer *common, const struct stored_record *record,
                       const uint8_t *bytes);
void otf2_writer_finish(struct stored_writer *common, uint64_t time);

/* The local definitions of the file PATH for such events: all but the clock's offsets.  */
GBytes *otf2_write_local_definitions(const struct otf2_anchor *anchor, const char *path);
