/* A page that cannot hold every call still holds those around each finding's worst moment.  */
#pragma once

#include "otfprofile/html/timeline/tile.h"

/* Reads about EDGES more edges into TILE, around the MOMENTS, an array of struct call.  Adds the
   struct tick_range of each to RANGES.  */
bool closeups_add(struct tile *tile, const struct timeline *timeline, const GArray *moments,
                  size_t edges, GArray *ranges, GError **error);
