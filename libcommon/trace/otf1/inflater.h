/* Raw deflate data to text, through ISA-L or zlib.  */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct span {
    uint8_t *at;
    uint32_t size;
};

enum inflate_status {
    INFLATE_MORE,
    INFLATE_FINISHED,
    INFLATE_CORRUPT
};

struct inflater;

struct inflater *inflater_new(void);
void inflater_free(struct inflater *inflater);

/* Prepares for data that refers to nothing before it.  */
void inflater_reset(struct inflater *inflater);

/* Advances IN and OUT until one is used up, or the data ends or is corrupt.  */
enum inflate_status inflater_run(struct inflater *inflater, struct span *in, struct span *out);

/* The bytes that it took from the input, but has not used.  */
unsigned inflater_unused(const struct inflater *inflater);

/* Right after a run: whether all its input has become output, and ended with a deflate block.  */
bool inflater_is_between_blocks(const struct inflater *inflater);
