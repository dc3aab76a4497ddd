/* The cursor over a stream's events.  */

#include "trace/otf1/context.h"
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
    struct context context;
    struct pending pending;
    bool has_keys; /* key-values wait for their record */
    bool has_received_time;
    uint64_t received_time;
    bool ended;
    bool fast_ready; /* "fast" knows the line of this process: */
    uint32_t fast_process_id;
    struct fast_state fast;
};

/* A record on its way into a batch.  */
struct parsed_line {
    struct otf1_cursor *cursor;
    struct context *context;
    const struct field_value *values;
    struct position at;
    struct batch *batch;
};

static uint64_t number(const struct parsed_line *parsed, size_t field)
{
    return parsed->values[field].number;
}

/* Nothing counts by source line, so one that is not defined is no loss.  */
static uint32_t source_line(const struct parsed_line *parsed, size_t field)
{
    const struct token *token =
        number(parsed, field)
            ? tokens_find(&parsed->context->trace->tokens, TOKEN_SOURCE_LINE,
                          parsed->context->stream_id, (uint32_t)number(parsed, field))
            : NULL;
    return token ? token->index : NO_INDEX;
}

static uint32_t function(const struct parsed_line *parsed)
{
    uint32_t index = context_index(parsed->context, TOKEN_FUNCTION, number(parsed, 0));
    id_cache_set(&parsed->cursor->fast.functions, (uint32_t)number(parsed, 0), index);
    return index;
}

static void add_enter(const struct parsed_line *parsed)
{
    batch_add(parsed->batch, &parsed->at, EVENT_ENTER, function(parsed));
    uint32_t site = source_line(parsed, 1);
    if (site != NO_INDEX)
        batch_add(parsed->batch, &parsed->at, EVENT_CALL_SITE, site);
}

static void add_leave(const struct parsed_line *parsed)
{
    batch_add(parsed->batch, &parsed->at, EVENT_LEAVE,
              number(parsed, 0) ? function(parsed) : NO_INDEX);
}

static void add_other(const struct parsed_line *parsed)
{
    batch_add(parsed->batch, &parsed->at, EVENT_OTHER, NO_INDEX);
}

static void add_counter(const struct parsed_line *parsed)
{
    const struct token *token = context_token(parsed->context, TOKEN_COUNTER, number(parsed, 0));
    struct sample sample = {.counter = token ? token->index : NO_INDEX,
                            .as_unsigned = number(parsed, 1)};
    if (token && (token->detail & COUNTER_TYPE_MASK) == COUNTER_TYPE_FLOAT) {
        union {
            uint32_t bits;
            float real;
        } single = {(uint32_t)sample.as_unsigned};
        sample.as_real = single.real;
    } else {
        id_cache_set(&parsed->cursor->fast.counters, (uint32_t)number(parsed, 0), sample.counter);
    }
    batch_add_sample(parsed->batch, &parsed->at, sample);
}

static struct operation message(const struct parsed_line *parsed, enum operation_kind kind)
{
    struct operation operation = operation_at(kind, parsed->at.time);
    operation.peer = context_peer(parsed->context, number(parsed, 0));
    *(kind == OPERATION_SEND ? &operation.sent : &operation.received) = number(parsed, 1);
    operation.tag = (uint32_t)number(parsed, 2);
    operation.communicator =
        context_reference(parsed->context, TOKEN_COMMUNICATOR, number(parsed, 3));
    operation.source_line = source_line(parsed, 4);
    return operation;
}

static void add_send(const struct parsed_line *parsed)
{
    struct operation send = message(parsed, OPERATION_SEND);
    if (parsed->cursor->has_received_time)
        send.end = MAX(send.begin, parsed->cursor->received_time);
    batch_add_operation(parsed->batch, &parsed->at, &send);
}

static void add_receive(const struct parsed_line *parsed)
{
    struct operation receive = message(parsed, OPERATION_RECEIVE);
    batch_add_operation(parsed->batch, &parsed->at, &receive);
}

