/* The output formats.  A writer keeps no state, so that threads can share it.  */
#pragma once

#include "otfdump/buffer.h"
#include "trace/bead.h"

struct style;

struct writer {
    const char *name;
    /* Any bytes, as a string of the format.  */
    void (*quote)(struct buffer *out, const char *text, size_t length);
    /* What comes before the values of a kind, and before that of its field.  */
    void (*kind)(struct buffer *out, const struct style *style, const struct bead_kind *kind);
    void (*field)(struct buffer *out, const struct style *style, const struct bead_kind *kind,
                  unsigned field);
    /* These write whole lines.  The first may be NULL.  */
    void (*heading)(struct buffer *out, const struct style *style, const char *title);
    void (*bead)(struct buffer *out, const struct style *style, const struct bead *bead);
};

extern const struct writer text_writer, jsonl_writer;

/* The first is the default.  They end with NULL.  */
extern const struct writer *const writers[];
