#include "otfdump/flow/filter.h"

static bool wants_kind(const struct settings *settings, const struct record_kind *kind)
{
    if (kind->trait == TRAIT_SNAPSHOT && settings->skipped[SECTION_SNAPSHOTS])
        return false;
    /* A poll may succeed at once, so not even the presence of a failed one is sure.  */
    if (kind->trait == TRAIT_EMPTY_POLL && settings->unordered)
        return false;
    for (guint i = 0; i < settings->records->len; i++)
        if (g_array_index(settings->records, int, i) == kind->number)
            return true;
    return !settings->records->len;
}

void record_filter_init(struct record_filter *filter, const struct style *style)
{
    const struct settings *settings = style->settings;
    const struct record_trace *trace = style->trace;
    *filter = (struct record_filter){
        .settings = settings,
        .trace = trace,
        .verdicts = stable_verdicts(settings, trace),
        .has_range = settings_limit_time(settings),
        .range = settings->has_ticks
                     ? settings->ticks
                     : interval_ticks(&settings->interval, style->origin, trace->ticks_per_second),
        .wanted_kinds = g_new(bool, trace->kind_count),
    };
    calls_init(&filter->calls, trace, filter->verdicts, settings->unordered);
    filter->may_drop = settings->quiet || settings->ignored->len || settings->processes ||
                       settings->has_numbers || filter->has_range;
    for (uint32_t i = 0; i < trace->kind_count; i++) {
        filter->wanted_kinds[i] = wants_kind(settings, &trace->kinds[i]);
        filter->may_drop |= !filter->wanted_kinds[i];
    }
}

void record_filter_clear(struct record_filter *filter)
{
    calls_clear(&filter->calls);
    g_free(filter->verdicts);
    g_free(filter->wanted_kinds);
}

static void each_name_in(const struct value *value, void (*note)(void *data, uint32_t definition),
                         void *data)
{
    if (value->type == VALUE_NAME && value->definition != NO_INDEX)
        note(data, value->definition);
    for (uint32_t i = 0; value_has_items(value) && i < value->length; i++)
        each_name_in(&value->items[i], note, data);
}

void record_each_name(const struct record *record, const struct record_kind *kind,
                      void (*note)(void *data, uint32_t definition), void *data)
{
    for (unsigned i = 0; i < kind->field_count; i++)
        if (!(kind->fields[i].flags & RECORD_VARIES))
            each_name_in(&record->values[i], note, data);
    each_name_in(&record->keys, note, data);
}

static void note_use(void *used, uint32_t definition)
{
    ((bool *)used)[definition] = true;
}

static bool is_selected(const struct record_filter *filter, const struct record *record)
{
    const struct idlist *processes = filter->settings->processes;
    if (processes && !(record->has_process && idlist_contains(processes, record->process_id)))
        return false;
    return !filter->has_range || (record->has_time && record->time >= filter->range.from &&
                                  record->time < filter->range.to);
}

static bool is_counted_in(struct record_filter *filter)
{
    const struct bounds *numbers = &filter->settings->numbers;
    filter->number++;
    filter->finished = filter->number >= numbers->last;
    return filter->number >= numbers->first && filter->number <= numbers->last;
}

/* CALL is the one that RECORD begins, ends or is in.  */
static bool passes(struct record_filter *filter, struct record *record, const struct frame *call)
{
    const struct settings *settings = filter->settings;
    const struct record_kind *kind = &filter->trace->kinds[record->kind];
    bool in_stream = filter->trace->files[record->file].section >= SECTION_EVENTS;
    bool is_call = kind->trait == TRAIT_ENTER || kind->trait == TRAIT_LEAVE;
    bool in_start_up = call->around & VERDICT_STARTS_UP;
    if (in_stream && !is_selected(filter, record))
        return false;
    filter->selected_any |= in_stream;
    if (is_call && (call->own & VERDICT_IGNORED ||
                    (settings->quiet && in_start_up && call->own & VERDICT_DOES_IO)))
        return false;
    if (settings->no_keys)
        record->keys.length = 0;
    if (settings->ignored->len && !stable_ignore(record, kind, filter->verdicts))
        return false;
    if (settings->quiet && !stable_reduce(record, filter->trace, filter->verdicts, call->around))
        return false;
    if (in_stream && filter->used)
        record_each_name(record, kind, note_use, filter->used);
    /* -q sorts, so it does its own counting.  */
    return filter->wanted_kinds[record->kind] &&
           (!settings->has_numbers || settings->quiet || is_counted_in(filter));
}

bool record_filter_apply(struct record_filter *filter, struct record_block *block, GError **error)
{
    static const struct frame outside = {.function = NO_INDEX};
    if (!block->count)
        return true;
    const struct record_kind *kinds = filter->trace->kinds;
    bool has_calls = filter->trace->files[block->records[0].file].section == SECTION_EVENTS;
    struct record *kept = block->records;
    for (struct record *record = block->records, *end = record + block->count; record < end;
         record++) {
        const struct frame *call = &outside;
        if (has_calls && record->has_process)
            call = calls_follow(&filter->calls, record, kinds[record->kind].trait, error);
        if (!call)
            return false;
        if (filter->may_drop && passes(filter, record, call))
            *kept++ = *record;
    }
    if (filter->may_drop)
        block->count = (size_t)(kept - block->records);
    filter->kept |= block->count > 0;
    return true;
}

bool record_filter_is_past(const struct record_filter *filter, const struct record_block *block)
{
    if (!filter->has_range || filter->settings->strict || !block->count ||
        filter->trace->files[block->records[0].file].section < SECTION_EVENTS)
        return false;
    /* One time stamp alone may be corrupt.  */
    for (size_t i = 0; i < block->count; i++)
        if (!block->records[i].has_time || block->records[i].time < filter->range.to)
            return false;
    return true;
}
