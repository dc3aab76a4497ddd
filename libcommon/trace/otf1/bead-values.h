/* From the fields of a decoded line to typed values, which go into BLOCK.  */
#pragma once

#include "trace/otf1/bead-cursor.h"

/* The name with ID in FAMILY.  Warns, naming FIELD, if it is not defined.  */
struct datum otf1_name(struct otf1_bead_cursor *cursor, const char *field, uint32_t family,
                       uint64_t id);

struct datum *otf1_record_values(struct otf1_bead_cursor *cursor, struct bead_block *block,
                                 const struct line *line);

/* For a line of the master file, from START to its LF at END.  NULL if it lists no stream.  */
struct datum *otf1_stream_values(struct otf1_bead_cursor *cursor, struct bead_block *block,
                                 const char *start, const char *end);

/* Adds the key-value in LINE to those that wait for their record.  */
void otf1_add_key(struct otf1_bead_cursor *cursor, struct bead_block *block,
                  const struct line *line);

/* Takes all that wait, as pairs.  */
struct datum otf1_take_keys(struct otf1_bead_cursor *cursor, struct bead_block *block);
