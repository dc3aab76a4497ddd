#include "trace/otf2/cursor.h"

#include "util/i18n.h"

struct overflow {
    uint64_t time;
    enum event_kind kind;
    union {
        uint32_t ref;
        struct sample sample;
        struct operation operation;
    };
};

static bool is_full(const struct otf2_cursor *cursor)
{
    return cursor->batch->event_count == BATCH_EVENTS;
}

static OTF2_CallbackCode put_off(struct otf2_cursor *cursor, const struct overflow *overflow)
{
    g_array_append_vals(cursor->overflow, overflow, 1);
    return OTF2_CALLBACK_INTERRUPT;
}

OTF2_CallbackCode cursor_add(struct otf2_cursor *cursor, enum event_kind kind, uint32_t ref)
{
    if (is_full(cursor))
        return put_off(cursor, &(struct overflow){cursor->at.time, kind, .ref = ref});
    batch_add(cursor->batch, &cursor->at, kind, ref);
    return cursor_status(cursor);
}

OTF2_CallbackCode cursor_add_sample(struct otf2_cursor *cursor, struct sample sample)
{
    if (is_full(cursor))
        return put_off(cursor, &(struct overflow){cursor->at.time, EVENT_SAMPLE, .sample = sample});
    batch_add_sample(cursor->batch, &cursor->at, sample);
    return cursor_status(cursor);
}

OTF2_CallbackCode cursor_add_operation(struct otf2_cursor *cursor,
                                       const struct operation *operation)
{
    if (is_full(cursor))
        return put_off(
            cursor, &(struct overflow){cursor->at.time, EVENT_OPERATION, .operation = *operation});
    batch_add_operation(cursor->batch, &cursor->at, operation);
    return cursor_status(cursor);
}

static void take_overflow(struct otf2_cursor *cursor)
{
    struct position at = cursor->at;
    while (cursor->overflow_taken < cursor->overflow->len && !is_full(cursor)) {
        const struct overflow *next =
            &g_array_index(cursor->overflow, struct overflow, cursor->overflow_taken++);
        at.time = next->time;
        if (next->kind == EVENT_SAMPLE)
            batch_add_sample(cursor->batch, &at, next->sample);
        else if (next->kind == EVENT_OPERATION)
            batch_add_operation(cursor->batch, &at, &next->operation);
        else
            batch_add(cursor->batch, &at, next->kind, next->ref);
    }
    if (cursor->overflow_taken == cursor->overflow->len)
        g_array_set_size(cursor->overflow, cursor->overflow_taken = 0);
}

uint32_t cursor_missing(struct otf2_cursor *cursor, enum entry_kind kind, uint32_t id)
{
    if (idmap_get(&cursor->missing, idmap_pair(kind, id)) == NO_INDEX) {
        idmap_set(&cursor->missing, idmap_pair(kind, id), 0);
        struct missing_id missing = {id, cursor->at.line, kind, cursor->stream};
        g_array_append_val(cursor->reading->missing, missing);
    }
    return NO_INDEX;
}

static const struct stream *stream_of(const struct otf2_cursor *cursor)
{
    return &cursor->trace->common.streams[cursor->stream];
}

struct place cursor_place(const struct otf2_cursor *cursor)
{
    return (struct place){stream_of(cursor)->path, cursor->at.line};
}

struct place cursor_trace_place(const struct otf2_cursor *cursor)
{
    return (struct place){cursor->trace->anchor, 0};
}

OTF2_EvtReaderCallbacks *otf2_cursor_callbacks(bool calls_only)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    records_set_counting(callbacks);
    records_set_clock(callbacks);
    records_set_calls(callbacks);
    if (calls_only)
        return callbacks;
    records_set_communication(callbacks);
    records_set_io(callbacks);
    records_set_metrics(callbacks);
    return callbacks;
}

