#include "trace/otf2/cursor.h"

#include "util/i18n.h"

struct overflow *cursor_overflow(struct otf2_cursor *cursor, enum event_kind kind)
{
    g_array_append_vals(cursor->overflow, &(struct overflow){cursor->at.time, .kind = kind}, 1);
    return &g_array_index(cursor->overflow, struct overflow, cursor->overflow->len - 1);
}

void cursor_add_sample(struct otf2_cursor *cursor, struct sample sample)
{
    if (G_UNLIKELY(cursor_is_full(cursor)))
        cursor_overflow(cursor, EVENT_SAMPLE)->sample = sample;
    else
        batch_add_sample(cursor->batch, &cursor->at, sample);
}

static void take_overflow(struct otf2_cursor *cursor)
{
    struct position at = cursor->at;
    while (cursor->overflow_taken < cursor->overflow->len && !cursor_is_full(cursor)) {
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

uint32_t cursor_missing(struct otf2_cursor *cursor, enum family kind, uint32_t id)
{
    if (idmap_add(&cursor->missing, idmap_pair(kind, id), 0)) {
        struct missing_id missing = {id, cursor->at.line, kind, cursor->common.stream};
        g_array_append_val(cursor->reading->missing, missing);
    }
    return NO_INDEX;
}

void cursor_open_helper(struct otf2_cursor *cursor, uint32_t stream, struct otf2_decoder *helper)
{
    otf2_chunks_rest(&cursor->decoder.chunks);
    otf2_decoder_open(
        helper, &cursor->trace->anchor,
        (struct otf2_file){cursor->trace->common.streams[stream].path, .content = CONTENT_EVENTS});
}

void otf2_list_lowerings(struct otf2_trace *trace)
{
    /* Calls need the first three: switches between tasks decide which call a leave belongs to.  */
    static const struct lowering *const lists[] = {
        clock_lowerings,  call_lowerings, thread_lowerings, communication_lowerings,
        window_lowerings, io_lowerings,   metric_lowerings};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const struct lowering *lowering = lists[i]; lowering->lower; lowering++) {
            trace->lowerings[false][lowering->row] = lowering;
            trace->lowerings[true][lowering->row] = i < 3 ? lowering : NULL;
        }
    }
}

static struct cursor *open_cursor(const struct trace *common, uint32_t stream,
                                  struct reading *reading)
{
    const struct otf2_trace *trace = (const struct otf2_trace *)common;
    struct otf2_cursor *cursor = g_new0(struct otf2_cursor, 1);
    cursor->trace = trace;
    cursor->lookup = &trace->lookup;
    cursor->reading = reading;
    cursor->blank = operation_at(OPERATION_OPAQUE, 0);
    /* An empty entry has an id that belongs elsewhere.  */
    cursor->regions[0].id = 1;
    cursor->at.process = common->streams[stream].processes[0];
    cursor->rank = definitions_rank_of(common->definitions, cursor->at.process);
    cursor->overflow = g_array_new(FALSE, FALSE, sizeof(struct overflow));
    cursor->frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
    cursor->open_at_gap = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    cursor->path = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    otf2_decoder_open(&cursor->decoder, &trace->anchor,
                      (struct otf2_file){common->streams[stream].path, CONTENT_EVENTS,
                                         .buffer_size = reading->buffer_size,
                                         .diagnostics = reading->diagnostics});
    lower_replace_lost_offsets(cursor, stream);
    return &cursor->common;
}

static void report_skipped(const struct otf2_cursor *cursor)
{
    for (unsigned type = 0; type <= UINT8_MAX; type++) {
        if (!cursor->skipped[type])
            continue;
        enum otf2_row row = otf2_row_of(CONTENT_EVENTS, (uint8_t)type);
        char name[sizeof "Unknown255"];
        g_snprintf(name, sizeof name, "Unknown%u", type);
        diagnostics_skip(cursor->reading->diagnostics,
                         row == ROW_Unknown ? name : otf2_kinds[row].name, cursor->skipped[type]);
    }
}

static void close_cursor(struct cursor *common)
{
    struct otf2_cursor *cursor = (struct otf2_cursor *)common;
    if (!cursor->reading->calls_only)
        report_skipped(cursor);
    otf2_decoder_close(&cursor->decoder);
    g_array_unref(cursor->overflow);
    g_array_unref(cursor->frames);
    g_array_unref(cursor->open_at_gap);
    g_array_unref(cursor->path);
    idmap_clear(&cursor->missing);
    idmap_clear(&cursor->remote_sides);
    pending_clear(&cursor->pending);
    g_free(cursor);
}

