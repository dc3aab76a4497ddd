/* Lines of -q on their way out, each with its process.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct owner {
    uint32_t id;         /* 0 for lines of no process */
    uint32_t definition; /* or NO_INDEX */
};

/* Takes whole lines.  */
typedef void lines_function(void *data, struct owner owner, const char *text, size_t length);

/* For a GTree whose keys are ids.  */
static inline int owner_compare_ids(const void *a, const void *b, void *unused)
{
    (void)unused;
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) -
           (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}
