/* OTF's records as they are stored: see trace/stored.h.  */
#pragma once

#include "trace/otf1/otf1.h"
#include "trace/stored.h"

/* For the events, snapshots or summaries of STREAM.  Snapshots are fitted to the windows of CUT. */
struct stored_reader *otf1_stored_open(const struct trace *trace, uint32_t stream,
                                       enum file_kind kind, const struct cut *cut,
                                       struct reading *reading);

/* What follows the stem in the name of that file, for g_free.  */
char *otf1_tail_of(const struct trace *trace, uint32_t stream, enum file_kind kind);

/* The file is compressed if the one that it replaces is.  */
struct stored_writer *otf1_writer_create(const struct trace *trace, uint32_t stream,
                                         enum file_kind kind, FILE *out);
void otf1_writer_write(struct stored_writer *common, const struct stored_record *record,
                       const uint8_t *bytes);
void otf1_writer_finish(struct stored_writer *common, uint64_t time);

/* Writes the SIZE bytes of TEXT to OUT as a whole ".z" file.  */
void otf1_write_compressed(const char *text, size_t size, FILE *out);