/* Its communicator, root and bytes start at the field FIRST.  */
static struct operation collective(const struct parsed_line *parsed, size_t first)
{
    struct operation operation = operation_at(OPERATION_COLLECTIVE, parsed->at.time);
    operation.subject = context_index(parsed->context, TOKEN_COLLECTIVE, number(parsed, 0));
    operation.communicator =
        context_reference(parsed->context, TOKEN_COMMUNICATOR, number(parsed, first));
    operation.peer = context_peer(parsed->context, number(parsed, first + 1));
    operation.sent = number(parsed, first + 2);
    operation.received = number(parsed, first + 3);
    operation.source_line = source_line(parsed, 6);
    return operation;
}

static void add_whole_collective(const struct parsed_line *parsed)
{
    struct operation operation = collective(parsed, 1);
    operation.end = add_saturating(operation.begin, number(parsed, 5));
    batch_add_operation(parsed->batch, &parsed->at, &operation);
}

static void begin_operation(const struct parsed_line *parsed, uint32_t family, uint64_t match,
                            const struct operation *operation)
{
    if (!pending_begin(&parsed->cursor->pending,
                       (struct pending_key){match, parsed->at.process, family}, operation))
        text_report(&parsed->context->text, SEVERITY_WARNING,
                    _("an earlier operation with this matching id never ended; dropped that one"));
    add_other(parsed);
}

static bool end_operation(const struct parsed_line *parsed, uint32_t family, uint64_t match,
                          struct operation *operation)
{
    bool begun = pending_end(&parsed->cursor->pending,
                             (struct pending_key){match, parsed->at.process, family}, operation);
    operation->end = parsed->at.time;
    return begun;
}

static void begin_collective(const struct parsed_line *parsed)
{
    struct operation operation = collective(parsed, 2);
    begin_operation(parsed, FAMILY_COLLECTIVE, number(parsed, 1), &operation);
}

static void end_collective(const struct parsed_line *parsed)
{
    struct operation operation;
    if (end_operation(parsed, FAMILY_COLLECTIVE, number(parsed, 0), &operation)) {
        batch_add_operation(parsed->batch, &parsed->at, &operation);
        return;
    }
    text_report(&parsed->context->text, SEVERITY_WARNING,
                _("this collective ends but never began; ignored it"));
    add_other(parsed);
}

/* Completes OPERATION from the fields for its action and bytes, which start at FIRST.  */
static void add_file_action(const struct parsed_line *parsed, struct operation *operation,
                            size_t first)
{
    static const uint8_t kinds[] = {OPERATION_FILE_OPEN, OPERATION_FILE_CLOSE, OPERATION_FILE_READ,
                                    OPERATION_FILE_WRITE, OPERATION_FILE_SEEK};
    uint64_t action = number(parsed, first) & FILE_ACTION_MASK;
    operation->kind = action < G_N_ELEMENTS(kinds) ? kinds[action] : OPERATION_FILE_OTHER;
    operation->subject = context_index(parsed->context, TOKEN_FILE, number(parsed, 0));
    if (number(parsed, first) & FILE_FAILED_FLAG)
        operation->flags |= OPERATION_FAILED;
    else if (operation->kind == OPERATION_FILE_READ)
        operation->received = number(parsed, first + 1);
    else if (operation->kind == OPERATION_FILE_WRITE)
        operation->sent = number(parsed, first + 1);
    batch_add_operation(parsed->batch, &parsed->at, operation);
}

static void add_whole_file_operation(const struct parsed_line *parsed)
{
    struct operation operation = operation_at(OPERATION_FILE_OTHER, parsed->at.time);
    operation.end = add_saturating(operation.begin, number(parsed, 4));
    operation.source_line = source_line(parsed, 5);
    add_file_action(parsed, &operation, 2);
}

