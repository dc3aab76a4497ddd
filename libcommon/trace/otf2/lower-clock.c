/* Time stamps, and the records that say that time is the tracer's.  */

#include <inttypes.h>

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

/* No clock counts this far.  Such a time is "undefined", or was corrected to below zero.  */
#define FIRST_INVALID_TIME (UINT64_C(15) << 60)

/* The first valid time stamp of the cursor's location, or 0.  */
static uint64_t first_valid_time(struct otf2_cursor *cursor)
{
    struct otf2_decoder decoder;
    cursor_open_helper(cursor, cursor->common.stream, &decoder);
    struct otf2_record record = {.time = FIRST_INVALID_TIME};
    while (record.time >= FIRST_INVALID_TIME)
        if (!otf2_decoder_next(&decoder, &record))
            record.time = 0;
    otf2_decoder_close_helper(&cursor->decoder, &decoder);
    return record.time;
}

/* The offset that the first time of STREAM has, changed by as little as brings all its times into
 * SPAN.  */
static uint64_t fit_offset(struct otf2_cursor *cursor, uint32_t stream,
                           const struct declared_span *span)
{
    struct otf2_decoder decoder;
    cursor_open_helper(cursor, stream, &decoder);
    struct otf2_record record;
    uint64_t first = span->offset, last = first, offset = 0;
    if (otf2_decoder_next(&decoder, &record) && record.time < FIRST_INVALID_TIME) {
        first = last = record.time;
        offset = record.time - record.frame.time;
        otf2_chunks_skip_to_last(&decoder.chunks);
        while (otf2_decoder_next(&decoder, &record))
            last = record.time < FIRST_INVALID_TIME ? MAX(last, record.time) : last;
    }
    otf2_decoder_close_helper(&cursor->decoder, &decoder);
    uint64_t end = add_saturating(span->offset, span->length);
    if (first < span->offset)
        return offset + (span->offset - first);
    return offset - MIN(last - MIN(last, end), first - span->offset);
}

/* The clocks of two nodes may be days apart, which would pass for the run time.  */
void lower_replace_lost_offsets(struct otf2_cursor *cursor, uint32_t stream)
{
    const struct definitions *definitions = cursor->lookup->definitions;
    struct otf2_location *location = &cursor->decoder.location;
    if (!location->incomplete || location->offset_count >= 2 ||
        !cursor->trace->anchor.needs_local_definitions || !definitions->declared_span.file)
        return;
    /* A thread has the clock of its rank.  */
    uint32_t of_rank = definitions->processes[cursor->rank].stream;
    uint64_t offset =
        fit_offset(cursor, of_rank == NO_INDEX ? stream : of_rank, &definitions->declared_span);
    if (!offset)
        return;
    otf2_location_shift(location, offset);
    diagnostics_add(
        cursor->reading->diagnostics, SEVERITY_DAMAGE, cursor_trace_place(cursor),
        _("a location has lost its clock offsets; moved its events into the time that the "
          "clock record gives for the run, so waits between processes may be wrong"));
}

/* Returns the time to use for a record that claims TIME.  */
static uint64_t check_time(struct otf2_cursor *cursor, uint64_t time)
{
    struct diagnostics *diagnostics = cursor->reading->diagnostics;
    if (time >= FIRST_INVALID_TIME) {
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, cursor_place(cursor),
                        _("this is not a valid time stamp; held the clock still"));
        if (cursor->state.has_time)
            return cursor->at.time;
        time = first_valid_time(cursor);
    }
    bool behind = time < cursor->at.time;
    if (behind && !cursor->state.behind)
        diagnostics_add(
            diagnostics, SEVERITY_DAMAGE, cursor_place(cursor),
            P_("time runs backwards by %" PRIu64 " tick; held the clock still until it caught up",
               "time runs backwards by %" PRIu64 " ticks; held the clock still until it caught up",
               cursor->at.time - time),
            cursor->at.time - time);
    cursor->state.behind = behind;
    cursor->state.has_time = true;
    return MAX(time, cursor->at.time);
}

/* Shows what there is of PAUSE before TIME as a call of FUNCTION.  That waits for the next time
   stamp because the record that set off a flush follows it, with the time of its beginning.  */
static void show_pause(struct otf2_cursor *cursor, struct pause *pause, uint32_t function,
                       uint64_t time)
{
    uint64_t end = MIN(time, pause->until);
    if (pause->active && end > cursor->at.time) {
        cursor_add(cursor, pause->counted ? EVENT_RESUME : EVENT_ENTER, function);
        cursor->at.time = end;
        cursor_add(cursor, EVENT_LEAVE, function);
        pause->counted = true;
    }
    pause->active &= time < pause->until;
}

void lower_time(struct otf2_cursor *cursor, uint64_t time)
{
    time = check_time(cursor, time);
    show_pause(cursor, &cursor->state.flush, cursor->lookup->flush_function, time);
    show_pause(cursor, &cursor->state.off, cursor->lookup->off_function, time);
    cursor->at.time = time;
    bool fast = cursor->state.has_time && !cursor->state.behind && !cursor->state.flush.active &&
                !cursor->state.off.active;
    cursor->state.fast_until = fast ? FIRST_INVALID_TIME : 0;
}

static void begin_pause(struct otf2_cursor *cursor, struct pause *pause, uint64_t until)
{
    *pause = (struct pause){until, .active = true};
    cursor->state.fast_until = 0;
}

static void lower_flush(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    uint64_t stop = record->arguments[0].number;
    if (stop < FIRST_INVALID_TIME)
        begin_pause(cursor, &cursor->state.flush, stop);
    cursor_add_other(cursor);
}

/* The two records of a gap become its enter and leave.  If it has no length they are just counted.
 */
static void lower_switch(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    uint64_t mode = record->arguments[0].number;
    if (mode == OTF2_MEASUREMENT_OFF && !cursor->state.off.active) {
        begin_pause(cursor, &cursor->state.off, UINT64_MAX);
        diagnostics_add(cursor->reading->diagnostics, SEVERITY_NOTE, cursor_trace_place(cursor),
                        _("measurement was switched off; the time until it went on again is "
                          "shown as 'MEASUREMENT OFF'"));
        return;
    }
    bool shown = false;
    if (mode == OTF2_MEASUREMENT_ON) {
        shown = cursor->state.off.active && cursor->state.off.counted;
        lower_resume_measurement(cursor);
    }
    if (!shown)
        cursor_add_other(cursor);
}

void lower_resume_measurement(struct otf2_cursor *cursor)
{
    if (cursor->state.off.active && !cursor->state.off.counted)
        cursor_add_other(cursor);
    cursor->state.off.active = false;
}

void lower_finish_clock(struct otf2_cursor *cursor)
{
    lower_resume_measurement(cursor);
    show_pause(cursor, &cursor->state.flush, cursor->lookup->flush_function,
               cursor->state.flush.until);
}

/* Any event extends its process's life, which is all that these records say.  */
static void lower_life(struct otf2_cursor *cursor, const struct otf2_record *record G_GNUC_UNUSED)
{
    cursor_add_other(cursor);
}

const struct lowering clock_lowerings[] = {
    {ROW_BufferFlush, .lower = lower_flush},
    {ROW_MeasurementOnOff, .lower = lower_switch},
    {ROW_ProgramBegin, .lower = lower_life},
    {ROW_ProgramEnd, .lower = lower_life},
    {0},
};
