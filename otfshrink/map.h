/* Maps: lists of ids, each a cluster of processes whose first stands for the others.  */
#pragma once

#include "util/idlist.h"

struct cluster {
    char *origin; /* where it was written, for messages: "FILE:LINE" or "-m" */
    struct idlist *members;
};

/* An empty map: an array that owns its struct cluster pointers.  */
GPtrArray *map_new(void);

/* Adds the list TEXT, unless it is empty.  An error does not name ORIGIN.  */
bool map_add(GPtrArray *map, const char *origin, const char *text, GError **error);

/* Adds a cluster for each line of the SIZE bytes at TEXT, which are from the file NAME.  A comment
   runs from "#" to the end of its line.  */
bool map_parse(GPtrArray *map, const char *name, const char *text, size_t size, GError **error);

bool map_read(GPtrArray *map, const char *path, GError **error);

/* The id that was written first.  */
uint32_t cluster_representative(const struct cluster *cluster);
