#include "metric/span.h"

#include <inttypes.h>

#include "trace/tracers.h"
#include "util/i18n.h"

/* A tracer's clock runs a little longer than it records: up to one part in so many.  */
enum {
    IDLE_PARTS = 10
};

/* Correcting a time stamp by its clock's offset rounds it.  */
enum {
    ROUNDING_TICKS = 1
};

void span_check(const struct definitions *definitions, struct scan_result *result)
{
    const struct declared_span *declared = &definitions->declared_span;
    if (!declared->file || result->origin == UINT64_MAX)
        return;
    uint64_t first = result->origin, last = first;
    for (uint32_t process = 0; process < definitions->process_count; process++)
        FOR_EACH_ROW (struct lifetime, life, &result->lifetimes, process)
            last = MAX(last, life->last);

    uint64_t end = add_saturating(declared->offset, declared->length);
    bool outside = add_saturating(first, ROUNDING_TICKS) < declared->offset ||
                   last > add_saturating(end, ROUNDING_TICKS);
    bool all_there =
        !definitions->shrunk_from && diagnostics_worst(result->diagnostics) < SEVERITY_DAMAGE;
    uint64_t idle = declared->length - MIN(last - first, declared->length);
    if (!outside && !(all_there && idle > MAX(declared->length / IDLE_PARTS, ROUNDING_TICKS)))
        return;
    if (tracer_has(definitions, HABIT_LOOSE_CLOCK_RECORD))
        tracer_note_habit(definitions->path, result->diagnostics);
    else
        diagnostics_add(result->diagnostics, SEVERITY_WARNING, (struct place){declared->file, 0},
                        _("the clock record has offset %" PRIu64 " and length %" PRIu64
                          ", but the events have %" PRIu64 " and %" PRIu64 "; trusted the events"),
                        declared->offset, declared->length, first, last - first);
}
