#include "trace/otf1/stored.h"

#include "trace/cut/snapshots.h"
#include "trace/otf1/lowering.h"

struct otf1_stored_reader {
    struct stored_reader common;
    struct lowering lowering;
    const struct definitions *definitions;
    const struct cut *cut;
    GString *lines;     /* the key-values that wait for their record, and then that */
    size_t time_digits; /* of the last time line that the general decoder read */
    struct fast_state fast;
};

struct stored_reader *otf1_stored_open(const struct trace *trace, uint32_t stream,
                                       enum file_kind kind, const struct cut *cut,
                                       struct reading *reading)
{
    struct otf1_stored_reader *reader = (void *)stored_reader_new(sizeof *reader);
    lowering_open(&reader->lowering, trace, stream, kind, reading);
    reader->definitions = trace->definitions;
    reader->cut = cut;
    reader->lines = g_string_new(NULL);
    reader->time_digits = 1;
    fast_state_init(&reader->fast);
    return &reader->common;
}

char *otf1_tail_of(const struct trace *trace, uint32_t stream, enum file_kind kind)
{
    const struct layout *layout = &((const struct otf1_trace *)trace)->layout;
    g_autofree char *path =
        layout_path(layout, &g_array_index(layout->streams, struct stream_files, stream), kind);
    return g_strdup(path + strlen(layout->stem));
}

static struct stored_reader *open_events(const struct trace *trace, uint32_t stream,
                                         const struct cut *cut, struct reading *reading)
{
    return otf1_stored_open(trace, stream, FILE_EVENTS, cut, reading);
}

static void close_reader(struct stored_reader *common)
{
    struct otf1_stored_reader *reader = (struct otf1_stored_reader *)common;
    lowering_close(&reader->lowering);
    g_string_free(reader->lines, TRUE);
    stored_reader_free(common);
}

static uint32_t index_of(const struct otf1_stored_reader *reader, enum token_kind kind, uint64_t id)
{
    const struct token *token = tokens_find(&reader->lowering.trace->tokens, kind,
                                            reader->lowering.stream_id, (uint32_t)id);
    return token ? token->index : NO_INDEX;
}

/* From now on, the fast path knows the function or counter ID.  */
static void name_subject(struct otf1_stored_reader *reader, enum token_kind kind, uint64_t id)
{
    struct stored_record *record = &reader->common.item.record;
    record->id = (uint32_t)id;
    record->index = index_of(reader, kind, id);
    bool is_counter = kind == TOKEN_COUNTER;
    if (is_counter && stored_is_increment(reader->definitions, record->index))
        record->kind = STORED_INCREMENT;
    else
        id_cache_set(is_counter ? &reader->fast.counters : &reader->fast.functions, record->id,
                     stored_reader_name(&reader->common, is_counter,
                                        (struct stored_name){record->id, record->index}));
}

static void describe_subject(struct otf1_stored_reader *reader, const struct line *line)
{
    uint64_t id = line->values[0].number;
    if (line->type == OTF1_COUNTER)
        name_subject(reader, TOKEN_COUNTER, id);
    else if (id || line->type != OTF1_LEAVE)
        name_subject(reader, TOKEN_FUNCTION, id);
}

static void describe_last_sample(struct otf1_stored_reader *reader, const struct line *line)
{
    reader->common.item.record.index = index_of(reader, TOKEN_COUNTER, line->values[1].number);
}

/* A pending send has its tag and its communicator the other way round.  */
static void digest_send(struct otf1_stored_reader *reader, const struct line *line)
{
    bool swaps = line->type == SNAPSHOT_SEND;
    uint64_t digest = stored_match(line->values[0].number, line->values[2 + swaps].number << 32);
    reader->common.item.record.index =
        (uint32_t)stored_match(digest, line->values[3 - swaps].number);
}

static void describe_message(struct otf1_stored_reader *reader, const struct line *line)
{
    if (line->type == OTF1_SEND)
        digest_send(reader, line);
    reader->common.item.channel = stored_message_channel(
        reader->definitions, reader->lowering.process,
        index_of(reader, TOKEN_PROCESS, line->values[0].number),
        (struct channel_key){.communicator =
                                 index_of(reader, TOKEN_COMMUNICATOR, line->values[3].number),
                             .tag = (uint32_t)line->values[2].number,
                             .receives = line->type == OTF1_RECEIVE});
}

