/* Markers: notes on moments of a trace, which viewers show.  They are the only part of a trace that
   is ever rewritten.  */
#pragma once

#include "trace/trace.h"
#include "util/outputs.h"

struct marker {
    uint64_t time, duration; /* not every format keeps the duration */
    uint32_t process;
    const char *text;
};

/* Hints that take the place of all earlier markers of their type.  */
struct marker_set {
    const char *type;
    const struct marker *markers;
    size_t count;
};

/* The file that markers go to, which need not exist.  Free the result with g_free.  */
char *markers_path(const struct trace *trace);

/* Adds the new marker file to OUTPUTS, unless there is nothing to add or remove.  Fails if the
   other markers cannot all be kept.  */
bool markers_replace(const struct trace *trace, const struct marker_set *set,
                     struct outputs *outputs, GError **error);

/* Private to trace/.  */
struct marker_format {
    char *(*path)(const struct trace *trace);
    bool (*replace)(const struct trace *trace, const struct marker_set *set,
                    struct outputs *outputs, GError **error);
};

extern const struct marker_format otf1_marker_format, otf2_marker_format;

/* Gives the file NEW the permissions of OLD, if that is a file of its own and not a link.  */
void markers_keep_mode(const char *old, const char *new);

/* Both fail: the file PATH cannot be read to its end, or what was written for it reads otherwise.
 */
bool markers_fail_damaged(GError **error, const char *path);
bool markers_fail_unwritten(GError **error, const char *path);
