#include "otfprofile/html/timeline/curves.h"

#include "metric/series.h"

/* Samples in the same aligned stretch of 2^shift ticks share a step.  */
struct curve {
    struct series series;
    GArray *steps;
    unsigned shift;
    double carried; /* growth that took no time, and so has no step yet */
};

static struct curve_step *step_at(const GArray *steps, guint index)
{
    return &g_array_index(steps, struct curve_step, index);
}

/* Adds STEP after the first COUNT of the curve's steps, and returns how many there are then.  */
static guint add_step(struct curve *curve, guint count, struct curve_step step)
{
    struct curve_step *last = count > 2 ? step_at(curve->steps, count - 1) : NULL;
    /* A step that reaches into the stretch from before stays apart, as it may be long.  */
    if (!last || (last[-1].end ^ step.end) >> curve->shift) {
        if (count == curve->steps->len)
            g_array_set_size(curve->steps, count + 1);
        *step_at(curve->steps, count) = step;
        return count + 1;
    }
    float before = (float)(last->end - last[-1].end), added = (float)(step.end - last->end);
    last->rate = (last->rate * before + step.rate * added) / (before + added);
    last->low = MIN(last->low, step.low);
    last->high = MAX(last->high, step.high);
    last->end = step.end;
    return count;
}

static void thin(struct curve *curve, size_t limit)
{
    GArray *steps = curve->steps;
    uint64_t span = step_at(steps, steps->len - 1)->end - step_at(steps, 0)->end;
    do
        curve->shift++;
    while (span >> curve->shift > limit / 2);
    guint count = 0;
    for (guint i = 0; i < steps->len; i++)
        count = add_step(curve, count, *step_at(steps, i));
    g_array_set_size(steps, count);
}

static void add_sample(struct curve *curve, const struct sample *sample, uint64_t time,
                       size_t limit)
{
    struct series *series = &curve->series;
    bool first = !series->row.samples;
    uint64_t ticks = first ? 0 : time - series->previous_time;
    double level = series->row.last, growth = series->row.growth;
    series_add(series, sample, time);
    curve->carried += first ? 0 : series->row.growth - growth;
    if (!first && !ticks)
        return;
    if (first || series->definition->scope == SCOPE_LAST)
        level = series->row.last;
    add_step(curve, curve->steps->len,
             (struct curve_step){time, sample->counter, (float)level, (float)level,
                                 first ? 0 : (float)(curve->carried / (double)ticks)});
    curve->carried = 0;
    if (curve->steps->len > limit && curve->shift < 63)
        thin(curve, limit);
}

static struct curve *curve_of(struct curve_maker *maker, const struct track *track,
                              uint32_t counter)
{
    if (!maker->curves)
        maker->curves = g_ptr_array_new_with_free_func(g_free);
    if (counter >= maker->curves->len)
        g_ptr_array_set_size(maker->curves, (gint)counter + 1);
    if (!maker->curves->pdata[counter]) {
        struct curve curve = {.series = {.definition = &track->definitions->counters[counter],
                                         .row.counter = counter},
                              .steps = g_array_new(FALSE, FALSE, sizeof(struct curve_step)),
                              .shift = maker->least_shift};
        maker->curves->pdata[counter] = g_memdup2(&curve, sizeof curve);
    }
    return maker->curves->pdata[counter];
}

void curve_maker_consume(struct curve_maker *maker, const struct track *track,
                         const struct slice *slice)
{
    for (size_t i = 0; track->definitions->counter_count && i < slice->event_count; i++) {
        const struct event *event = &slice->events[i];
        if (event->kind == EVENT_SAMPLE) {
            const struct sample *sample = &slice->samples[event->ref];
            add_sample(curve_of(maker, track, sample->counter), sample, event->time, maker->limit);
        }
    }
}

struct rows curve_maker_finish(struct curve_maker *maker)
{
    if (!maker->curves)
        return (struct rows){0};
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct curve_step));
    for (guint i = 0; i < maker->curves->len; i++) {
        struct curve *curve = maker->curves->pdata[i];
        if (!curve)
            continue;
        float level = (float)curve->series.row.last;
        struct curve_step last = {UINT64_MAX, i, level, level, 0};
        g_array_append_vals(all, curve->steps->data, curve->steps->len);
        g_array_append_val(all, last);
        g_array_unref(curve->steps);
    }
    g_ptr_array_unref(maker->curves);
    return rows_take(all);
}

/* Appends the steps of COUNTER that end after AFTER, up to the first that reaches UNTIL.  */
static void append_steps(GArray *steps, struct rows rows, uint32_t counter, uint64_t after,
                         uint64_t until)
{
    for (size_t i = 0; i < rows.count; i++) {
        const struct curve_step *step = (const struct curve_step *)rows.data + i;
        if (step->counter != counter)
            continue;
        if (step->end <= after && steps->len > 1)
            continue;
        if (step->end <= after)
            g_array_set_size(steps, 0);
        g_array_append_val(steps, *step);
        if (step->end >= until)
            break;
    }
}

GArray *curve_extract(struct rows all, struct rows detail, uint32_t counter,
                      struct tick_range range)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(struct curve_step));
    g_autoptr(GArray) finer = g_array_new(FALSE, FALSE, sizeof(struct curve_step));
    append_steps(finer, detail, counter, 0, UINT64_MAX);
    /* Its first step has no length and its last no end, so ALL must cover those stretches.  */
    if (finer->len > 2) {
        uint64_t begin = step_at(finer, 0)->end;
        append_steps(steps, all, counter, MIN(range.from, begin - 1), begin);
        if (steps->len)
            step_at(steps, steps->len - 1)->end = begin;
        g_array_append_vals(steps, step_at(finer, 1), finer->len - 2);
        range.from = step_at(finer, finer->len - 2)->end;
    }
    append_steps(steps, all, counter, range.from, MAX(range.to, range.from + 1));
    return steps;
}
