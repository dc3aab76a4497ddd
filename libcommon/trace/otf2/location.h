/* What a location's own definitions do to its events: they map ids and correct times, exactly as
   in libotf2.  Private to trace/.  */
#pragma once

#include <math.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "trace/otf2/record-table.h"

/* A dense table has a global id for each local one from 0.  A sparse one has pairs of both.  */
struct id_mapping {
    uint64_t count;
    uint64_t *ids;
    bool sparse;
};

/* The stretch between two clock offsets.  The first and the last reach on for ever.  */
struct clock_segment {
    uint64_t begin, end; /* as stored; the end is included */
    uint64_t offset;     /* at the begin; it wraps around */
    double slope;
};

/* All zero is a location without definitions.  */
struct otf2_location {
    struct id_mapping mappings[MAPPED_FAMILIES];
    struct clock_segment *segments; /* one for each offset, and the last is never used */
    size_t offset_count;
    bool incomplete; /* its file is damaged, or is missing though the tracer wrote one */
};

/* Takes in RECORD, if it is a mapping table or a clock offset.  Returns false if it contradicts an
   earlier one, which then holds.  */
bool otf2_location_add(struct otf2_location *location, const struct otf2_record *record);
/* Has OFFSET added to all times, in place of any offsets so far.  */
void otf2_location_shift(struct otf2_location *location, uint64_t offset);
void otf2_location_clear(struct otf2_location *location);

/* Whether the table for the ids of FAMILY may be among what is lost.  */
static inline bool otf2_id_is_lost(const struct otf2_location *location, enum family family)
{
    return location->incomplete && !location->mappings[family].count;
}

uint64_t otf2_map_sparse(const struct id_mapping *mapping, uint64_t id);

/* FAMILY is below MAPPED_FAMILIES.  */
static inline uint64_t otf2_map(const struct otf2_location *location, enum family family,
                                uint64_t id)
{
    const struct id_mapping *mapping = &location->mappings[family];
    if (mapping->sparse)
        return otf2_map_sparse(mapping, id);
    return id < mapping->count ? mapping->ids[id] : id;
}

/* The segment for the stored TIME, or NULL if times stay as they are, as with a lone offset.
 *SEGMENT is the index of the last result, at first 0: it never goes back.  */
static inline const struct clock_segment *otf2_find_segment(const struct otf2_location *location,
                                                            size_t *segment, uint64_t time)
{
    if (location->offset_count < 2)
        return NULL;
    while (time > location->segments[*segment].end)
        ++*segment;
    return &location->segments[*segment];
}

/* DISTANCE is from the segment's begin to TIME.  */
static inline uint64_t otf2_correct_at(const struct clock_segment *segment, uint64_t time,
                                       double distance)
{
#ifdef __x86_64__
    /* This is llrint, without the call.  */
    int64_t drift = _mm_cvtsd_si64(_mm_set_sd(segment->slope * distance));
#else
    int64_t drift = llrint(segment->slope * distance);
#endif
    return time + segment->offset + (uint64_t)drift;
}

static inline uint64_t otf2_correct_time(const struct clock_segment *segment, uint64_t time)
{
    if (!segment)
        return time;
    return otf2_correct_at(segment, time,
                           time >= segment->begin ? (double)(time - segment->begin)
                                                  : -(double)(segment->begin - time));
}

/* The same, but quicker, if TIME and the segment's begin are below 2^63.  */
static inline uint64_t otf2_correct_near(const struct clock_segment *segment, uint64_t time)
{
    return otf2_correct_at(segment, time, (double)(int64_t)(time - segment->begin));
}
