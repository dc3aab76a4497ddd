/* The bytes of an OTF file, plain or ".z", with everything readable salvaged.  */
#pragma once

#include "trace/otf1/inflater.h"
#include "trace/trace.h"

struct source {
    char *path;
    struct reading *reading;
    int descriptor; /* -1 while it is given up */
    uint64_t size, offset;
    bool ended;
    bool damaged; /* and reported */
    bool gap;     /* bytes were lost after those last returned; for the caller to clear */

    struct inflater *inflater; /* NULL for a plain file */
    uint8_t *input;
    size_t input_size;
    struct span unread;
};

/* A file that cannot be opened is reported as damage, and reads as empty.  */
void source_open(struct source *source, const char *path, struct reading *reading);
void source_close(struct source *source);

/* Closes the descriptor until the next read needs it.  */
void source_release_descriptor(struct source *source);

/* Reads up to SIZE bytes.  Returns 0 only if source->ended or source->gap.  */
size_t source_read(struct source *source, char *buffer, size_t size);
