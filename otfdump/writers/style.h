/* How the records of one trace are shown: everything that can be worked out before the first.  */
#pragma once

#include "otfdump/settings.h"
#include "otfdump/writers/buffer.h"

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
    GStringChunk *texts;       /* holds the padded ones */
};

/* An output format.  It keeps no state, so that threads can share it.  */
struct writer {
    char pair_mark; /* between a name and its value */
    /* Any bytes, as a string of the format.  */
    void (*quote)(struct buffer *out, const char *text, size_t length);
    /* What comes before the values of a kind, and before that of its field.  */
    void (*kind)(struct buffer *out, const struct style *style, const struct record_kind *kind);
    void (*field)(struct buffer *out, const struct style *style, const struct record_kind *kind,
                  unsigned field);
    /* A value of a type that style_put_value does not know.  */
    void (*value)(struct buffer *out, const struct style *style, const struct value *value);
    /* These write whole lines.  The first may be NULL.  */
    void (*heading)(struct buffer *out, const struct style *style, const char *title);
    /* It sets ENDS to the length that OUT has after each of the COUNT RECORDS.  */
    void (*records)(struct buffer *out, const struct style *style, const struct record *records,
                    size_t count, size_t *ends);
};

extern const struct writer text_writer, jsonl_writer;

struct style *style_new(const struct settings *settings, const struct record_trace *trace,
                        bool terminal);
void style_free(struct style *style);

void style_put_value(struct buffer *out, const struct style *style, const struct value *value,
                     bool is_path);
void style_put_time(struct buffer *out, const struct style *style, uint64_t time);

/* For lines of text that are not records: the name of DEFINITION, or else its ID in angle brackets.
 */
void text_put_name(struct buffer *out, const struct style *style, uint32_t definition, uint64_t id);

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
