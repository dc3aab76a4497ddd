/* From the fields of a decoded line to typed values, which go into BLOCK.  */
#pragma once

#include "trace/otf1/record-cursor.h"

/* The name with ID in FAMILY.  Warns, naming FIELD, if it is not defined.  */
struct value otf1_name(struct otf1_record_cursor *cursor, const char *field, uint32_t family,
                       uint64_t id);

struct value *otf1_record_values(struct otf1_record_cursor *cursor, struct record_block *block,
                                 const struct line *line);

/* For a line of the master file, from START to its LF at END.  NULL if it lists no stream.  */
struct value *otf1_stream_values(struct otf1_record_cursor *cursor, struct record_block *block,
                                 const char *start, const char *end);

/* Adds the key-value in LINE to those that wait for their record.  */
void otf1_add_key(struct otf1_record_cursor *cursor, struct record_block *block,
                  const struct line *line);

/* Takes all that wait, as pairs.  */
struct value otf1_take_keys(struct otf1_record_cursor *cursor, struct record_block *block);
