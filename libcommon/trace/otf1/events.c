/* The cursor over a stream's events: lowers its records to events in batches.  */

#include "trace/otf1/lowering.h"
#include "trace/otf1/resolve.h"
#include "trace/pending.h"
#include "util/i18n.h"

/* The key under which otfaux and vtunify note when a message was received.  */
static const char received_time_key[] = "TUD::p2p-received-time";

enum {
    FAMILY_COLLECTIVE,
    FAMILY_FILE
};
enum {
    FILE_ACTION_MASK = 0x1f,
    FILE_FAILED_FLAG = 0x20
};

struct otf1_cursor {
    struct cursor common;
    struct lowering lowering;
    struct pending pending;
    bool has_received_time; /* from a key-value that waits for its record */
    uint64_t received_time;
    bool ended;
    bool has_gap;       /* records were lost, and no event says so yet */
    size_t time_digits; /* of the last time line that the general decoder read */
    struct fast_state fast;
};

/* A record on its way into a batch.  */
struct event_record {
    struct otf1_cursor *cursor;
    struct lowering *lowering;
    const struct line *line;
    struct position at;
    struct batch *batch;
};

static uint64_t number(const struct event_record *record, size_t field)
{
    return record->line->values[field].number;
}

/* Nothing counts by source line, so one that is not defined is no loss.  */
static uint32_t source_line(const struct event_record *record, size_t field)
{
    const struct token *token =
        number(record, field)
            ? tokens_find(&record->lowering->trace->tokens, TOKEN_SOURCE_LINE,
                          record->lowering->stream_id, (uint32_t)number(record, field))
            : NULL;
    return token ? token->index : NO_INDEX;
}

static uint32_t function(const struct event_record *record)
{
    uint32_t index = lowering_index(record->lowering, TOKEN_FUNCTION, number(record, 0));
    id_cache_set(&record->cursor->fast.functions, (uint32_t)number(record, 0), index);
    return index;
}

static void add_enter(const struct event_record *record)
{
    batch_add(record->batch, &record->at, EVENT_ENTER, function(record));
    uint32_t site = source_line(record, 1);
    if (site != NO_INDEX)
        batch_add(record->batch, &record->at, EVENT_CALL_SITE, site);
}

static void add_leave(const struct event_record *record)
{
    batch_add(record->batch, &record->at, EVENT_LEAVE,
              number(record, 0) ? function(record) : NO_INDEX);
}

static void add_other(const struct event_record *record)
{
    batch_add(record->batch, &record->at, EVENT_OTHER, NO_INDEX);
}

static void skip_comment(const struct event_record *record)
{
    diagnostics_skip(record->lowering->reader.text.source.reading->diagnostics, "EventComment", 1);
    add_other(record);
}

static void add_counter(const struct event_record *record)
{
    const struct token *token = lowering_token(record->lowering, TOKEN_COUNTER, number(record, 0));
    struct sample sample = {.counter = token ? token->index : NO_INDEX,
                            .as_unsigned = number(record, 1)};
    if (token && (token->detail & COUNTER_TYPE_MASK) == COUNTER_TYPE_FLOAT) {
        union {
            uint32_t bits;
            float real;
        } single = {(uint32_t)sample.as_unsigned};
        sample.as_real = single.real;
    } else {
        id_cache_set(&record->cursor->fast.counters, (uint32_t)number(record, 0), sample.counter);
    }
    batch_add_sample(record->batch, &record->at, sample);
}

static struct operation message(const struct event_record *record, enum operation_kind kind)
{
    struct operation operation = operation_at(kind, record->at.time);
    operation.peer = lowering_peer(record->lowering, number(record, 0));
    *(kind == OPERATION_SEND ? &operation.sent : &operation.received) = number(record, 1);
    operation.tag = (uint32_t)number(record, 2);
    operation.communicator =
        lowering_reference(record->lowering, TOKEN_COMMUNICATOR, number(record, 3));
    operation.source_line = source_line(record, 4);
    return operation;
}

static void add_send(const struct event_record *record)
{
    struct operation send = message(record, OPERATION_SEND);
    if (record->cursor->has_received_time)
        send.end = MAX(send.begin, record->cursor->received_time);
    batch_add_operation(record->batch, &record->at, &send);
}

static void add_receive(const struct event_record *record)
{
    struct operation receive = message(record, OPERATION_RECEIVE);
    batch_add_operation(record->batch, &record->at, &receive);
}

/* Its communicator, root and bytes start at the field FIRST.  */
static struct operation collective(const struct event_record *record, size_t first)
{
    struct operation operation = operation_at(OPERATION_COLLECTIVE, record->at.time);
    operation.subject = lowering_index(record->lowering, TOKEN_COLLECTIVE, number(record, 0));
    operation.communicator =
        lowering_reference(record->lowering, TOKEN_COMMUNICATOR, number(record, first));
    operation.peer = lowering_peer(record->lowering, number(record, first + 1));
    operation.sent = number(record, first + 2);
    operation.received = number(record, first + 3);
    operation.source_line = source_line(record, 6);
    return operation;
}

