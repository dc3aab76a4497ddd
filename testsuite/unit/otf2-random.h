/* Random OTF2 archives with every kind of record, and what libotf2 reads from them.  */
#pragma once

#include "trace/otf2/decoder.h"

enum {
    RANDOM_CHUNK_SIZE = 256 << 10,
    /* Most ids are below this.  Such regions and metrics are defined, and map to each other.  */
    COMMON_IDS = 12
};

/* Writes DIRECTORY/t.otf2 through libotf2.  Its one location, 0, has COUNT events.  SEED also
   chooses the mappings, and the number of clock offsets.  */
void random_archive_write(const char *directory, unsigned seed, unsigned count);

/* Rewrites the file PATH, which has CONTENT, in the other byte order.  */
void random_archive_swap(const char *path, enum otf2_content content);

/* Appends to NUMBERS, of uint64_t, the row, time, fields and attributes of RECORD.  */
void flatten_record(GArray *numbers, const struct otf2_record *record);

/* The events, or else the global definitions, of ANCHOR as libotf2 reads them, flattened.  */
GArray *oracle_read(const char *anchor, bool events);
