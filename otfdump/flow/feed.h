/* The records of a trace, block by block, in the order of the dump.  */
#pragma once

#include "otfdump/flow/merge.h"
#include "otfdump/settings.h"

/* Sets of sections, with a bit for each.  */
enum {
    SECTIONS_ALL = (1 << SECTION_COUNT) - 1,
    SECTIONS_OF_STREAMS = 1 << SECTION_EVENTS | 1 << SECTION_SUMMARIES | 1 << SECTION_SNAPSHOTS,
};

struct feed {
    const struct settings *settings;
    const struct record_trace *trace;
    struct reading reading;
    GArray *files; /* uint32_t */
    size_t next;

    /* A part is one file, or several that are merged.  */
    struct record_cursor *cursor;
    struct merge *merge;
    const char *title; /* of the part that the last block is from, until someone takes it */
};

/* Those that the options do not omit.  */
unsigned feed_sections(const struct settings *settings);

void feed_init(struct feed *feed, const struct settings *settings, const struct record_trace *trace,
               unsigned sections, struct diagnostics *diagnostics);
void feed_clear(struct feed *feed);

static inline bool feed_has_more(const struct feed *feed)
{
    return feed->cursor || feed->merge || feed->next < feed->files->len;
}

/* Replaces the records of BLOCK with the next, which may be none.  */
bool feed_read(struct feed *feed, struct record_block *block, GError **error);

/* Skips the rest of the part that the last block is from.  */
void feed_end_part(struct feed *feed);
