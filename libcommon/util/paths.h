/* Paths and symbolic links.  Free all results with g_free.  */
#pragma once

#include <stdbool.h>

#include "util/i18n.h"

/* Whether both exist and lead to the same file.  */
bool path_same_file(const char *a, const char *b);

/* PATH, absolute and with no link in its directory; its last part need not exist, and stays as it
   is.  On failure, NULL with errno set.  */
char *path_resolve_directory(const char *path);

/* What a link at LINK must say to lead to TARGET.  Both are as the function above gives them.  */
char *path_relative(const char *link, const char *target);

/* The path that the link LINK leads to in one step, or NULL if it is no link.  */
char *path_follow_link(const char *link);

/* If the error NUMBER in opening PATH means that it is a dangling link: its target.  Else NULL.  */
char *path_dangling_target(const char *path, int number);

/* The format for that target, in a message that starts with PATH.  */
#define PATH_DANGLES                                                                               \
    _("is a link to %s, which is missing; a shrunk trace needs its original, unless it was made "  \
      "with --copy")

/* Whether the errno NUMBER tells of a lack of memory or descriptors, and not of the file.  */
bool errno_is_shortage(int number);
