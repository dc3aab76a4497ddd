/* An OTF file as blocks of whole lines.  */
#pragma once

#include "trace/otf1/source.h"

enum {
    TEXT_LONGEST_LINE = 64 << 20,
    /* Past a block comes part of a line, with no LF, then this many zeros: vectors may overshoot.
     */
    TEXT_PADDING = 64,
};

struct text {
    const char *next, *end; /* the block's unread lines; whoever reads them advances "next"... */
    uint64_t line;          /* ...and this, the number of lines read */
    uint64_t block_offset;  /* of the buffer's start, in the uncompressed text */
    bool after_gap;         /* lines were lost before this block; for the reader to clear */
    bool lenient;           /* a last line without LF is whole */

    struct source source;
    char *buffer;
    size_t capacity, filled;
    size_t step; /* of each read: what is saved of a damaged block may depend on it */
    bool in_lost_line;
    struct z_chunk chunk; /* one that starts before the block */
};

/* The start of a line, and the chunk from which to get there.  */
struct text_position {
    struct z_chunk chunk;
    uint64_t offset, line;
    bool after_gap, damaged;
};

enum text_status {
    TEXT_READY,
    TEXT_ENDED,
    TEXT_FAILED
};

void text_open(struct text *text, const char *path, struct reading *reading);
void text_close(struct text *text);

/* Where the next line starts; and the way there, for a text that has just been opened.  */
struct text_position text_tell(const struct text *text);
void text_seek(struct text *text, const struct text_position *position);

/* Replaces a block that has been read.  Fails on a line past the limit, and for a lack of memory or
 * descriptors.  */
enum text_status text_refill(struct text *text, GError **error);

static inline enum text_status text_fill(struct text *text, GError **error)
{
    return text->next < text->end ? TEXT_READY : text_refill(text, error);
}

/* Takes the next line of a block that is ready.  Sets *END to its LF.  */
static inline const char *text_take_line(struct text *text, const char **end)
{
    const char *line = text->next;
    *end = memchr(line, '\n', (size_t)(text->end - line));
    text->next = *end + 1;
    text->line++;
    return line;
}

/* The line last taken.  */
static inline struct place text_place(const struct text *text)
{
    return (struct place){text->source.path, text->line};
}

#define text_report(text, severity, ...)                                                           \
    diagnostics_add((text)->source.reading->diagnostics, severity, text_place(text), __VA_ARGS__)
