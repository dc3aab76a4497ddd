/* Time stamps, and the records that say that time is the tracer's.  */

#include <inttypes.h>

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

/* No clock counts this far.  Such a time is "undefined", or was corrected to below zero.  */
#define FIRST_INVALID_TIME (UINT64_C(15) << 60)

/* Returns the time to use for a record that claims TIME.  */
static uint64_t check_time(struct otf2_cursor *cursor, uint64_t time)
{
    struct diagnostics *diagnostics = cursor->reading->diagnostics;
    if (time >= FIRST_INVALID_TIME) {
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, cursor_place(cursor),
                        _("this is not a valid time stamp; held the clock still"));
        if (cursor->has_time || cursor->probing)
            return cursor->at.time;
        time = cursor_probe_time(cursor);
    }
    bool behind = time < cursor->at.time;
    if (behind && !cursor->behind)
        diagnostics_add(
            diagnostics, SEVERITY_DAMAGE, cursor_place(cursor),
            P_("time runs backwards by %" PRIu64 " tick; held the clock still until it caught up",
               "time runs backwards by %" PRIu64 " ticks; held the clock still until it caught up",
               cursor->at.time - time),
            cursor->at.time - time);
    cursor->behind = behind;
    cursor->has_time = true;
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

void cursor_advance(struct otf2_cursor *cursor, uint64_t time)
{
    time = check_time(cursor, time);
    show_pause(cursor, &cursor->flush, cursor->lookup->flush_function, time);
    show_pause(cursor, &cursor->off, cursor->lookup->off_function, time);
    cursor->at.time = time;
    bool calm = cursor->has_time && !cursor->behind && !cursor->flush.active && !cursor->off.active;
    cursor->calm_until = calm ? FIRST_INVALID_TIME : 0;
}

static void begin_pause(struct otf2_cursor *cursor, struct pause *pause, uint64_t until)
{
    *pause = (struct pause){until, .active = true};
    cursor->calm_until = 0;
}

static OTF2_CallbackCode on_flush(RECORD_PARAMETERS, OTF2_TimeStamp stop)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    if (stop < FIRST_INVALID_TIME)
        begin_pause(cursor, &cursor->flush, stop);
    return cursor_add_other(cursor);
}

/* The two records of a gap become its enter and leave.  If it has no length they are just counted.
 */
static OTF2_CallbackCode on_switch(RECORD_PARAMETERS, OTF2_MeasurementMode mode)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    if (mode == OTF2_MEASUREMENT_OFF && !cursor->off.active) {
        begin_pause(cursor, &cursor->off, UINT64_MAX);
        diagnostics_add(cursor->reading->diagnostics, SEVERITY_NOTE, cursor_trace_place(cursor),
                        _("measurement was switched off; the time until it went on again is "
                          "shown as 'MEASUREMENT OFF'"));
        return cursor_status(cursor);
    }
    bool shown = false;
    if (mode == OTF2_MEASUREMENT_ON) {
        shown = cursor->off.active && cursor->off.counted;
        records_resume_measurement(cursor);
    }
    return shown ? cursor_status(cursor) : cursor_add_other(cursor);
}

void records_resume_measurement(struct otf2_cursor *cursor)
{
    if (cursor->off.active && !cursor->off.counted)
        cursor_add_other(cursor);
    cursor->off.active = false;
}

void records_finish_clock(struct otf2_cursor *cursor)
{
    records_resume_measurement(cursor);
    show_pause(cursor, &cursor->flush, cursor->lookup->flush_function, cursor->flush.until);
}

void records_set_clock(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(callbacks, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(callbacks, on_switch);
}
