/* The fast path: enters, leaves and metric records, which are nearly all of a large trace.  It
   gives the same events as the decoder and the lowerings would.  */

#include "trace/otf2/cursor.h"

enum {
    TYPE_ENTER = 12,
    TYPE_LEAVE = 13,
    TYPE_METRIC = 31
};

G_STATIC_ASSERT(EVENT_LEAVE - EVENT_ENTER == TYPE_LEAVE - TYPE_ENTER);

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* NO_INDEX if the region is not defined.  */
ALWAYS_INLINE uint32_t function_of(struct otf2_cursor *cursor, uint32_t id)
{
    struct cached_region *cached = &cursor->regions[id % CACHED_REGIONS];
    if (G_UNLIKELY(cached->inverted_id != ~id)) {
        uint32_t region = (uint32_t)otf2_map(&cursor->decoder.location, OF_REGION, id);
        *cached =
            (struct cached_region){~id, idmap_get(&cursor->lookup->function_of_region, region)};
    }
    return cached->function;
}

/* Adds the samples in the body INPUT as copies of MODEL, from EVENT on.  Returns the new end of the
   events, or NULL if the values need converting, or do not fit.  */
ALWAYS_INLINE struct event *add_samples(struct otf2_cursor *cursor, struct otf2_input input,
                                        struct event model, struct event *event)
{
    struct batch *batch = cursor->batch;
    uint64_t id = otf2_take_compressed(&input, sizeof(uint32_t));
    uint32_t count = *input.next++;
    if (G_UNLIKELY(id != cursor->metric_id || !cursor->metric.count)) {
        cursor->metric_id = id;
        cursor->metric = lookup_metric(
            cursor->lookup, (uint32_t)otf2_map(&cursor->decoder.location, OF_METRIC, id));
    }
    if (!count || count != cursor->metric.count || count > batch->events + BATCH_EVENTS - event)
        return NULL;
    const struct metric_slot *slots = cursor->metric.slots;
    model.ref = batch->sample_count;
    for (uint32_t i = 0; i < count; i++) {
        if (input.next >= input.end || *input.next++ != slots[i].verbatim_type)
            return NULL;
        batch->samples[model.ref] =
            (struct sample){slots[i].counter, {otf2_take_compressed(&input, sizeof(uint64_t))}};
        *event++ = model;
        model.ref++;
    }
    if (input.garbled || input.next != input.end)
        return NULL;
    batch->sample_count = model.ref;
    return event;
}

/* SEGMENT is NULL if times are not corrected.  The zeros after the window make it safe to look at
   a record before its end is known.  */
ALWAYS_INLINE void run(struct otf2_cursor *cursor, bool big_endian,
                       const struct clock_segment *segment)
{
    struct otf2_chunks *chunks = &cursor->decoder.chunks;
    struct batch *batch = cursor->batch;
    struct event *event = batch->events + batch->event_count;
    const uint8_t *next = chunks->next, *end = chunks->end;
    const uint64_t fast_until = cursor->state.fast_until;
    uint64_t stored = chunks->at.time, time = cursor->at.time;
    uint64_t line = cursor->at.line - batch->first_line;
    while (event < batch->events + BATCH_EVENTS) {
        const uint8_t *record = next;
        uint64_t new_stored = stored, new_time = time;
        if (G_LIKELY(*record == TYPE_TIME)) {
            new_stored = otf2_load(record + 1, sizeof new_stored, big_endian);
            new_time = otf2_correct_time(segment, new_stored);
            record += OTF2_TIME_SIZE;
            if (G_UNLIKELY(new_stored - stored >= OTF2_USUAL_STEP || new_time >= fast_until ||
                           (segment && (new_time < time || new_stored > segment->end))))
                break;
        }
        unsigned type = record[0], size = record[1];
        const uint8_t *body = record + 2;
        if (G_UNLIKELY(body + size > end))
            break;
        if (G_LIKELY(type - TYPE_ENTER <= TYPE_LEAVE - TYPE_ENTER && size <= sizeof(uint32_t))) {
            uint32_t id = (uint32_t)otf2_load(body, size, big_endian);
            uint32_t function = function_of(cursor, id);
            if (G_UNLIKELY(function == NO_INDEX || id == OTF2_UNDEFINED_REGION))
                break;
            *event++ = (struct event){new_time, function, (uint16_t)(type - TYPE_ENTER),
                                      (uint16_t)(line + 1)};
        } else if (type == TYPE_METRIC && size != OTF2_ESCAPE && !cursor->reading->calls_only) {
            struct event *added =
                add_samples(cursor, (struct otf2_input){body, body + size, big_endian, false},
                            (struct event){new_time, 0, EVENT_SAMPLE, (uint16_t)(line + 1)}, event);
            if (!added)
                break;
            event = added;
        } else {
            break;
        }
        next = body + size;
        stored = new_stored;
        time = new_time;
        line++;
    }
    batch->event_count = (uint32_t)(event - batch->events);
    chunks->next = next;
    chunks->at.time = stored;
    chunks->at.number = cursor->at.line = batch->first_line + line;
    cursor->at.time = time;
}

void lower_fast(struct otf2_cursor *cursor)
{
    struct otf2_decoder *decoder = &cursor->decoder;
    if (!cursor->state.fast_until || cursor->general_only)
        return;
    const struct clock_segment *segment =
        otf2_find_segment(&decoder->location, &decoder->segment, decoder->chunks.at.time);
    /* Each call is compiled for its constants.  */
    if (decoder->chunks.at.big_endian)
        run(cursor, true, segment);
    else if (segment)
        run(cursor, false,
            &(struct clock_segment){segment->begin, segment->end, segment->offset, segment->slope});
    else
        run(cursor, false, NULL);
}
