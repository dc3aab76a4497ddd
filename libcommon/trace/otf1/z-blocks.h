/* Where the blocks of a ".z" file begin and end.  The file has no index, so this inflates it.  */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All zero is the place before the first.  */
struct z_block {
    uint64_t offset, size;           /* in the file */
    uint64_t text_offset, text_size; /* of what it inflates to */
};

/* Moves BLOCK forward to the one of the file PATH that holds TEXT_OFFSET, or to the last.  */
void z_block_seek(struct z_block *block, const char *path, uint64_t text_offset);