static void describe_collective(struct otf1_stored_reader *reader, const struct line *line)
{
    uint64_t id = line->values[line->type == OTF1_COLLECTIVE ? 1 : 2].number;
    reader->common.item.channel = (struct channel_key){
        .kind = CHANNEL_COLLECTIVES, .communicator = index_of(reader, TOKEN_COMMUNICATOR, id)};
}

static const struct {
    enum stored_kind kind;
    enum operation_part part;
    unsigned field; /* that of the matching id; of a whole operation, that of its duration, or 0 */
    void (*describe)(struct otf1_stored_reader *reader, const struct line *line);
} meanings[OTF1_KIND_COUNT] = {
    [OTF1_ENTER] = {STORED_ENTER, .describe = describe_subject},
    [OTF1_LEAVE] = {STORED_LEAVE, .describe = describe_subject},
    [OTF1_COUNTER] = {STORED_SAMPLE, .describe = describe_subject},
    [OTF1_SEND] = {STORED_OPERATION, .describe = describe_message},
    [OTF1_RECEIVE] = {STORED_OPERATION, .describe = describe_message},
    [OTF1_COLLECTIVE] = {STORED_OPERATION, PART_WHOLE, 5, describe_collective},
    [OTF1_COLLECTIVE_BEGIN] = {STORED_OPERATION, PART_FIRST, 1, describe_collective},
    [OTF1_COLLECTIVE_END] = {STORED_OPERATION, PART_LAST, 0, NULL},
    [OTF1_FILE_OPERATION] = {STORED_OPERATION, PART_WHOLE, 4, NULL},
    [OTF1_FILE_BEGIN] = {STORED_OPERATION, PART_FIRST, 0, NULL},
    [OTF1_FILE_END] = {STORED_OPERATION, PART_LAST, 1, NULL},
    [OTF1_OLD_FILE_BEGIN] = {STORED_OPERATION, PART_FIRST, 0, NULL},
    [OTF1_OLD_FILE_END] = {STORED_OPERATION, PART_LAST, 1, NULL},
    [OTF1_PUT] = {.kind = STORED_OPERATION},
    [OTF1_PUT_REMOTE_END] = {.kind = STORED_OPERATION},
    [OTF1_GET] = {.kind = STORED_OPERATION},
    [OTF1_TRANSFER_END] = {.kind = STORED_OPERATION},
    [SNAPSHOT_CALL] = {.describe = describe_subject},
    [SNAPSHOT_SEND] = {.describe = digest_send},
    [SNAPSHOT_COUNTER] = {.describe = describe_last_sample},
};

/* The kind of event that a snapshot's record repeats, and the field that has its time.  */
static const struct {
    enum stored_kind kind;
    unsigned field;
} repetitions[OTF1_KIND_COUNT] = {
    [SNAPSHOT_CALL] = {STORED_ENTER, 1},
    [SNAPSHOT_SEND] = {STORED_OPERATION, 1},
    [SNAPSHOT_FILE] = {STORED_OPERATION, 1},
    [SNAPSHOT_COLLECTIVE] = {STORED_OPERATION, 0},
    [SNAPSHOT_FILE_OPERATION] = {STORED_OPERATION, 0},
    [SNAPSHOT_COUNTER] = {STORED_SAMPLE, 0},
};

/* The last of LINES is an open call.  In both spellings, its first "O" begins the keyword of its
   time.  */
static void set_since(GString *lines, uint64_t since)
{
    const char *before = memrchr(lines->str, '\n', lines->len - 1);
    const char *digits = strchr(before ? before : lines->str, 'O');
    digits += strspn(digits, "OTIME \t\r");
    gssize at = digits - lines->str;
    g_autofree char *text = g_strdup_printf("%" G_GINT64_MODIFIER "x", since);
    g_string_insert(g_string_erase(lines, at, (gssize)strspn(digits, "0123456789abcdef")), at,
                    text);
}

/* Returns false if the record is not true of the windows.  */
static bool fit_snapshot(struct otf1_stored_reader *reader, const struct line *line)
{
    struct stored_item *item = &reader->common.item;
    bool repeats = repetitions[line->type].kind != STORED_OTHER;
    uint64_t since =
        repeats ? line->values[repetitions[line->type].field].number : item->record.time;
    item->repeats = repeats ? repetitions[line->type].kind : STORED_SNAPSHOT;
    item->since = snapshots_move(reader->cut, item->repeats, since, item->record.time);
    if (item->since == UINT64_MAX)
        return false;
    if (item->since != since) {
        set_since(reader->lines, item->since);
        item->bytes = (const uint8_t *)reader->lines->str;
        item->record.size = (uint32_t)reader->lines->len;
    }
    return line->type != SNAPSHOT_COLLECTIVE_COUNT || cut_keeps_operations(reader->cut);
}