static void begin_file_operation(const struct parsed_line *parsed)
{
    struct operation operation = operation_at(OPERATION_FILE_OTHER, parsed->at.time);
    operation.source_line = source_line(parsed, 1);
    begin_operation(parsed, FAMILY_FILE, number(parsed, 0), &operation);
}

static void end_file_operation_at(const struct parsed_line *parsed, size_t action_field)
{
    struct operation operation = operation_at(OPERATION_FILE_OTHER, parsed->at.time);
    if (!end_operation(parsed, FAMILY_FILE, number(parsed, 1), &operation))
        text_report(&parsed->context->text, SEVERITY_WARNING,
                    _("this file operation ends but never began; counted it without time"));
    add_file_action(parsed, &operation, action_field);
}

static void end_file_operation(const struct parsed_line *parsed)
{
    end_file_operation_at(parsed, 3);
}

static void end_old_file_operation(const struct parsed_line *parsed)
{
    end_file_operation_at(parsed, 2);
}

static void add_transfer(const struct parsed_line *parsed, enum operation_kind kind)
{
    struct operation operation = operation_at(kind, parsed->at.time);
    operation.peer = context_peer(parsed->context, number(parsed, 1));
    operation.communicator =
        context_reference(parsed->context, TOKEN_COMMUNICATOR, number(parsed, 2));
    operation.tag = (uint32_t)number(parsed, 3);
    *(kind == OPERATION_PUT ? &operation.sent : &operation.received) = number(parsed, 4);
    operation.source_line = source_line(parsed, 5);
    batch_add_operation(parsed->batch, &parsed->at, &operation);
}

static void add_put(const struct parsed_line *parsed)
{
    add_transfer(parsed, OPERATION_PUT);
}

static void add_get(const struct parsed_line *parsed)
{
    add_transfer(parsed, OPERATION_GET);
}

/* Snapshots have none: they are not events.  */
static void (*const handlers[OTF1_KIND_COUNT])(const struct parsed_line *parsed) = {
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
    [OTF1_OLD_FILE_END] = end_old_file_operation,
    [OTF1_PUT] = add_put,
    [OTF1_PUT_REMOTE_END] = add_put,
    [OTF1_GET] = add_get,
    [OTF1_TRANSFER_END] = add_other,
    [OTF1_PROCESS_BEGIN] = add_other,
    [OTF1_PROCESS_END] = add_other,
    [OTF1_COMMENT] = add_other,
    [OTF1_NO_OP] = add_other,
};

static void note_key_value(struct otf1_cursor *cursor, const struct field_value *values)
{
    cursor->has_keys = true;
    if (values[1].number != KEY_TYPE_U64 || cursor->has_received_time)
        return;
    const struct token *key = context_token(&cursor->context, TOKEN_KEY, values[0].number);
    cursor->has_received_time = key && strcmp(key->name, received_time_key) == 0;
    cursor->received_time = values[2].number;
}

static struct position position(const struct context *context)
{
    return (struct position){context->time, context->text.line, context->process};
}

/* Passes over a record that a scan for calls has no use for.  Returns false at any other line.  */
static bool skip_record(struct context *context, struct batch *batch)
{
    if (!is_beside_calls(*context->text.next) || !context->has_time ||
        context->process == NO_INDEX || context->text.after_gap)
        return false;
    const char *end = NULL;
    text_take_line(&context->text, &end);
    context->record_time = context->time;
    context->context_lines = 0;
    struct position at = position(context);
    batch_add(batch, &at, EVENT_OTHER, NO_INDEX);
    return true;
}

static void read_general(struct otf1_cursor *cursor, struct batch *batch)
{
    struct context *context = &cursor->context;
    if (context->text.source.reading->calls_only && skip_record(context, batch))
        return;
    const char *start = context->text.next;
    struct line line;
    bool usable = context_read_line(context, &line);
    if (line.kind == LINE_TIME)
        cursor->fast.time_length = CLAMP((size_t)(context->text.next - start), 2, 17);
    if (line.kind != LINE_RECORD)
        return;
    if (usable && line.type == KEY_VALUE) {
        note_key_value(cursor, line.values);
        return;
    }
    if (usable && handlers[line.type])
        handlers[line.type](
            &(struct parsed_line){cursor, context, line.values, position(context), batch});
    cursor->has_keys = cursor->has_received_time = false;
}