static void add_unfinished(struct otf2_cursor *cursor)
{
    struct operation operation;
    for (size_t family = 0; family < COLLECTIVE_FAMILY_COUNT; family++)
        if (cursor->state.begun[family].active)
            cursor_warn_of_unended(cursor);
    for (uint32_t unused; pending_take_unfinished(&cursor->pending, &unused, &operation);) {
        if (operation.kind == OPERATION_COLLECTIVE) {
            if (!cursor->lookup->has_threads)
                cursor_warn_of_unended(cursor);
            continue;
        }
        cursor_warn(cursor,
                    _("a file operation never ends; ended it at the process's last time stamp"));
        operation.end = cursor->at.time;
        operation.flags &= (uint16_t)~OPERATION_UNFINISHED;
        *cursor_add_operation(cursor, operation.kind) = operation;
    }
}

static void finish(struct otf2_cursor *cursor)
{
    cursor->state.finished = true;
    lower_finish_clock(cursor);
    lower_finish_calls(cursor);
    add_unfinished(cursor);
}

static void lower_next(struct otf2_cursor *cursor)
{
    struct otf2_record record;
    if (!otf2_decoder_next(&cursor->decoder, &record)) {
        finish(cursor);
        return;
    }
    if (G_UNLIKELY(record.number != cursor->at.line + 1))
        lower_gap(cursor, &record);
    cursor->at.line = record.number;
    if (G_LIKELY(record.time >= cursor->at.time && record.time < cursor->state.fast_until))
        cursor->at.time = record.time;
    else
        lower_time(cursor, record.time);
    lower_record(cursor, &record);
}

static uint64_t offset_of(const struct otf2_cursor *cursor)
{
    return otf2_chunks_offset(&cursor->decoder.chunks, cursor->decoder.chunks.next);
}

static void tell_progress(struct otf2_cursor *cursor)
{
    uint64_t size = cursor->trace->common.streams[cursor->common.stream].size;
    uint64_t bytes = cursor->state.finished ? size : MIN(offset_of(cursor), size);
    cursor->reading->bytes_read += bytes - cursor->bytes_told;
    cursor->bytes_told = bytes;
}

static bool read_cursor(struct cursor *common, struct batch *batch, GError **error)
{
    struct otf2_cursor *cursor = (struct otf2_cursor *)common;
    cursor->batch = batch;
    do {
        batch_reset(batch);
        batch->first_line = cursor->at.line;
        batch_assign(batch, cursor->at.process, 0);
        take_overflow(cursor);
        while (!cursor_is_full(cursor) && !cursor->state.finished) {
            lower_fast(cursor);
            if (!cursor_is_full(cursor))
                lower_next(cursor);
        }
    } while (!batch->event_count && (cursor->overflow->len || !cursor->state.finished));
    batch->run_count = batch->event_count > 0;
    tell_progress(cursor);
    return otf2_decoder_check(&cursor->decoder, error);
}

static uint64_t pack_cursor(struct serializer *serializer, struct cursor *common)
{
    struct otf2_cursor *cursor = (struct otf2_cursor *)common;
    uint64_t offset = offset_of(cursor);
    pack_value(serializer, &offset);
    if (serializer_unpacks(serializer))
        otf2_chunks_seek(&cursor->decoder.chunks, offset);
    pack_value(serializer, &cursor->bytes_told);
    pack_value(serializer, &cursor->decoder.chunks.at);
    pack_value(serializer, &cursor->decoder.segment);
    pack_value(serializer, &cursor->at);
    pack_value(serializer, &cursor->state);
    pack_array(serializer, cursor->overflow);
    pack_value(serializer, &cursor->overflow_taken);
    pack_array(serializer, cursor->frames);
    pack_array(serializer, cursor->open_at_gap);
    pending_pack(serializer, &cursor->pending);
    return offset;
}

static uint64_t earliest_pending(const struct cursor *common)
{
    const struct otf2_cursor *cursor = (const struct otf2_cursor *)common;
    uint64_t earliest = pending_since(&cursor->pending);
    for (size_t i = 0; i < COLLECTIVE_FAMILY_COUNT; i++)
        if (cursor->state.begun[i].active)
            earliest = MIN(earliest, cursor->state.begun[i].time);
    for (guint i = cursor->overflow_taken; i < cursor->overflow->len; i++) {
        const struct overflow *next = &g_array_index(cursor->overflow, struct overflow, i);
        if (next->kind == EVENT_OPERATION)
            earliest = MIN(earliest, next->operation.begin);
    }
    return earliest;
}

const struct cursor_format otf2_cursor_format = {open_cursor,      read_cursor, pack_cursor,
                                                 earliest_pending, NULL,        close_cursor};