static void make_item(struct otf1_stored_reader *reader, const struct line *line)
{
    enum record_trait trait = otf1_record_types[line->type].trait;
    struct stored_item *item = &reader->common.item;
    *item = (struct stored_item){
        .record = {.time = reader->lowering.reader.context.time,
                   .size = (uint32_t)reader->lines->len,
                   .process = reader->lowering.process,
                   .id = NO_INDEX,
                   .index = NO_INDEX,
                   .kind = trait == TRAIT_SNAPSHOT ? STORED_SNAPSHOT : meanings[line->type].kind},
        .bytes = (const uint8_t *)reader->lines->str,
        .part = meanings[line->type].part,
    };
    unsigned field = meanings[line->type].field;
    if (item->part != PART_WHOLE)
        item->match = stored_match(stored_match(0, idmap_pair(trait, item->record.process)),
                                   line->values[field].number);
    else if (field)
        item->until = add_saturating(item->record.time, line->values[field].number);
    if (meanings[line->type].describe)
        meanings[line->type].describe(reader, line);
    reader->common.has_item = trait != TRAIT_SNAPSHOT || fit_snapshot(reader, line);
    if (!reader->common.has_item)
        g_string_truncate(reader->lines, 0);
}

/* Takes the record or key-value LINE, which has just been read, and begins at START.  */
static void take_line(struct otf1_stored_reader *reader, const struct line *line, const char *start)
{
    /* libotf rejects a CR where an optional field could follow.  */
    const char *end = reader->lowering.reader.text.next - 1;
    while (end[-1] == '\r')
        end--;
    g_string_append_c(g_string_append_len(reader->lines, start, end - start), '\n');
    if (line->type != KEY_VALUE)
        make_item(reader, line);
}

static void read_line(struct otf1_stored_reader *reader)
{
    const struct reader *lines = &reader->lowering.reader;
    struct line line;
    if (lowering_read(&reader->lowering, &line))
        take_line(reader, &line, lines->start);
    else if (line.kind == LINE_RECORD)
        g_string_truncate(reader->lines, 0);
    else if (line.kind == LINE_TIME)
        reader->time_digits = CLAMP((size_t)(lines->text.next - lines->start) - 1, 1, 16);
}

static void read_fast(struct otf1_stored_reader *reader)
{
    struct lowering *lowering = &reader->lowering;
    struct context *context = &lowering->reader.context;
    struct text *text = &lowering->reader.text;
    struct context_pattern *pattern = &reader->fast.context;
    if (!lowering->trace->fast_path || lowering->process == NO_INDEX || !context->has_time ||
        context->behind || text->after_gap)
        return;
    if (pattern->time_digits != reader->time_digits || pattern->process_id != context->process_id)
        context_pattern_set(pattern, reader->time_digits, context->process_id);
    reader->common.batch.first_line = text->line;
    reader->common.process = lowering->process;
    const char *first = text->next;
    struct line line;
    bool decoded = lowering->trace->fast_path(&reader->fast, text, &context->time,
                                              &reader->common.batch, &line);
    if (decoded || reader->common.batch.event_count)
        reader_count_record(&lowering->reader);
    if (!decoded)
        return;
    const char *before = memrchr(first, '\n', (size_t)(text->next - 1 - first));
    take_line(reader, &line, before ? before + 1 : first);
}

static bool read_records(struct stored_reader *common, GError **error)
{
    struct otf1_stored_reader *reader = (struct otf1_stored_reader *)common;
    struct reader *lines = &reader->lowering.reader;
    bool of_events = lines->decoder.file == FILE_EVENTS;
    batch_reset(&common->batch);
    g_string_truncate(reader->lines, 0);
    common->has_item = false;
    if (of_events && lines->text.next < lines->text.end)
        read_fast(reader);
    while (!common->has_item && reader_has_line(lines, error))
        read_line(reader);
    common->ended = !common->has_item;
    if (common->ended && of_events && !lines->failed)
        reader_check_ending(lines, reader->lowering.trace->tokens.version);
    return !lines->failed;
}

static struct stored_writer *create_events(const struct trace *trace, uint32_t stream, FILE *out)
{
    return otf1_writer_create(trace, stream, FILE_EVENTS, out);
}

const struct stored_format otf1_stored_format = {
    .open = open_events,
    .read = read_records,
    .close = close_reader,
    .create = create_events,
    .write = otf1_writer_write,
    .finish = otf1_writer_finish,
};