static void add_whole_collective(const struct event_record *record)
{
    struct operation operation = collective(record, 1);
    operation.end = add_saturating(operation.begin, number(record, 5));
    batch_add_operation(record->batch, &record->at, &operation);
}

static void begin_operation(const struct event_record *record, uint32_t family, uint64_t match,
                            const struct operation *operation)
{
    if (!pending_begin(&record->cursor->pending,
                       (struct pending_key){match, record->at.process, family}, operation))
        text_report(&record->lowering->reader.text, SEVERITY_WARNING,
                    _("an earlier operation with this matching id never ended; dropped that one"));
    add_other(record);
}

static bool end_operation(const struct event_record *record, uint32_t family, uint64_t match,
                          struct operation *operation)
{
    bool begun = pending_end(&record->cursor->pending,
                             (struct pending_key){match, record->at.process, family}, operation);
    operation->end = record->at.time;
    return begun;
}

static void begin_collective(const struct event_record *record)
{
    struct operation operation = collective(record, 2);
    begin_operation(record, FAMILY_COLLECTIVE, number(record, 1), &operation);
}

static void end_collective(const struct event_record *record)
{
    struct operation operation;
    if (end_operation(record, FAMILY_COLLECTIVE, number(record, 0), &operation)) {
        batch_add_operation(record->batch, &record->at, &operation);
        return;
    }
    text_report(&record->lowering->reader.text, SEVERITY_WARNING,
                _("this collective ends but never began; ignored it"));
    add_other(record);
}

/* Completes OPERATION from the fields for its action and bytes, which start at FIRST.  */
static void add_file_action(const struct event_record *record, struct operation *operation,
                            size_t first)
{
    static const uint8_t kinds[] = {OPERATION_FILE_OPEN, OPERATION_FILE_CLOSE, OPERATION_FILE_READ,
                                    OPERATION_FILE_WRITE, OPERATION_FILE_SEEK};
    uint64_t action = number(record, first) & FILE_ACTION_MASK;
    operation->kind = action < G_N_ELEMENTS(kinds) ? kinds[action] : OPERATION_FILE_OTHER;
    operation->subject = lowering_index(record->lowering, TOKEN_FILE, number(record, 0));
    if (number(record, first) & FILE_FAILED_FLAG)
        operation->flags |= OPERATION_FAILED;
    else if (operation->kind == OPERATION_FILE_READ)
        operation->received = number(record, first + 1);
    else if (operation->kind == OPERATION_FILE_WRITE)
        operation->sent = number(record, first + 1);
    batch_add_operation(record->batch, &record->at, operation);
}

static void add_whole_file_operation(const struct event_record *record)
{
    struct operation operation = operation_at(OPERATION_FILE_OTHER, record->at.time);
    operation.end = add_saturating(operation.begin, number(record, 4));
    operation.source_line = source_line(record, 5);
    add_file_action(record, &operation, 2);
}

static void begin_file_operation(const struct event_record *record)
{
    struct operation operation = operation_at(OPERATION_FILE_OTHER, record->at.time);
    operation.source_line = source_line(record, 1);
    begin_operation(record, FAMILY_FILE, number(record, 0), &operation);
}

static void end_file_operation(const struct event_record *record)
{
    struct operation operation = operation_at(OPERATION_FILE_OTHER, record->at.time);
    if (!end_operation(record, FAMILY_FILE, number(record, 1), &operation))
        text_report(&record->lowering->reader.text, SEVERITY_WARNING,
                    _("this file operation ends but never began; counted it without time"));
    add_file_action(record, &operation, record->line->type == OTF1_OLD_FILE_END ? 2 : 3);
}

static void add_transfer(const struct event_record *record)
{
    enum operation_kind kind = record->line->type == OTF1_GET ? OPERATION_GET : OPERATION_PUT;
    struct operation operation = operation_at(kind, record->at.time);
    operation.peer = lowering_peer(record->lowering, number(record, 1));
    operation.communicator =
        lowering_reference(record->lowering, TOKEN_COMMUNICATOR, number(record, 2));
    operation.tag = (uint32_t)number(record, 3);
    *(kind == OPERATION_PUT ? &operation.sent : &operation.received) = number(record, 4);
    operation.source_line = source_line(record, 5);
    batch_add_operation(record->batch, &record->at, &operation);
}

