/* The output formats.  A writer keeps no state, so that threads can share it.  */
#pragma once

#include "otfdump/writers/buffer.h"
#include "trace/record.h"

struct style;

struct writer {
    const char *name;
    /* Any bytes, as a string of the format.  */
    void (*quote)(struct buffer *out, const char *text, size_t length);
    /* What comes before the values of a kind, and before that of its field.  */
    void (*kind)(struct buffer *out, const struct style *style, const struct record_kind *kind);
    void (*field)(struct buffer *out, const struct style *style, const struct record_kind *kind,
                  unsigned field);
    /* These write whole lines.  The first may be NULL.  */
    void (*heading)(struct buffer *out, const struct style *style, const char *title);
    /* It sets ENDS to the length that OUT has after each of the COUNT RECORDS.  */
    void (*records)(struct buffer *out, const struct style *style, const struct record *records,
                    size_t count, size_t *ends);
};

extern const struct writer text_writer, jsonl_writer;

/* The first is the default.  They end with NULL.  */
extern const struct writer *const writers[];
