/* A metric record has a value for each member of its class, and each is a sample.  */

#include <math.h>

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

static bool is_real(OTF2_Type type)
{
    return type == OTF2_TYPE_DOUBLE || type == OTF2_TYPE_FLOAT;
}

static double as_real(OTF2_Type type, OTF2_MetricValue value)
{
    if (is_real(type))
        return value.floating_point;
    return type >= OTF2_TYPE_INT8 && type <= OTF2_TYPE_INT64 ? (double)value.signed_int
                                                             : (double)value.unsigned_int;
}

/* A record says what type its values have, which need not be the type that was defined.  */
static void add_value(struct otf2_cursor *cursor, const struct metric_slot *slot, OTF2_Type type,
                      OTF2_MetricValue value)
{
    const struct counter *counter = &cursor->lookup->definitions->counters[slot->counter];
    struct sample sample = {.counter = slot->counter, .as_unsigned = value.unsigned_int};
    if (counter->type == COUNTER_REAL) {
        sample.as_real = as_real(type, value) * slot->scale;
    } else if (is_real(type)) {
        double whole = rint(value.floating_point);
        if (whole != value.floating_point)
            cursor_warn(cursor, _("the counter '%s' is defined as an integer; rounded its value"),
                        counter->name);
        sample.as_signed = fabs(whole) < 0x1p63 ? (int64_t)whole : 0;
    }
    cursor_add_sample(cursor, sample);
}

static void lower_metric(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    const struct lookup *lookup = cursor->lookup;
    uint32_t metric = record->arguments[0].id, count = record->arguments[1].id;
    const OTF2_Type *types = record->arguments[2].pointer;
    const OTF2_MetricValue *values = record->arguments[3].pointer;
    struct metric_layout layout = lookup_metric(lookup, metric);
    unsigned used = 0;
    for (uint32_t i = 0; i < MIN(count, layout.count); i++) {
        if (layout.slots[i].counter != NO_INDEX) {
            add_value(cursor, &layout.slots[i], types[i], values[i]);
            used++;
        }
    }
    if (used < count)
        cursor_warn(cursor, _("metric %u has values that %s does not define; ignored those"),
                    metric, lookup->catalog->path);
    if (!used)
        cursor_add_other(cursor);
}

const struct lowering metric_lowerings[] = {{ROW_Metric, .lower = lower_metric}, {0}};