static void add_transfer_end(const struct event_record *record)
{
    const struct definitions *definitions = record->lowering->trace->common.definitions;
    struct operation operation = operation_at(OPERATION_TRANSFER_DONE, record->at.time);
    if (record->at.process != NO_INDEX &&
        definitions->processes[record->at.process].kind == PROCESS_DEVICE)
        batch_add_operation(record->batch, &record->at, &operation);
    else
        add_other(record);
}

/* Snapshots have none: they are not events.  */
static void (*const handlers[OTF1_KIND_COUNT])(const struct event_record *record) = {
    [OTF1_ENTER] = add_enter,
    [OTF1_LEAVE] = add_leave,
    [OTF1_SEND] = add_send,
    [OTF1_RECEIVE] = add_receive,
    [OTF1_COUNTER] = add_counter,
    [OTF1_COLLECTIVE] = add_whole_collective,
    [OTF1_COLLECTIVE_BEGIN] = begin_collective,
    [OTF1_COLLECTIVE_END] = end_collective,
    [OTF1_FILE_OPERATION] = add_whole_file_operation,
    [OTF1_FILE_BEGIN] = begin_file_operation,
    [OTF1_FILE_END] = end_file_operation,
    [OTF1_OLD_FILE_BEGIN] = begin_file_operation,
    [OTF1_OLD_FILE_END] = end_file_operation,
    [OTF1_PUT] = add_transfer,
    [OTF1_PUT_REMOTE_END] = add_transfer,
    [OTF1_GET] = add_transfer,
    [OTF1_TRANSFER_END] = add_transfer_end,
    [OTF1_PROCESS_BEGIN] = add_other,
    [OTF1_PROCESS_END] = add_other,
    [OTF1_COMMENT] = skip_comment,
    [OTF1_NO_OP] = add_other,
};

static void note_key_value(struct otf1_cursor *cursor, const struct field_value *values)
{
    if (values[1].number != KEY_TYPE_U64 || cursor->has_received_time)
        return;
    const struct token *key = lowering_token(&cursor->lowering, TOKEN_KEY, values[0].number);
    cursor->has_received_time = key && strcmp(key->name, received_time_key) == 0;
    cursor->received_time = values[2].number;
}

static struct position position(const struct lowering *lowering)
{
    const struct reader *reader = &lowering->reader;
    return (struct position){reader->context.time, reader->text.line, lowering->process};
}

/* Whether a record that came now would be used.  */
static bool is_in_context(const struct lowering *lowering)
{
    return lowering->process != NO_INDEX && lowering->reader.context.has_time &&
           !lowering->reader.text.after_gap;
}

/* Passes over a record that a scan for calls has no use for.  Returns false at any other line.  */
static bool skip_record(struct lowering *lowering, struct batch *batch)
{
    if (!is_beside_calls(*lowering->reader.text.next) || !is_in_context(lowering))
        return false;
    const char *end = NULL;
    text_take_line(&lowering->reader.text, &end);
    reader_count_record(&lowering->reader);
    struct position at = position(lowering);
    batch_add(batch, &at, EVENT_OTHER, NO_INDEX);
    return true;
}

static void lower_line(struct otf1_cursor *cursor, const struct line *line, struct batch *batch)
{
    struct lowering *lowering = &cursor->lowering;
    if (line->type == KEY_VALUE) {
        note_key_value(cursor, line->values);
        return;
    }
    if (handlers[line->type])
        handlers[line->type](
            &(struct event_record){cursor, lowering, line, position(lowering), batch});
    cursor->has_received_time = false;
}

static void read_general(struct otf1_cursor *cursor, struct batch *batch)
{
    struct lowering *lowering = &cursor->lowering;
    const struct reader *reader = &lowering->reader;
    if (cursor->fast.calls_only && skip_record(lowering, batch))
        return;
    struct line line;
    cursor->has_gap |= reader->text.after_gap;
    if (lowering_read(lowering, &line))
        lower_line(cursor, &line, batch);
    else if (line.kind == LINE_RECORD)
        cursor->has_received_time = false;
    else if (line.kind == LINE_TIME)
        cursor->time_digits = CLAMP((size_t)(reader->text.next - reader->start) - 1, 1, 16);
}

/* Returns whether the next line is worth another try.  */
static bool read_fast(struct otf1_cursor *cursor, struct batch *batch)
{
    struct lowering *lowering = &cursor->lowering;
    struct reader *reader = &lowering->reader;
    struct context_pattern *pattern = &cursor->fast.context;
    if (pattern->time_digits != cursor->time_digits ||
        pattern->process_id != reader->context.process_id)
        context_pattern_set(pattern, cursor->time_digits, reader->context.process_id);
    uint32_t first = batch->event_count;
    struct line line;
    bool decoded = lowering->trace->fast_path(&cursor->fast, &reader->text, &reader->context.time,
                                              batch, &line);
    if (batch->event_count > first) {
        batch_assign(batch, lowering->process, first);
        cursor->has_received_time = false;
    }
    if (batch->event_count > first || decoded)
        reader_count_record(reader);
    if (decoded)
        lower_line(cursor, &line, batch);
    return decoded || reader->text.next == reader->text.end;
}

