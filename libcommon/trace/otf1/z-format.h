/* A ".z" file is a zlib header, then blocks that each end with four known bytes.  As libotf writes
   them, the blocks stand alone.  */
#pragma once

#include <stdint.h>
#include <string.h>

static const uint8_t z_block_end[] = {0x00, 0x00, 0xff, 0xff};

enum {
    Z_HEADER_SIZE = 2,
    Z_CHECKSUM_SIZE = 4,
    Z_LEAST_CHUNK = 32 << 10, /* a chunk goes on to the first end of a block after so many bytes */
    Z_WINDOW = 32 << 10       /* how far back in the text deflate can refer */
};

/* The start of some blocks, from which the file can be inflated.  */
struct z_chunk {
    uint64_t offset, text_offset;
};

/* The place after the first end of a block in the SIZE bytes at AT, or NULL.  */
static inline const uint8_t *z_find_block_end(const uint8_t *at, size_t size)
{
    /* This is several times as fast as memmem.  */
    for (size_t i = sizeof z_block_end - 1; i < size; i++) {
        const uint8_t *last = memchr(at + i, z_block_end[sizeof z_block_end - 1], size - i);
        if (!last || memcmp(last + 1 - sizeof z_block_end, z_block_end, sizeof z_block_end) == 0)
            return last ? last + 1 : NULL;
        i = (size_t)(last - at);
    }
    return NULL;
}
