/* The fast path.  It takes records straight from the window, for as long as their times and lengths
   are ordinary, and gives the same events as otf2_decoder_next and the lowerings would.  Enters,
   leaves and metrics, which are nearly all of a large trace, do not even become records.  Forks,
   joins and team records, which can be most of an OpenMP trace, are lowered once and then copied.

   The zeros after the window make it safe to look at a record before its end is known.  */

#include "trace/otf2/cursor.h"

G_STATIC_ASSERT(EVENT_LEAVE - EVENT_ENTER == TYPE_LEAVE - TYPE_ENTER);

/* How far a run may move the time: a batch of steps below OTF2_USUAL_STEP.  */
#define LONGEST_RUN (BATCH_EVENTS * OTF2_USUAL_STEP)

/* These four are consecutive, and what they are lowered to depends on nothing but their bytes.  */
enum {
    TYPE_THREAD_FORK = 53,
    TYPE_THREAD_TEAM_END = 56
};

/* The parts of the cursor that change with every record, to be held in registers.  */
struct progress {
    const uint8_t *next;
    uint64_t stored_time, time;
    struct event *event;
    uint32_t line; /* of the last record, from the batch's first */
};

/* NULL if the region is not defined.  */
G_GNUC_NO_INLINE static const struct cached_region *cache_region(struct otf2_cursor *cursor,
                                                                 uint32_t id)
{
    uint32_t region = (uint32_t)otf2_map(&cursor->decoder.location, OF_REGION, id);
    uint32_t function = idmap_get(&cursor->lookup->function_of_region, region);
    if (function == NO_INDEX)
        return NULL;
    cursor->regions[id % CACHED_REGIONS] = (struct cached_region){id, function};
    return &cursor->regions[id % CACHED_REGIONS];
}

/* Adds the samples in the body INPUT as copies of MODEL, from EVENT on.  Returns the new end of the
   events, or NULL if the values need converting, or do not fit.  */
OTF2_INLINE struct event *add_samples(struct otf2_cursor *cursor, struct otf2_input input,
                                      struct event model, struct event *event)
{
    struct batch *batch = cursor->batch;
    uint32_t id = (uint32_t)otf2_take_compressed(&input, sizeof id), count = *input.next++;
    struct metric_layout layout =
        lookup_metric(cursor->lookup, (uint32_t)otf2_map(&cursor->decoder.location, OF_METRIC, id));
    if (!count || count != layout.count || count > batch->events + BATCH_EVENTS - event)
        return NULL;
    model.ref = batch->sample_count;
    for (const struct metric_slot *slot = layout.slots; slot < layout.slots + count; slot++) {
        if (input.next >= input.end || *input.next++ != slot->verbatim_type)
            return NULL;
        batch->samples[model.ref] =
            (struct sample){slot->counter, {otf2_take_compressed(&input, sizeof(uint64_t))}};
        *event++ = model;
        model.ref++;
    }
    if (input.garbled || input.next != input.end)
        return NULL;
    batch->sample_count = model.ref;
    return event;
}

OTF2_INLINE void save(struct otf2_cursor *cursor, struct progress at)
{
    struct otf2_chunks *chunks = &cursor->decoder.chunks;
    cursor->batch->event_count = (uint32_t)(at.event - cursor->batch->events);
    chunks->next = at.next;
    chunks->at.time = at.stored_time;
    chunks->at.number = cursor->at.line = cursor->batch->first_line + at.line;
    cursor->at.time = at.time;
}

/* Passes the time stamp at AT->next.  Returns false if it needs checks, or another segment.  */
OTF2_INLINE bool take_time(struct progress *at, bool big_endian,
                           const struct clock_segment *segment)
{
    uint64_t stored = otf2_load(at->next + 1, sizeof stored, big_endian);
    uint64_t time = segment ? otf2_correct_near(segment, stored) : stored;
    uint64_t steps = (stored - at->stored_time) | (segment ? time - at->time : 0);
    at->next += OTF2_TIME_SIZE;
    at->stored_time = stored;
    at->time = time;
    return steps < OTF2_USUAL_STEP && (!segment || stored <= segment->end);
}

/* Lowers the record from START to AT.next by the table.  Returns the new end of the events, or NULL
   if it needs the general path.  */
OTF2_INLINE struct event *lower_by_table(struct otf2_cursor *cursor, const uint8_t *start,
                                         struct progress at)
{
    struct otf2_record *record = &cursor->record;
    record->frame.record = start;
    record->frame.body = start + 2 - otf2_has_no_length[*start];
    record->frame.end = at.next;
    if (!otf2_decode_event(&cursor->decoder, record))
        return NULL;
    save(cursor, at);
    lower_record(cursor, record);
    return cursor->batch->events + cursor->batch->event_count;
}

OTF2_INLINE struct cached_team_record *team_slot(struct otf2_cursor *cursor, uint64_t bytes)
{
    return &cursor->team_records[bytes * 0x9e3779b97f4a7c15U >> (64 - TEAM_CACHE_BITS)];
}

