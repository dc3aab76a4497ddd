/* Splits a file of an archive into its records, without looking inside them.  Private to trace/.

   A file is a row of chunks.  A chunk is a header, records and an end mark, and can be read by
   itself, so after damage reading goes on with the next.  Only a window of the file is in memory,
   whatever the size of its chunks.  */
#pragma once

#include "trace/otf2/numbers.h"
#include "util/diagnostics.h"

enum otf2_content {
    /* These have time stamps and attribute lists, and their chunks number the records.  */
    CONTENT_EVENTS,
    CONTENT_SNAPSHOTS,
    /* These have neither.  */
    CONTENT_DEFINITIONS,
    CONTENT_LOCAL_DEFINITIONS, /* this and the next need not exist */
    CONTENT_MARKERS,
    CONTENT_COUNT
};

/* Types that are no records.  */
enum {
    TYPE_END_OF_CHUNK = 0,
    TYPE_AFTER_END = 1,
    TYPE_END_OF_FILE = 2,
    TYPE_CHUNK_HEADER = 3,
    TYPE_TIME = 5,
    TYPE_ATTRIBUTES = 6
};

enum {
    OTF2_HEADER_SIZE =
        18, /* its type, the byte order, and the numbers of the first and last event */
    OTF2_TIME_SIZE = 9
};

/* The oldest events of one number have no length: enter, leave, four on requests and four of
   OpenMP.  The number's count of bytes serves as one.  */
extern const bool otf2_has_no_length[UINT8_MAX + 1];

/* With an offset, all that it takes to go on reading.  */
struct otf2_place {
    uint64_t number, time; /* of the last record, from 1; the time as it is stored */
    uint64_t chunk;        /* the offset of its header */
    uint64_t first, last;  /* the numbers in that; FIRST is 0 before the first chunk */
    bool big_endian, checked, ended;
};

struct otf2_file {
    const char *path; /* it must last while the file is open */
    enum otf2_content content;
    uint64_t chunk_size;             /* that the anchor gives, or 0; it is only checked */
    size_t buffer_size;              /* the most to read at once; 0 for a default */
    struct diagnostics *diagnostics; /* may be NULL */
};

struct otf2_chunks {
    /* The unread part of the window.  OTF2_PADDING zeros follow it.  */
    const uint8_t *next, *end;
    struct otf2_place at;

    struct otf2_file file;
    int descriptor, error; /* the latter is an errno */
    uint64_t size;
    uint8_t *window;
    uint64_t window_offset;
    size_t capacity;
    unsigned gaps;
    bool damaged;
};

/* A record with what precedes it.  The bytes last until the next one is asked for.  */
struct otf2_frame {
    const uint8_t *start;                       /* of its time stamp, attributes or type */
    const uint8_t *attributes, *attributes_end; /* the list's body; NULL without one */
    const uint8_t *record, *body, *end;         /* the first points to the type */
    uint64_t time;                              /* as it is stored */
};

/* A file that cannot be read has no records.  That is damage, unless errno_is_shortage.  */
void otf2_chunks_open(struct otf2_chunks *chunks, const struct otf2_file *file);
void otf2_chunks_close(struct otf2_chunks *chunks);

/* Finds the next record, or returns false at the end.  Reports any damage that it passes.  The
   record stays the next until one of the three functions below is called.  */
bool otf2_chunks_peek(struct otf2_chunks *chunks, struct otf2_frame *frame);

static inline void otf2_chunks_take(struct otf2_chunks *chunks, const struct otf2_frame *frame)
{
    chunks->next = frame->end;
    chunks->at.time = frame->time;
    chunks->at.number++;
}

/* The record is garbled, and the rest of its chunk is lost.  */
void otf2_chunks_reject(struct otf2_chunks *chunks);

/* The record is odd.  Rejects it unless the chunk has the promised number of records, and sets
   at.checked.  */
void otf2_chunks_check(struct otf2_chunks *chunks);

static inline uint64_t otf2_chunks_offset(const struct otf2_chunks *chunks, const uint8_t *byte)
{
    return chunks->window_offset + (uint64_t)(byte - chunks->window);
}

/* Goes to an OFFSET that chunks->next once had.  The caller restores chunks->at.  */
void otf2_chunks_seek(struct otf2_chunks *chunks, uint64_t offset);

/* Goes to the last chunk, if the anchor gives its size.  The rest of the file counts as a gap.  */
void otf2_chunks_skip_to_last(struct otf2_chunks *chunks);

/* Gives up the descriptor until it is needed again.  */
void otf2_chunks_rest(struct otf2_chunks *chunks);
