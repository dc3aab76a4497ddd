/* A tile is what the page draws a window of the timeline from: a lane for each of some rows, and
   the links that touch them.  page/types.d.ts describes its JSON.  */
#pragma once

#include "otfprofile/html/timeline/timeline.h"

/* ALL_COUNTERS stands where a counter may be chosen; NO_INDEX is none.  */
#define ALL_COUNTERS (NO_INDEX - 1)

struct lane {
    uint32_t process;
    struct call_list calls; /* its own copy */
    struct bin_axis axis;
    const struct collection *source; /* of its bins and curves: the recording, or a finer one */
};

struct tile {
    struct tick_range range;
    GArray *lanes; /* struct lane */
    uint32_t counter;
    GArray *links[LINK_KINDS];        /* struct link */
    uint64_t link_counts[LINK_KINDS]; /* of those that belong in it, kept or not */
    struct collection detail;
};

/* A tile of ROWS from what the first scan kept.  Its bins are 2^SHIFT ticks wide where the
   recording has any so narrow, and then calls below SHORTEST ticks are left out.  */
struct tile *tile_new(const struct timeline *timeline, const GArray *rows, struct tick_range range,
                      unsigned shift, uint64_t shortest);
void tile_free(struct tile *tile);

/* Reads the trace again, to give the ROWS of TILE as many of their calls in RANGE as fit in EDGES.
   With a SHIFT other than NO_INDEX, RANGE is the tile's own, and bins and curves are replaced too.
 */
bool tile_refine(struct tile *tile, const struct timeline *timeline, const GArray *rows,
                 struct tick_range range, unsigned shift, size_t edges,
                 const struct scan_watch *watch, GError **error);

/* A tile in which every pixel of PIXELS across RANGE is known.  COUNTER may be NO_INDEX.  */
struct tile *tile_for_screen(const struct timeline *timeline, const GArray *rows,
                             struct tick_range range, unsigned pixels, uint32_t counter,
                             const struct scan_watch *watch, GError **error);

/* Adds up to LIMIT links of each kind that touch the tile's rows, and besides them up to
   NEAR_LIMIT that overlap any of the NEAR ranges.  */
void tile_add_links(struct tile *tile, const struct timeline *timeline, size_t limit,
                    const GArray *near, size_t near_limit);

void tile_write(struct json *json, const char *key, const struct timeline *timeline,
                const struct tile *tile);

/* The least shift that covers RANGE with about COUNT bins at most.  */
static inline unsigned shift_for(struct tick_range range, uint64_t count)
{
    uint64_t width = (range.to - range.from) / count;
    return width ? MIN(g_bit_storage(width), 63) : 0;
}