OTF2_INLINE void copy_operation(struct batch *batch, struct progress *at,
                                const struct operation *model)
{
    uint32_t index = batch->operation_count++;
    struct operation *operation = &batch->operations[index];
    *operation = *model;
    operation->begin = operation->end = at->time;
    *at->event++ = (struct event){at->time, index, EVENT_OPERATION, (uint16_t)at->line};
}

/* Lowers the record at AT->next, unless it needs the general path.  */
OTF2_INLINE bool take_record(struct otf2_cursor *cursor, struct progress *at, bool big_endian)
{
    unsigned type = at->next[0], size = at->next[1];
    const uint8_t *start = at->next, *body = start + 2;
    at->next = body + size;
    at->line++;
    if (G_UNLIKELY(at->next > cursor->decoder.chunks.end))
        return false;
    if (G_LIKELY(type - TYPE_ENTER <= TYPE_LEAVE - TYPE_ENTER)) {
        if (G_UNLIKELY(size > sizeof(uint32_t)))
            return false;
        uint32_t id = (uint32_t)otf2_load(body, size, big_endian);
        const struct cached_region *region = &cursor->regions[id % CACHED_REGIONS];
        if (G_UNLIKELY(region->id != id) && !(region = cache_region(cursor, id)))
            return false;
        *at->event++ = (struct event){at->time, region->function, (uint16_t)(type - TYPE_ENTER),
                                      (uint16_t)at->line};
        return true;
    }
    uint64_t bytes = 0;
    if (type - TYPE_THREAD_FORK <= TYPE_THREAD_TEAM_END - TYPE_THREAD_FORK &&
        size + 2 <= sizeof bytes) {
        bytes = otf2_load(start, size + 2, false);
        const struct cached_team_record *known = team_slot(cursor, bytes);
        if (G_LIKELY(known->bytes == bytes)) {
            copy_operation(cursor->batch, at, &known->operation);
            return true;
        }
    }
    /* A flush and a switch may begin a pause.  */
    if (size == OTF2_ESCAPE || type <= TYPE_MEASUREMENT_ON_OFF)
        return false;
    if (type == TYPE_METRIC && !cursor->reading->calls_only) {
        at->event =
            add_samples(cursor, (struct otf2_input){body, at->next, big_endian, false},
                        (struct event){at->time, 0, EVENT_SAMPLE, (uint16_t)at->line}, at->event);
        return at->event;
    }
    const struct event *first = at->event;
    at->event = lower_by_table(cursor, start, *at);
    if (bytes && at->event == first + 1)
        *team_slot(cursor, bytes) =
            (struct cached_team_record){bytes, cursor->batch->operations[first->ref]};
    return at->event;
}

/* SEGMENT is NULL if times are not corrected.  */
OTF2_INLINE void run(struct otf2_cursor *cursor, bool big_endian,
                     const struct clock_segment *segment)
{
    struct batch *batch = cursor->batch;
    const struct event *last = batch->events + BATCH_EVENTS;
    struct progress at = {cursor->decoder.chunks.next, cursor->decoder.chunks.at.time,
                          cursor->at.time, batch->events + batch->event_count,
                          (uint16_t)(cursor->at.line - batch->first_line)};
    while (at.event < last) {
        struct progress after = at;
        if (G_LIKELY(*after.next == TYPE_TIME) &&
            G_UNLIKELY(!take_time(&after, big_endian, segment)))
            break;
        if (G_UNLIKELY(!take_record(cursor, &after, big_endian)))
            break;
        at = after;
    }
    save(cursor, at);
}

/* Each of these is compiled for its constants.  */
G_GNUC_NO_INLINE static void run_plain(struct otf2_cursor *cursor)
{
    run(cursor, false, NULL);
}

G_GNUC_NO_INLINE static void run_corrected(struct otf2_cursor *cursor, struct clock_segment segment)
{
    run(cursor, false, &segment);
}

void lower_fast(struct otf2_cursor *cursor)
{
    struct otf2_decoder *decoder = &cursor->decoder;
    /* After a gap in the numbers, the batch may become full by them in the middle of a run.  */
    if (cursor->general_only ||
        cursor->at.line - cursor->batch->first_line > UINT16_MAX - 2 * BATCH_EVENTS ||
        add_saturating(cursor->at.time, LONGEST_RUN) >= cursor->state.fast_until)
        return;
    uint64_t stored = decoder->chunks.at.time;
    const struct clock_segment *segment =
        otf2_find_segment(&decoder->location, &decoder->segment, stored);
    /* After a flush, the segment may have moved on, and with it the present time.  */
    if (otf2_correct_time(segment, stored) != cursor->at.time ||
        (segment && (stored | segment->begin) >= INT64_MAX - LONGEST_RUN))
        return;
    if (decoder->chunks.at.big_endian)
        run(cursor, true, segment);
    else if (segment)
        run_corrected(cursor, *segment);
    else
        run_plain(cursor);
}
