/* How the records of one trace are shown: everything that can be worked out before the first.  */
#pragma once

#include "otfdump/settings.h"
#include "otfdump/writer.h"

/* The fields of a kind that are shown.  */
struct outline {
    struct padded_text opening;
    bool is_bare_call; /* an enter or leave that shows only its function */
    unsigned count;
    struct shown_field {
        unsigned index;
        bool is_path; /* and is to be cut to its base name */
        struct padded_text label;
    } fields[RECORD_FIELDS];
};

struct style {
    const struct settings *settings;
    const struct record_trace *trace;
    const struct writer *writer;
    uint64_t origin; /* the time of the first event, if the settings need it */
    bool colour;
    bool detailed; /* every field that is not left out for changing, and the key-values */
    bool with_ids, with_offsets, with_keys, with_arrays, with_process;

    struct outline *outlines;  /* by kind */
    struct padded_text *names; /* by definition, quoted */
    struct padded_text *paths; /* by file, quoted */
    size_t process_width;      /* to which a process's name is padded */
    GPtrArray *text_masks;     /* GRegex, for each name and text */
};

struct style *style_new(const struct settings *settings, const struct record_trace *trace,
                        bool terminal);
void style_free(struct style *style);

/* Text from the trace, masked and quoted.  */
void style_put_text(struct buffer *out, const struct style *style, const char *text, size_t length,
                    bool is_path);
void style_put_time(struct buffer *out, const struct style *style, uint64_t time);

/* Applies --mask to the lines of text that OUT has from START on.  */
void style_mask_lines(struct buffer *out, const struct style *style, size_t start);

/* Appends two hexadecimal digits for each of the BYTES.  */
void style_put_bytes(struct buffer *out, const struct record_bytes *bytes);

/* Whether RECORD is in a binary file, and its stored form is wanted.  */
static inline bool style_shows_bytes(const struct style *style, const struct record *record)
{
    return record->bytes && style->settings->stored && style->trace->is_binary &&
           record->bytes->line_count;
}

/* Whether RECORD is in a compressed file, and its stored form is wanted.  */
static inline bool style_shows_stored(const struct style *style, const struct record *record)
{
    return record->bytes && style->settings->stored && record->bytes->block_size;
}
