/* Measures each process between the cuts of an outline.  Private to phases/.

   The cuts divide time into segments, so that cut N ends segment N.  The segments before, between
   and after the loops are the parts with even numbers, and the loops those with odd ones.  */
#pragma once

#include "phases/outline.h"
#include "phases/phases.h"

struct phase_search {
    GArray *step; /* NULL unless it was named */
    struct outline_loop *loops;
    struct outline_cut *cuts;
    uint32_t loop_count, cut_count;
    bool has_teams; /* so further threads are taken to be idle outside calls */
    uint64_t bins_begin, bin_ticks;
    enum phases_scope scope;
    uint32_t process_id;
    /* Only on the root, and with PHASES_CLIPPED.  */
    const struct phases *whole;
    struct tick_range range;
    struct loop_source *sources; /* by loop */
};

static inline uint32_t search_part_count(const struct phase_search *search)
{
    return 2 * search->loop_count + 1;
}

static inline bool activity_is_useful(enum activity activity)
{
    return activity == ACTIVITY_WORK || activity == ACTIVITY_DEVICE;
}

/* One for each segment.  */
struct segment_row {
    uint64_t useful;
    /* In an iteration: the work that takes most above its usual time, and by how many ticks.  */
    uint32_t function;
    float excess;
};

/* The exclusive time of a call path in one part.  */
struct part_row {
    uint32_t function; /* NO_INDEX: outside any call */
    uint32_t part : 24;
    uint32_t activity : 8;
    uint64_t ticks;
};

struct bins_row {
    uint64_t ticks[PHASE_TIME_BINS][ACTIVITIES];
};

/* One for each loop: the work that changes most steadily from its first iteration to its last.  */
struct trend_row {
    uint32_t function;
    float ticks;
};

enum measure_table {
    MEASURE_SEGMENTS,
    MEASURE_PARTS,
    MEASURE_BINS,
    MEASURE_TRENDS,
    MEASURE_CUTS, /* uint64_t: a rank's own time for each cut; none if it has no landmark */
};

/* Its settings are a struct phase_search.  */
extern const struct collector measure_collector;
