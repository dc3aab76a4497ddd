/* Calls and counters, written as they are read.

   A call is a pair of events, "B" and "E", not one "X": viewers add an X's time and duration in
   floating point, after which calls that end together no longer nest.  */
#include <math.h>

#include "otfdump/timeline/timeline.h"
#include "util/idmap.h"
#include "view/names.h"

struct label {
    struct padded_text name, group; /* as members of an event */
};

struct open_call {
    uint64_t begin;
    const struct label *label;
};

/* The latest sample of a counter, whose weight depends on the next.  */
struct held_sample {
    uint64_t time;
    struct sample sample;
};

struct tracker {
    struct timeline *timeline;
    uint32_t process;
    GArray *stack;
    guint depth;
    guint begun; /* how many of the open calls are known to be long enough, and have their "B" */
    GArray *held;
    struct idmap held_indexes; /* by counter */
};

static void begin(void *state, const struct track *track, const void *settings)
{
    *(struct tracker *)state =
        (struct tracker){.timeline = (struct timeline *)settings,
                         .process = track->process,
                         .stack = g_array_new(FALSE, FALSE, sizeof(struct open_call)),
                         .held = g_array_new(FALSE, FALSE, sizeof(struct held_sample))};
}

static void write_start(const struct tracker *tracker, const char *head, guint depth)
{
    struct timeline *timeline = tracker->timeline;
    const struct open_call *call = &g_array_index(tracker->stack, struct open_call, depth);
    timeline_begin(timeline, head, tracker->process, call->begin);
    buffer_put_padded(&timeline->text, &call->label->group);
    buffer_put_padded(&timeline->text, &call->label->name);
}

static void enter(struct tracker *tracker, uint32_t function, uint64_t time)
{
    if (tracker->depth == tracker->stack->len)
        g_array_set_size(tracker->stack, tracker->depth + 1);
    g_array_index(tracker->stack, struct open_call, tracker->depth++) =
        (struct open_call){time, &tracker->timeline->labels[function]};
}

static void leave(struct tracker *tracker, uint64_t time)
{
    struct timeline *timeline = tracker->timeline;
    guint depth = --tracker->depth;
    const struct open_call *call = &g_array_index(tracker->stack, struct open_call, depth);
    if (!timeline_admits(timeline, ITEM_CALL, time - call->begin))
        return;
    if (time == call->begin) {
        /* speedscope may take the "E" of an empty call first, and then never ends it.  */
        write_start(tracker, "\"ph\":\"i\"", depth);
    } else {
        /* Its callers are at least as long.  They are measured at their own ends.  */
        for (guint i = timeline->sizes ? depth : tracker->begun; i <= depth; i++)
            write_start(tracker, "\"ph\":\"B\"", i);
        tracker->begun = depth;
        timeline_begin(timeline, "\"ph\":\"E\"", tracker->process, time);
        buffer_put_padded(&timeline->text, &call->label->name);
    }
    timeline_commit(timeline, time - call->begin);
}

static void write_sample(const struct tracker *tracker, const struct held_sample *held,
                         uint64_t weight)
{
    struct timeline *timeline = tracker->timeline;
    if (!timeline_admits(timeline, ITEM_SAMPLE, weight))
        return;
    const struct counter *counter = &timeline->definitions->counters[held->sample.counter];
    const struct process *process = &timeline->definitions->processes[tracker->process];
    timeline_begin(timeline, "\"ph\":\"C\"", tracker->process, held->time);
    timeline_put_text(timeline, ",\"name\":", counter->name);
    /* Counters belong to a "pid", so only an id keeps those of its threads apart.  */
    if (process->parent != NO_INDEX) {
        buffer_put_number(&timeline->text, ",\"id\":\"", process->id);
        buffer_put_char(&timeline->text, '"');
    }
    timeline_put_text(timeline, ",\"args\":{", *counter->unit ? counter->unit : "value");
    buffer_put_char(&timeline->text, ':');
    buffer_put_sample(&timeline->text, &held->sample, counter->type);
    buffer_put_string(&timeline->text, "}}");
    timeline_commit(timeline, weight);
}

/* A sample weighs as much as the widest cell of time, a power of two, of which it is the last.  */
static void add_sample(struct tracker *tracker, const struct sample *sample, uint64_t time)
{
    const struct counter *counters = tracker->timeline->definitions->counters;
    if (counters[sample->counter].type == COUNTER_REAL && !isfinite(sample->as_real))
        return;
    struct held_sample next = {time, *sample};
    uint32_t index = idmap_get(&tracker->held_indexes, sample->counter);
    if (index == NO_INDEX) {
        idmap_set(&tracker->held_indexes, sample->counter, tracker->held->len);
        g_array_append_val(tracker->held, next);
        return;
    }
    struct held_sample *held = &g_array_index(tracker->held, struct held_sample, index);
    uint64_t changed = held->time ^ time;
    write_sample(tracker, held, changed ? UINT64_C(1) << (63 - __builtin_clzll(changed)) : 0);
    *held = next;
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct tracker *tracker = state;
    const struct timeline *timeline = tracker->timeline;
    for (size_t i = 0; i < slice->event_count && !timeline->dump->error; i++) {
        const struct event *event = &slice->events[i];
        uint64_t time = timeline_time(timeline, tracker->process, event->time);
        if (event->kind == EVENT_LEAVE)
            leave(tracker, time);
        else if (event->kind == EVENT_ENTER || event->kind == EVENT_RESUME)
            enter(tracker, track->rows[event->ref].function, time);
        else if (event->kind == EVENT_SAMPLE)
            add_sample(tracker, &slice->samples[event->ref], time);
    }
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    (void)track;
    (void)results;
    struct tracker *tracker = state;
    for (guint i = 0; i < tracker->held->len; i++)
        write_sample(tracker, &g_array_index(tracker->held, struct held_sample, i), UINT64_MAX);
    g_array_unref(tracker->stack);
    g_array_unref(tracker->held);
    idmap_clear(&tracker->held_indexes);
}

static struct padded_text member(const struct timeline *timeline, const char *lead,
                                 const char *text, const char *tail)
{
    struct buffer buffer = {0};
    buffer_put_string(&buffer, lead);
    jsonl_writer.quote(&buffer, text, strlen(text));
    buffer_put_string(&buffer, tail);
    return padded_text_take(&buffer, timeline->dump->style->texts);
}

bool tracks_write(struct timeline *timeline)
{
    static const struct collector collector = {
        .state_size = sizeof(struct tracker), .begin = begin, .consume = consume, .finish = finish};
    const struct definitions *definitions = timeline->definitions;
    uint32_t count = definitions->function_count;
    g_autofree struct label *labels = timeline->labels = g_new(struct label, count);
    struct names *names = names_new(definitions);
    for (uint32_t i = 0; i < count; i++)
        labels[i] = (struct label){
            member(timeline, ",\"name\":", names_long(names, i), "}"),
            member(timeline, ",\"cat\":", definitions->groups[definitions->functions[i].group].name,
                   "")};
    names_free(names);

    return dump_rescan(timeline->dump, &collector, timeline);
}
