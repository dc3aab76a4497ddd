#include "trace/otf1/z-blocks.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include "trace/otf1/inflater.h"

static const uint8_t block_end[] = {0x00, 0x00, 0xff, 0xff};
enum {
    HEADER_SIZE = 2,
    WINDOW = 16384,
    /* The end of a block occurs by chance once in 4 GiB; more often only in a crafted file.  */
    MOST_FALSE_ENDS = 8
};

/* The offset after the first end of a block from OFFSET on, or that of the end of the file.  */
static uint64_t find_end(int descriptor, uint64_t offset)
{
    uint8_t window[WINDOW];
    for (;;) {
        ssize_t count = pread(descriptor, window, sizeof window, (off_t)offset);
        if (count < (ssize_t)sizeof block_end)
            return offset + (uint64_t)MAX(count, 0);
        const uint8_t *found = memmem(window, (size_t)count, block_end, sizeof block_end);
        if (found)
            return offset + (size_t)(found - window) + sizeof block_end;
        offset += (size_t)count - (sizeof block_end - 1);
    }
}

/* Inflates all of IN, and adds the size of its text to *TOTAL.  */
static enum inflate_status count_text(struct inflater *inflater, struct span in, uint64_t *total)
{
    uint8_t text[WINDOW];
    for (;;) {
        struct span out = {text, sizeof text};
        enum inflate_status status = inflater_run(inflater, &in, &out);
        *total += sizeof text - out.size;
        if (status != INFLATE_MORE || (!in.size && out.size))
            return status;
    }
}

/* Sets the size of BLOCK's text.  Returns false if its data goes on past its size.  */
static bool measure(struct z_block *block, int descriptor, struct inflater *inflater)
{
    uint8_t window[WINDOW];
    inflater_reset(inflater);
    block->text_size = 0;
    for (uint64_t done = 0; done < block->size;) {
        ssize_t count = pread(descriptor, window, MIN(sizeof window, block->size - done),
                              (off_t)(block->offset + done));
        if (count <= 0 || count_text(inflater, (struct span){window, (uint32_t)count},
                                     &block->text_size) != INFLATE_MORE)
            return true;
        done += (uint64_t)count;
    }
    /* An empty last block finishes the stream only at a true end.  */
    uint8_t last_block[] = {0x01, 0x00, 0x00, 0xff, 0xff};
    uint64_t extra = 0;
    return count_text(inflater, (struct span){last_block, sizeof last_block}, &extra) ==
               INFLATE_FINISHED &&
           !extra;
}

static bool advance(struct z_block *block, int descriptor, struct inflater *inflater)
{
    struct z_block next = {.offset = MAX(block->offset + block->size, HEADER_SIZE),
                           .text_offset = block->text_offset + block->text_size};
    for (unsigned tries = 0; tries < MOST_FALSE_ENDS; tries++) {
        uint64_t size = find_end(descriptor, next.offset + next.size) - next.offset;
        if (size == next.size)
            break;
        next.size = size;
        if (measure(&next, descriptor, inflater))
            break;
    }
    if (next.size)
        *block = next;
    return next.size;
}

void z_block_seek(struct z_block *block, const char *path, uint64_t text_offset)
{
    if (text_offset < block->text_offset + block->text_size)
        return;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return;
    struct inflater *inflater = inflater_new();
    while (advance(block, descriptor, inflater) &&
           text_offset >= block->text_offset + block->text_size)
        continue;
    inflater_free(inflater);
    close(descriptor);
}
