/* The bytes of an OTF file, plain or ".z", with everything readable salvaged.  */
#pragma once

#include "trace/otf1/prefetch.h"
#include "trace/otf1/z-format.h"
#include "trace/trace.h"

/* Data is decoded fastest while it is still in the CPU's own cache.  */
enum {
    SOURCE_CACHED_BYTES = 128 << 10
};

struct source {
    char *path;
    struct reading *reading;
    int descriptor; /* -1 while it is given up */
    uint64_t size, offset;
    uint64_t text_offset; /* of the next byte to be returned */
    bool ended;
    int shortage; /* the errno, if it ended for a lack of memory or descriptors */
    bool damaged; /* and reported */
    bool gap;     /* bytes were lost after those last returned; for the caller to clear */

    struct inflater *inflater; /* NULL for a plain file */
    uint8_t *input;
    size_t input_size;
    struct span unread, ahead; /* what the inflater may take, up to "offset"; and what follows */
    bool at_block_end;         /* "unread" ends as a block does, perhaps by chance */
    size_t least_chunk;        /* in bytes; with 0, each block is a chunk */
    struct z_chunk chunk;      /* the latest; no read returns bytes of two */

    bool may_prefetch;
    struct prefetch *prefetch;       /* NULL until a chunk starts */
    struct z_chunk prefetched_chunk; /* the latest that came from there; else zeros */
    struct span prefetched;          /* the unread part of its text */
};

/* A file that cannot be opened is reported as damage, and reads as empty.  */
void source_open(struct source *source, const char *path, struct reading *reading);
void source_close(struct source *source);

/* How much to read from the file at once.  */
size_t source_read_size(const struct source *source);

/* Lets another thread share the inflating.  Returns false if there is none to do.  */
bool source_use_thread(struct source *source);

/* Closes the descriptor until the next read needs it.  Not after source_use_thread.  */
void source_release_descriptor(struct source *source);

/* Reads up to SIZE bytes.  Returns 0 only if source->ended or source->gap.  */
size_t source_read(struct source *source, char *buffer, size_t size);

/* Moves a source that has just been opened to CHUNK.  In a plain file, any byte starts one.  */
void source_seek(struct source *source, struct z_chunk chunk);

/* Reads on to the end of the chunk that holds TEXT_OFFSET, or of the last.  If that is not the one
   where the last call left it, sets *START to its start.  */
void source_pass_chunk(struct source *source, uint64_t text_offset, struct z_chunk *start);