static struct otf2_cursor *open_with(const struct otf2_trace *trace, uint32_t stream,
                                     struct reading *reading,
                                     const OTF2_EvtReaderCallbacks *callbacks)
{
    struct otf2_cursor *cursor = g_new(struct otf2_cursor, 1);
    uint32_t process = trace->common.streams[stream].processes[0];
    *cursor = (struct otf2_cursor){.common = {trace->common.format},
                                   .at = {.process = process},
                                   .function_of_region = trace->lookup.function_of_region,
                                   .trace = trace,
                                   .lookup = &trace->lookup,
                                   .reading = reading,
                                   .stream = stream,
                                   .events = {.ended = true},
                                   .overflow = g_array_new(FALSE, FALSE, sizeof(struct overflow)),
                                   .frames = g_array_new(FALSE, FALSE, sizeof(struct frame)),
                                   .path = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    if (!otf2_open_archive(&cursor->archive, trace->anchor, NULL)) {
        diagnostics_add(reading->diagnostics, SEVERITY_DAMAGE, cursor_place(cursor),
                        _("cannot be read, as %s can no longer be opened; going on without it"),
                        trace->anchor);
        return cursor;
    }
    OTF2_LocationRef location = trace->common.definitions->processes[process].native_id;
    otf2_read_local_definitions(&cursor->archive, location, NULL, NULL, reading->diagnostics);
    otf2_events_open(&cursor->events, &cursor->archive, location, callbacks, cursor,
                     reading->diagnostics);
    return cursor;
}

struct cursor *otf2_cursor_open(const struct trace *common, uint32_t stream,
                                struct reading *reading)
{
    const struct otf2_trace *trace = (const struct otf2_trace *)common;
    return &open_with(trace, stream, reading,
                      reading->calls_only ? trace->call_callbacks : trace->callbacks)
                ->common;
}

void otf2_cursor_close(struct cursor *common)
{
    struct otf2_cursor *cursor = (struct otf2_cursor *)common;
    otf2_events_close(&cursor->events);
    otf2_close_archive(&cursor->archive);
    g_array_unref(cursor->overflow);
    g_array_unref(cursor->frames);
    g_array_unref(cursor->path);
    idmap_clear(&cursor->missing);
    idmap_clear(&cursor->remote_sides);
    pending_clear(&cursor->pending);
    g_free(cursor);
}

uint64_t cursor_probe_time(const struct otf2_cursor *cursor)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    records_set_counting(callbacks);
    struct reading unheard = {.diagnostics = diagnostics_new()};
    struct otf2_cursor *probe = open_with(cursor->trace, cursor->stream, &unheard, callbacks);
    g_autofree struct batch *batch = g_new(struct batch, 1);
    probe->batch = batch;
    probe->probing = true;
    do
        batch_reset(batch);
    while (otf2_events_read(&probe->events, 1) && !probe->has_time);
    uint64_t time = probe->at.time;
    otf2_cursor_close(&probe->common);
    diagnostics_free(unheard.diagnostics);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    return time;
}

static void add_unfinished(struct otf2_cursor *cursor)
{
    struct operation operation;
    for (uint32_t unused; pending_take_unfinished(&cursor->pending, &unused, &operation);) {
        if (operation.kind == OPERATION_COLLECTIVE) {
            cursor_warn(cursor, _("a collective never ends, so its kind is not known; ignored it"));
            continue;
        }
        cursor_warn(cursor,
                    _("a file operation never ends; ended it at the process's last time stamp"));
        operation.end = cursor->at.time;
        operation.flags &= (uint16_t)~OPERATION_UNFINISHED;
        cursor_add_operation(cursor, &operation);
    }
}

static void finish(struct otf2_cursor *cursor)
{
    cursor->finished = true;
    records_finish_clock(cursor);
    records_finish_calls(cursor);
    records_finish_communication(cursor);
    add_unfinished(cursor);
}

static void tell_progress(struct otf2_cursor *cursor)
{
    const struct otf2_events *events = &cursor->events;
    uint64_t bytes = stream_of(cursor)->size;
    if (!events->ended)
        bytes = (uint64_t)((uint128)bytes * events->position / MAX(events->extent.records, 1));
    cursor->reading->bytes_read += bytes - cursor->bytes_told;
    cursor->bytes_told = bytes;
}

bool otf2_cursor_read(struct cursor *common, struct batch *batch, GError **error G_GNUC_UNUSED)
{
    struct otf2_cursor *cursor = (struct otf2_cursor *)common;
    cursor->batch = batch;
    do {
        batch_reset(batch);
        batch->first_line = cursor->at.line;
        take_overflow(cursor);
        if (!is_full(cursor) && !cursor->finished &&
            !otf2_events_read(&cursor->events, BATCH_EVENTS))
            finish(cursor);
    } while (!batch->event_count && !cursor->finished);
    /* The commonest records do not stop to say whose they are.  */
    batch->runs[0] = (struct run){cursor->at.process, 0};
    batch->run_count = batch->event_count > 0;
    tell_progress(cursor);
    return true;
}
