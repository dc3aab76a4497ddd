/* File formats.  A run is written one whole process after another, in order of id.  */
#pragma once

#include "model.h"

#include <glib.h>

struct writer {
    const char *name;
    /* Returns the state that the other functions take.  The run ends at END_TIME.  */
    void *(*open)(const struct settings *settings, const struct definitions *definitions,
                  uint64_t end_time);
    void (*begin_process)(void *state, uint32_t process, uint64_t time);
    void (*write)(void *state, uint64_t time, const struct event *event);
    void (*end_process)(void *state, uint64_t time);
    /* Frees STATE, and reports any failure since it was opened.  */
    bool (*close)(void *state, GError **error);
};

extern const struct writer writer_otf, writer_otf2;

/* NULL if there is none of that name.  */
const struct writer *writer_find(const char *name);