/* Returns whether it read anything.  */
static bool read_fast(struct otf1_cursor *cursor, struct batch *batch)
{
    struct context *context = &cursor->context;
    if (!context->trace->fast_path || context->process == NO_INDEX || !context->has_time ||
        context->behind || context->text.after_gap || cursor->has_keys)
        return false;
    if (!cursor->fast_ready || cursor->fast_process_id != context->process_id) {
        fast_state_set_process(&cursor->fast, context->process_id);
        cursor->fast_process_id = context->process_id;
        cursor->fast_ready = true;
    }
    uint32_t first = batch->event_count;
    context->trace->fast_path(&cursor->fast, &context->text, &context->time, batch);
    if (batch->event_count == first)
        return false;
    batch_assign(batch, context->process, first);
    context->record_time = context->time;
    context->context_lines = 0;
    return true;
}

static void end_stream(struct otf1_cursor *cursor, struct batch *batch)
{
    struct context *context = &cursor->context;
    context_check_ending(context);
    cursor->ended = true;
    /* A time stamp whose record was cut off still shows that the process was alive.  */
    bool alone = context->trace->common.streams[context->stream].process_count == 1;
    if (context->time > context->record_time && context->process != NO_INDEX &&
        (alone || context->context_lines >= 2)) {
        struct position at = position(context);
        batch_add(batch, &at, EVENT_OTHER, NO_INDEX);
    }
}

static void add_unfinished(struct otf1_cursor *cursor, struct batch *batch)
{
    struct position at = position(&cursor->context);
    struct operation operation;
    while (batch_has_room(batch, at.line) &&
           pending_take_unfinished(&cursor->pending, &at.process, &operation)) {
        at.time = operation.begin;
        if (operation.kind == OPERATION_COLLECTIVE) {
            text_report(&cursor->context.text, SEVERITY_WARNING,
                        _("a collective never ends; ended it at the process's last time stamp"));
            batch_add_operation(batch, &at, &operation);
        } else {
            text_report(&cursor->context.text, SEVERITY_WARNING,
                        _("a file operation never ends, so its file is not known; ignored it"));
        }
    }
}

bool otf1_cursor_read(struct cursor *common, struct batch *batch, GError **error)
{
    struct otf1_cursor *cursor = (struct otf1_cursor *)common;
    struct text *text = &cursor->context.text;
    batch_reset(batch);
    for (bool stuck = false; !cursor->ended && batch_has_room(batch, text->line);) {
        enum text_status status = text_fill(text, error);
        if (status == TEXT_FAILED)
            return false;
        if (status == TEXT_ENDED) {
            end_stream(cursor, batch);
        } else if (!stuck && read_fast(cursor, batch)) {
            stuck = text->next < text->end;
        } else {
            read_general(cursor, batch);
            stuck = false;
        }
    }
    if (cursor->ended)
        add_unfinished(cursor, batch);
    return true;
}

struct cursor *otf1_cursor_open(const struct trace *trace, uint32_t stream, struct reading *reading)
{
    struct otf1_cursor *cursor = g_new0(struct otf1_cursor, 1);
    cursor->common.format = trace->format;
    context_open(&cursor->context, trace, stream, FILE_EVENTS, reading);
    fast_state_init(&cursor->fast);
    cursor->fast.calls_only = reading->calls_only;
    return &cursor->common;
}

void otf1_cursor_close(struct cursor *common)
{
    struct otf1_cursor *cursor = (struct otf1_cursor *)common;
    context_close(&cursor->context);
    pending_clear(&cursor->pending);
    g_free(cursor);
}
