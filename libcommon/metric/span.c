#include "metric/span.h"

#include <inttypes.h>

#include "util/i18n.h"

/* A tracer's clock runs a little longer than it records: up to one part in so many.  */
enum {
    IDLE_PARTS = 10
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

    bool outside = first < declared->offset || last - declared->offset > declared->length;
    bool all_there =
        !definitions->shrunk_from && diagnostics_worst(result->diagnostics) < SEVERITY_DAMAGE;
    if (outside || (all_there && declared->length - (last - first) > declared->length / IDLE_PARTS))
        diagnostics_add(result->diagnostics, SEVERITY_WARNING, (struct place){declared->file, 0},
                        _("the clock record has offset %" PRIu64 " and length %" PRIu64
                          ", but the events have %" PRIu64 " and %" PRIu64 "; trusted the events"),
                        declared->offset, declared->length, first, last - first);
}
