#include "metric/series.h"

/* No more of an accumulating counter's samples than this are strays.  */
#define STRAY_SHARE 0.25

static double value_of(const struct counter *counter, const struct sample *sample)
{
    if (counter->type == COUNTER_REAL)
        return sample->as_real;
    return counter->type == COUNTER_SIGNED ? (double)sample->as_signed
                                           : (double)sample->as_unsigned;
}

/* Integers are subtracted as integers, since a double would lose the low bits of a large one.  */
static double difference(const struct counter *counter, const struct sample *from,
                         const struct sample *to)
{
    if (counter->type == COUNTER_REAL)
        return to->as_real - from->as_real;
    uint64_t steps = to->as_unsigned - from->as_unsigned;
    if (counter->type == COUNTER_UNSIGNED && counter->bits < 64)
        steps &= (UINT64_C(1) << counter->bits) - 1;
    return (double)(int64_t)steps;
}

/* The growth since the previous sample.  */
static double step(const struct series *series, const struct sample *sample, double value)
{
    const struct counter *counter = series->definition;
    if (counter->scope == SCOPE_LAST)
        return value;
    if (!series->row.samples)
        return 0;
    return counter->scope == SCOPE_NEXT ? series->row.last
                                        : difference(counter, &series->previous, sample);
}

void series_add(struct series *series, const struct sample *sample, uint64_t time)
{
    const struct counter *counter = series->definition;
    struct counter_row *row = &series->row;
    double value = value_of(counter, sample);
    double growth = counter->accumulates ? step(series, sample, value) : 0;
    row->growth += growth;

    if (row->samples++) {
        series->integral += (counter->scope == SCOPE_NEXT ? row->last : value) *
                            (double)(time - series->previous_time);
    } else {
        series->first_time = time;
        row->minimum = row->maximum = value;
    }
    row->minimum = MIN(row->minimum, value);
    row->maximum = MAX(row->maximum, value);
    row->last = value;
    series->sum += value;
    series->previous = *sample;
    series->previous_time = time;
    row->falls += growth < 0 && counter->type == COUNTER_UNSIGNED;
    if (row->growth > series->most_growth) {
        series->most_growth = row->growth;
        series->highs++;
        series->lows_since_high = 0;
    }
    series->lows += growth < 0;
    series->lows_since_high += growth < 0;
    series->below_maximum += row->growth < series->most_growth;
    series->back_at_start += row->growth < series->most_growth && row->growth <= 0;
}

/* A counter with stray samples still reaches new heights, and is mostly at its highest.  Samples
   that are changes, and not totals, may well be negative.  */
static bool is_level(const struct series *series)
{
    const struct counter_row *row = &series->row;
    enum counter_scope scope = series->definition->scope;
    bool sinks = series->lows_since_high > 2 && row->growth < series->most_growth;
    double strays = MAX(STRAY_SHARE * (double)row->samples, 1);
    bool hovers = (double)series->back_at_start > strays ||
                  ((double)series->below_maximum > strays && series->lows > series->highs);
    return (scope == SCOPE_START || scope == SCOPE_POINT) && (sinks || hovers);
}

struct counter_row series_finish(struct series *series)
{
    struct counter_row *row = &series->row;
    enum counter_scope scope = series->definition->scope;
    row->ticks = series->previous_time - series->first_time;
    bool over_time = row->ticks && (scope == SCOPE_LAST || scope == SCOPE_NEXT);
    row->mean =
        over_time ? series->integral / (double)row->ticks : series->sum / (double)row->samples;
    row->is_level = is_level(series);
    return *row;
}