static bool allows_fast_path(const struct lowering *lowering)
{
    return lowering->trace->fast_path && is_in_context(lowering) &&
           !lowering->reader.context.behind;
}

static void end_stream(struct otf1_cursor *cursor, struct batch *batch)
{
    struct lowering *lowering = &cursor->lowering;
    const struct context *context = &lowering->reader.context;
    reader_check_ending(&lowering->reader, lowering->trace->tokens.version);
    cursor->ended = true;
    /* A time stamp whose record was cut off still shows that the process was alive.  */
    bool alone = lowering->trace->common.streams[lowering->stream].process_count == 1;
    if (context->time > context->record_time && lowering->process != NO_INDEX &&
        (alone || context->lines >= 2)) {
        struct position at = position(lowering);
        batch_add(batch, &at, EVENT_OTHER, NO_INDEX);
    }
}

static void add_unfinished(struct otf1_cursor *cursor, struct batch *batch)
{
    struct position at = position(&cursor->lowering);
    struct operation operation;
    while (batch_has_room(batch, at.line) &&
           pending_take_unfinished(&cursor->pending, &at.process, &operation)) {
        at.time = operation.begin;
        if (operation.kind == OPERATION_COLLECTIVE) {
            text_report(&cursor->lowering.reader.text, SEVERITY_WARNING,
                        _("a collective never ends; ended it at the process's last time stamp"));
            batch_add_operation(batch, &at, &operation);
        } else {
            text_report(&cursor->lowering.reader.text, SEVERITY_WARNING,
                        _("a file operation never ends, so its file is not known; ignored it"));
        }
    }
}

static bool read_cursor(struct cursor *common, struct batch *batch, GError **error)
{
    struct otf1_cursor *cursor = (struct otf1_cursor *)common;
    struct reader *reader = &cursor->lowering.reader;
    batch_reset(batch);
    for (bool stuck = false; !cursor->ended && batch_has_room(batch, reader->text.line);) {
        if (!reader_has_line(reader, error)) {
            if (reader->failed)
                return false;
            end_stream(cursor, batch);
        } else if (cursor->has_gap && is_in_context(&cursor->lowering)) {
            struct position at = position(&cursor->lowering);
            batch_add(batch, &at, EVENT_GAP, NO_INDEX);
            cursor->has_gap = false;
        } else if (!stuck && allows_fast_path(&cursor->lowering)) {
            stuck = !read_fast(cursor, batch);
        } else {
            read_general(cursor, batch);
            stuck = false;
        }
    }
    if (cursor->ended)
        add_unfinished(cursor, batch);
    return true;
}

static uint64_t earliest_pending(const struct cursor *common)
{
    return pending_since(&((const struct otf1_cursor *)common)->pending);
}

static bool use_thread(struct cursor *common)
{
    return source_use_thread(&((struct otf1_cursor *)common)->lowering.reader.text.source);
}

static uint64_t pack_cursor(struct serializer *state, struct cursor *common)
{
    struct otf1_cursor *cursor = (struct otf1_cursor *)common;
    struct text_position text = text_tell(&cursor->lowering.reader.text);
    pack_value(state, &text);
    if (serializer_unpacks(state))
        text_seek(&cursor->lowering.reader.text, &text);
    pack_value(state, &cursor->lowering.reader.context);
    pack_value(state, &cursor->lowering.process);
    pack_value(state, &cursor->has_received_time);
    pack_value(state, &cursor->received_time);
    pack_value(state, &cursor->ended);
    pack_value(state, &cursor->has_gap);
    pending_pack(state, &cursor->pending);
    return text.chunk.offset;
}

static struct cursor *open_cursor(const struct trace *trace, uint32_t stream,
                                  struct reading *reading)
{
    struct otf1_cursor *cursor = g_new0(struct otf1_cursor, 1);
    lowering_open(&cursor->lowering, trace, stream, FILE_EVENTS, reading);
    cursor->time_digits = 1;
    fast_state_init(&cursor->fast);
    cursor->fast.calls_only = reading->calls_only;
    return &cursor->common;
}

static void close_cursor(struct cursor *common)
{
    struct otf1_cursor *cursor = (struct otf1_cursor *)common;
    lowering_close(&cursor->lowering);
    pending_clear(&cursor->pending);
    g_free(cursor);
}

const struct cursor_format otf1_cursor_format = {open_cursor,      read_cursor, pack_cursor,
                                                 earliest_pending, use_thread,  close_cursor};
