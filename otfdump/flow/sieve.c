#include "otfdump/flow/sieve.h"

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

void sieve_init(struct sieve *sieve, const struct style *style)
{
    const struct settings *settings = style->settings;
    const struct record_trace *trace = style->trace;
    *sieve = (struct sieve){
        .settings = settings,
        .trace = trace,
        .verdicts = stable_verdicts(settings, trace),
        .has_range =
            settings->has_ticks || settings->interval.has_from || settings->interval.has_to,
        .range = settings->has_ticks
                     ? settings->ticks
                     : interval_ticks(&settings->interval, style->origin, trace->ticks_per_second),
        .wanted_kinds = g_new(bool, trace->kind_count),
    };
    calls_init(&sieve->calls, trace, sieve->verdicts, settings->unordered);
    sieve->filters = settings->quiet || settings->ignored->len || settings->processes ||
                     settings->has_numbers || sieve->has_range;
    for (uint32_t i = 0; i < trace->kind_count; i++) {
        sieve->wanted_kinds[i] = wants_kind(settings, &trace->kinds[i]);
        sieve->filters |= !sieve->wanted_kinds[i];
    }
}

void sieve_clear(struct sieve *sieve)
{
    calls_clear(&sieve->calls);
    g_free(sieve->verdicts);
    g_free(sieve->wanted_kinds);
}

static void each_name_in(const struct value *value, void (*note)(void *data, uint32_t definition),
                         void *data)
{
    if (value->type == VALUE_NAME && value->definition != NO_INDEX)
        note(data, value->definition);
    for (uint32_t i = 0; value_has_items(value) && i < value->length; i++)
        each_name_in(&value->items[i], note, data);
}

void sieve_each_name(const struct record *record, const struct record_kind *kind,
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

static bool is_selected(const struct sieve *sieve, const struct record *record)
{
    const struct idlist *processes = sieve->settings->processes;
    if (processes && !(record->has_process && idlist_contains(processes, record->process_id)))
        return false;
    return !sieve->has_range || (record->has_time && record->time >= sieve->range.from &&
                                 record->time < sieve->range.to);
}

static bool is_counted_in(struct sieve *sieve)
{
    const struct bounds *numbers = &sieve->settings->numbers;
    sieve->number++;
    sieve->finished = sieve->number >= numbers->last;
    return sieve->number >= numbers->first && sieve->number <= numbers->last;
}

/* CALL is the one that RECORD begins, ends or is in.  */
static bool passes(struct sieve *sieve, struct record *record, const struct frame *call)
{
    const struct settings *settings = sieve->settings;
    const struct record_kind *kind = &sieve->trace->kinds[record->kind];
    bool in_stream = sieve->trace->files[record->file].section >= SECTION_EVENTS;
    bool is_call = kind->trait == TRAIT_ENTER || kind->trait == TRAIT_LEAVE;
    bool in_start_up = call->around & VERDICT_STARTS_UP;
    if (in_stream && !is_selected(sieve, record))
        return false;
    if (is_call && (call->own & VERDICT_IGNORED ||
                    (settings->quiet && in_start_up && call->own & VERDICT_DOES_IO)))
        return false;
    if (settings->no_keys)
        record->keys.length = 0;
    if (settings->ignored->len && !stable_ignore(record, kind, sieve->verdicts))
        return false;
    if (settings->quiet && !stable_reduce(record, sieve->trace, sieve->verdicts, call->around))
        return false;
    if (in_stream && sieve->used)
        sieve_each_name(record, kind, note_use, sieve->used);
    /* -q sorts, so it does its own counting.  */
    return sieve->wanted_kinds[record->kind] &&
           (!settings->has_numbers || settings->quiet || is_counted_in(sieve));
}

bool sieve_block(struct sieve *sieve, struct record_block *block, GError **error)
{
    static const struct frame outside = {.function = NO_INDEX};
    if (!block->count)
        return true;
    const struct record_kind *kinds = sieve->trace->kinds;
    bool has_calls = sieve->trace->files[block->records[0].file].section == SECTION_EVENTS;
    struct record *kept = block->records;
    for (struct record *record = block->records, *end = record + block->count; record < end;
         record++) {
        const struct frame *call = &outside;
        if (has_calls && record->has_process)
            call = calls_follow(&sieve->calls, record, kinds[record->kind].trait, error);
        if (!call)
            return false;
        if (sieve->filters && passes(sieve, record, call))
            *kept++ = *record;
    }
    if (sieve->filters)
        block->count = (size_t)(kept - block->records);
    return true;
}
