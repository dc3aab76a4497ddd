/* The fast path.  It takes records straight from the window, for as long as their times and lengths
   are ordinary, and gives the same events as otf2_decoder_next and the lowerings would.  Enters,
   leaves, metrics and MPI's records, which are nearly all of a large trace, are lowered from their
   bytes.  Forks, joins and team records, which can be most of an OpenMP trace, are lowered once and
   then copied.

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

static void cache_region(struct otf2_cursor *cursor, uint32_t id)
{
    uint32_t region = (uint32_t)otf2_map(&cursor->decoder.location, OF_REGION, id);
    uint32_t function = idmap_get(&cursor->lookup->function_of_region, region);
    if (function != NO_INDEX)
        cursor->regions[id % CACHED_REGIONS] = (struct cached_region){id, function};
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

OTF2_INLINE struct progress restore(const struct otf2_cursor *cursor)
{
    struct batch *batch = cursor->batch;
    return (struct progress){cursor->decoder.chunks.next, cursor->decoder.chunks.at.time,
                             cursor->at.time, batch->events + batch->event_count,
                             (uint32_t)(cursor->at.line - batch->first_line)};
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

OTF2_INLINE bool is_team_record(unsigned type, unsigned size)
{
    return type - TYPE_THREAD_FORK <= TYPE_THREAD_TEAM_END - TYPE_THREAD_FORK &&
           size + 2 <= sizeof(uint64_t);
}

OTF2_INLINE struct cached_team_record *team_slot(struct otf2_cursor *cursor, uint64_t bytes)
{
    return &cursor->team_records[bytes * 0x9e3779b97f4a7c15U >> (64 - TEAM_CACHE_BITS)];
}

/* Adds the operation of the team record at START.  Returns false if it is not in the cache.  */
OTF2_INLINE bool copy_team_record(struct otf2_cursor *cursor, const uint8_t *start,
                                  struct progress *at)
{
    uint64_t bytes = otf2_load(start, start[1] + 2U, false);
    const struct cached_team_record *known = team_slot(cursor, bytes);
    if (G_UNLIKELY(known->bytes != bytes))
        return false;
    uint32_t index = cursor->batch->operation_count++;
    struct operation *operation = &cursor->batch->operations[index];
    *operation = known->operation;
    operation->begin = operation->end = at->time;
    *at->event++ = (struct event){at->time, index, EVENT_OPERATION, (uint16_t)at->line};
    return true;
}

/* Passes the record at AT->next.  Returns whether it could be lowered without the table.  */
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
        if (G_UNLIKELY(cursor->regions[id % CACHED_REGIONS].id != id))
            return false;
        *at->event++ = (struct event){at->time, cursor->regions[id % CACHED_REGIONS].function,
                                      (uint16_t)(type - TYPE_ENTER), (uint16_t)at->line};
        return true;
    }
    if (type - TYPE_SEND <= TYPE_COLLECTIVE_END - TYPE_SEND) {
        *at->event = (struct event){at->time, NO_INDEX, EVENT_OTHER, (uint16_t)at->line};
        bool taken = !big_endian && size != OTF2_ESCAPE && lower_fast_mpi(cursor, start, at->event);
        at->event += taken;
        return taken;
    }
    if (is_team_record(type, size))
        return copy_team_record(cursor, start, at);
    if (type != TYPE_METRIC || size == OTF2_ESCAPE || cursor->reading->calls_only)
        return false;
    struct event *end =
        add_samples(cursor, (struct otf2_input){body, at->next, big_endian, false},
                    (struct event){at->time, 0, EVENT_SAMPLE, (uint16_t)at->line}, at->event);
    at->event = end ? end : at->event;
    return end;
}

/* Lowers the record from START to AFTER->next by the table, and fills the caches from it.  Returns
   false if it needs the general path.  */
G_GNUC_NO_INLINE static bool lower_by_table(struct otf2_cursor *cursor, const uint8_t *start,
                                            const struct progress *after)
{
    unsigned type = start[0], size = start[1];
    /* A flush and a switch may begin a pause.  */
    if (after->next > cursor->decoder.chunks.end || size == OTF2_ESCAPE ||
        type <= TYPE_MEASUREMENT_ON_OFF || (type == TYPE_METRIC && !cursor->reading->calls_only))
        return false;
    /* The general path takes this one, and the cache serves the next.  */
    if (type <= TYPE_LEAVE) {
        if (size <= sizeof(uint32_t))
            cache_region(
                cursor, (uint32_t)otf2_load(start + 2, size, cursor->decoder.chunks.at.big_endian));
        return false;
    }
    struct otf2_record *record = &cursor->record;
    record->frame.record = start;
    record->frame.body = start + 2 - otf2_has_no_length[type];
    record->frame.end = after->next;
    if (!otf2_decode_event(&cursor->decoder, record))
        return false;
    save(cursor, *after);
    lower_record(cursor, record);
    if (is_team_record(type, size)) {
        uint64_t bytes = otf2_load(start, size + 2, false);
        *team_slot(cursor, bytes) =
            (struct cached_team_record){bytes, cursor->batch->operations[after->event->ref]};
    }
    return true;
}

/* SEGMENT is NULL if times are not corrected.  The progress is saved around a call, so that the
   loop has all registers for itself.  */
OTF2_INLINE void run(struct otf2_cursor *cursor, bool big_endian,
                     const struct clock_segment *segment)
{
    const struct event *last = cursor->batch->events + BATCH_EVENTS;
    struct progress at = restore(cursor);
    while (at.event < last) {
        struct progress after = at;
        if (G_LIKELY(*after.next == TYPE_TIME) &&
            G_UNLIKELY(!take_time(&after, big_endian, segment)))
            break;
        const uint8_t *start = after.next;
        if (G_LIKELY(take_record(cursor, &after, big_endian))) {
            at = after;
            continue;
        }
        save(cursor, at);
        struct progress passed = after;
        if (!lower_by_table(cursor, start, &passed))
            return;
        at = restore(cursor);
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
