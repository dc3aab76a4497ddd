#include "trace/otf2/stored.h"

#include <inttypes.h>

#include "util/i18n.h"

enum {
    CACHED_NAMES = 2048,
    LONGEST_CLOSING = 32,
    /* These follow the types of what they end.  */
    TYPE_OMP_JOIN = 25,
    TYPE_THREAD_JOIN = 54
};

struct otf2_stored_reader {
    struct stored_reader common;
    const struct lookup *lookup;
    const struct cut *cut;
    bool has_snapshots;
    struct reading *reading;
    struct otf2_decoder decoder;
    uint64_t time, bytes_told;
    GByteArray *changed; /* the bytes of a record that differs from the stored one */
    uint8_t closing[LONGEST_CLOSING];
    struct cached_name {
        uint32_t inverted_id; /* so that a zeroed entry matches nothing */
        uint32_t place;
    } names[CACHED_NAMES];
};

static struct stored_reader *open_reader(const struct trace *trace, uint32_t stream,
                                         const struct cut *cut, struct reading *reading)
{
    const struct otf2_trace *archive = (const struct otf2_trace *)trace;
    struct otf2_stored_reader *reader = (void *)stored_reader_new(sizeof *reader);
    reader->common.process = trace->streams[stream].processes[0];
    reader->lookup = &archive->lookup;
    reader->cut = cut;
    reader->has_snapshots = archive->anchor.snapshots;
    reader->reading = reading;
    reader->changed = g_byte_array_new();
    otf2_decoder_open(&reader->decoder, &archive->anchor,
                      (struct otf2_file){trace->streams[stream].path, CONTENT_EVENTS,
                                         .buffer_size = reading->buffer_size,
                                         .diagnostics = reading->diagnostics});
    return &reader->common;
}

static void close_reader(struct stored_reader *common)
{
    struct otf2_stored_reader *reader = (struct otf2_stored_reader *)common;
    otf2_decoder_close(&reader->decoder);
    g_byte_array_unref(reader->changed);
    stored_reader_free(common);
}

static inline uint32_t name_region(struct otf2_stored_reader *reader, uint32_t id)
{
    struct cached_name *cached = &reader->names[id % CACHED_NAMES];
    if (G_UNLIKELY(cached->inverted_id != ~id)) {
        uint32_t region = (uint32_t)otf2_map(&reader->decoder.location, OF_REGION, id);
        struct stored_name name = {id, idmap_get(&reader->lookup->function_of_region, region)};
        *cached = (struct cached_name){~id, stored_reader_name(&reader->common, false, name)};
    }
    return cached->place;
}

/* Takes enters and leaves without attributes, and stops at whatever needs a decision.  The zeros
   after the window make it safe to look at a record before its end is known.  */
static void read_calls(struct otf2_stored_reader *reader)
{
    struct otf2_decoder *decoder = &reader->decoder;
    struct otf2_chunks *chunks = &decoder->chunks;
    struct event *events = reader->common.batch.events;
    const struct clock_segment *segment =
        otf2_find_segment(&decoder->location, &decoder->segment, chunks->at.time);
    const uint8_t *next = chunks->next, *end = chunks->end;
    const bool big_endian = chunks->at.big_endian;
    uint64_t stored = chunks->at.time, time = reader->time;
    uint32_t count = 0;
    for (; count < BATCH_EVENTS; count++) {
        const uint8_t *record = next;
        uint64_t new_stored = stored, new_time = time;
        if (G_LIKELY(*record == TYPE_TIME)) {
            new_stored = otf2_load(record + 1, sizeof new_stored, big_endian);
            new_time = otf2_correct_time(segment, new_stored);
            record += OTF2_TIME_SIZE;
            if (G_UNLIKELY(new_stored - stored >= OTF2_USUAL_STEP || new_time < time ||
                           new_time == UINT64_MAX || (segment && new_stored > segment->end)))
                break;
        }
        unsigned leaves = record[0] - (unsigned)STORED_TYPE_ENTER, size = record[1];
        if (G_UNLIKELY(leaves > 1 || size >= sizeof(uint32_t) || record + 2 + size > end))
            break;
        uint32_t id = (uint32_t)otf2_load(record + 2, size, big_endian);
        events[count] =
            (struct event){new_time, name_region(reader, id), (uint16_t)(EVENT_ENTER + leaves), 0};
        next = record + 2 + size;
        stored = new_stored;
        time = new_time;
    }
    reader->common.batch.event_count = count;
    chunks->next = next;
    chunks->at.time = stored;
    chunks->at.number += count;
    reader->time = time;
}

/* The first id in RECORD as the file has it.  */
static uint32_t stored_id(const struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    struct otf2_input input = {record->frame.body, record->frame.end,
                               reader->decoder.chunks.at.big_endian, false};
    return (uint32_t)otf2_take_compressed(&input, sizeof(uint32_t));
}

/* Makes the item's closing a record of TYPE with COUNT numbers.  */
static void close_with(struct otf2_stored_reader *reader, unsigned type, const uint32_t *numbers,
                       unsigned count)
{
    uint8_t *end = reader->closing + 2;
    for (unsigned i = 0; i < count; i++)
        end = otf2_put_compressed(end, numbers[i], reader->decoder.chunks.at.big_endian);
    reader->closing[0] = (uint8_t)type;
    reader->closing[1] = (uint8_t)(end - reader->closing - 2);
    reader->common.item.closing = reader->closing;
    reader->common.item.closing_size = (uint32_t)(end - reader->closing);
}

static void describe_call(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    struct stored_record *stored = &reader->common.item.record;
    stored->id = stored_id(reader, record);
    stored->index = idmap_get(&reader->lookup->function_of_region, record->arguments[0].id);
}

static void describe_context(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    struct stored_record *stored = &reader->common.item.record;
    uint32_t node =
        catalog_position(reader->lookup->catalog, OF_CONTEXT, record->arguments[0].number);
    stored->id = stored_id(reader, record);
    stored->index = node == NO_INDEX ? NO_INDEX : reader->lookup->contexts[node].function;
    close_with(reader, *record->frame.record + 1U, &stored->id, 1);
}

static void describe_metric(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    struct stored_record *stored = &reader->common.item.record;
    struct metric_layout layout = lookup_metric(reader->lookup, record->arguments[0].id);
    stored->id = record->arguments[0].id;
    for (uint32_t i = 0; i < layout.count; i++)
        if (stored_is_increment(reader->lookup->definitions, layout.slots[i].counter))
            stored->kind = STORED_INCREMENT;
}

static uint32_t communicator_of(const struct otf2_stored_reader *reader, uint64_t id)
{
    return catalog_position(reader->lookup->catalog, OF_COMMUNICATOR, id);
}

static void describe_message(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    const struct definitions *definitions = reader->lookup->definitions;
    uint32_t process = reader->common.process, rank = record->arguments[0].id;
    uint32_t communicator = communicator_of(reader, record->arguments[1].number);
    if (communicator == NO_INDEX)
        return;
    const struct sides *sides = &reader->lookup->communicators[communicator];
    const struct rank_table *ranks =
        sides->second ? &lookup_remote_side(sides, definitions_rank_of(definitions, process))->ranks
                      : &sides->first->ranks;
    uint32_t peer = rank < ranks->count ? ranks->processes[rank] : NO_INDEX;
    reader->common.item.channel =
        stored_message_channel(definitions, process, ranks->self && !rank ? process : peer,
                               (struct channel_key){.communicator = communicator,
                                                    .tag = record->arguments[2].id,
                                                    .receives = record->row == ROW_MpiRecv ||
                                                                record->row == ROW_MpiIrecv});
}

static void describe_collective(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    reader->common.item.channel = (struct channel_key){
        .kind = record->row == ROW_MpiCollectiveEnd ? CHANNEL_COLLECTIVES
                                                    : CHANNEL_NONBLOCKING_COLLECTIVES,
        .communicator = communicator_of(reader, record->arguments[1].number)};
}

static void describe_fence(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    reader->common.item.channel = (struct channel_key){
        .kind = CHANNEL_WINDOW, .communicator = NO_INDEX, .tag = record->arguments[2].id};
}

static void describe_fork(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    bool has_paradigm = record->row == ROW_ThreadFork;
    close_with(reader, has_paradigm ? TYPE_THREAD_JOIN : TYPE_OMP_JOIN, NULL, 0);
    if (has_paradigm) {
        reader->closing[1] = 1;
        reader->closing[reader->common.item.closing_size++] = (uint8_t)record->arguments[0].number;
    }
}

static void describe_team(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    reader->common.item.channel = (struct channel_key){
        .kind = CHANNEL_TEAM, .communicator = communicator_of(reader, record->arguments[0].number)};
    close_with(reader, *record->frame.record + 1U, (uint32_t[]){stored_id(reader, record)}, 1);
}

/* A thread's implicit task has its rank in the team, and the generation 0.  */
static void describe_switch(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    if (!record->arguments[2].id)
        return;
    uint32_t team = communicator_of(reader, record->arguments[0].number), rank = 0;
    const struct rank_table *ranks =
        team == NO_INDEX ? NULL : &reader->lookup->communicators[team].first->ranks;
    while (ranks && rank + 1 < ranks->count && ranks->processes[rank] != reader->common.process)
        rank++;
    close_with(reader, *record->frame.record, (uint32_t[]){stored_id(reader, record), rank, 0}, 3);
}

/* The records of OTF2 1.1 have one number, whose lower half is the generation.  */
static void describe_old_switch(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    if ((uint32_t)record->arguments[0].number)
        close_with(reader, *record->frame.record, NULL, 0);
}

static void describe_flush(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    struct stored_item *item = &reader->common.item;
    if (record->frame.end - record->frame.body < (ptrdiff_t)sizeof item->until)
        return;
    item->until = record->arguments[0].number;
    g_byte_array_append(g_byte_array_set_size(reader->changed, 0), item->bytes, item->record.size);
    otf2_put_fixed(reader->changed->data + (record->frame.body - item->bytes),
                   MIN(item->until, cut_next_end(reader->cut, item->record.time)),
                   sizeof item->until, reader->decoder.chunks.at.big_endian);
    item->bytes = reader->changed->data;
}

static void describe_measurement(struct otf2_stored_reader *reader,
                                 const struct otf2_record *record)
{
    if (record->arguments[0].number == OTF2_MEASUREMENT_OFF)
        reader->common.item.until = UINT64_MAX;
}

/* Ids that are counted separately.  The first two are of MPI.  */
enum matching {
    MATCH_REQUEST,
    MATCH_COLLECTIVE,
    MATCH_FENCE,
    MATCH_TRANSFER,
    MATCH_WINDOW_LOCK,
    MATCH_LOCK,
    MATCH_IO,
    MATCH_IO_LOCK
};

#define PART(part, matching, arguments) STORED_OPERATION, PART_##part, MATCH_##matching, arguments

static const struct meaning {
    enum stored_kind kind;
    enum operation_part part;
    enum matching matching;
    const char *arguments; /* the digits of those that the parts of an operation share */
    void (*describe)(struct otf2_stored_reader *reader, const struct otf2_record *record);
} meanings[ROW_COUNT] = {
    [ROW_Enter] = {STORED_ENTER, .describe = describe_call},
    [ROW_Leave] = {STORED_LEAVE, .describe = describe_call},
    [ROW_CallingContextEnter] = {STORED_ENTER, .describe = describe_context},
    [ROW_CallingContextLeave] = {STORED_LEAVE, .describe = describe_context},
    [ROW_CallingContextSample] = {.kind = STORED_SAMPLE},
    [ROW_Metric] = {STORED_SAMPLE, .describe = describe_metric},
    [ROW_BufferFlush] = {STORED_PAUSE, .describe = describe_flush},
    [ROW_MeasurementOnOff] = {STORED_PAUSE, .describe = describe_measurement},

    [ROW_MpiSend] = {STORED_OPERATION, .describe = describe_message},
    [ROW_MpiRecv] = {STORED_OPERATION, .describe = describe_message},
    [ROW_MpiIsend] = {PART(FIRST, REQUEST, "4"), describe_message},
    [ROW_MpiIsendComplete] = {PART(LAST, REQUEST, "0"), NULL},
    [ROW_MpiIrecvRequest] = {PART(FIRST, REQUEST, "0"), NULL},
    [ROW_MpiIrecv] = {PART(LAST, REQUEST, "4"), describe_message},
    [ROW_MpiRequestTest] = {PART(MIDDLE, REQUEST, "0"), NULL},
    [ROW_MpiRequestCancelled] = {PART(LAST, REQUEST, "0"), NULL},
    [ROW_MpiCollectiveBegin] = {PART(FIRST, COLLECTIVE, ""), NULL},
    [ROW_MpiCollectiveEnd] = {PART(LAST, COLLECTIVE, ""), describe_collective},
    [ROW_NonBlockingCollectiveRequest] = {PART(FIRST, REQUEST, "0"), NULL},
    [ROW_NonBlockingCollectiveComplete] = {PART(LAST, REQUEST, "5"), describe_collective},

    [ROW_RmaCollectiveBegin] = {PART(FIRST, FENCE, ""), NULL},
    [ROW_RmaCollectiveEnd] = {PART(LAST, FENCE, ""), describe_fence},
    [ROW_RmaRequestLock] = {PART(FIRST, WINDOW_LOCK, "012"), NULL},
    [ROW_RmaAcquireLock] = {PART(MIDDLE, WINDOW_LOCK, "012"), NULL},
    [ROW_RmaTryLock] = {.kind = STORED_OPERATION},
    [ROW_RmaReleaseLock] = {PART(LAST, WINDOW_LOCK, "012"), NULL},
    [ROW_RmaPut] = {PART(FIRST, TRANSFER, "03"), NULL},
    [ROW_RmaGet] = {PART(FIRST, TRANSFER, "03"), NULL},
    [ROW_RmaAtomic] = {PART(FIRST, TRANSFER, "05"), NULL},
    [ROW_RmaOpTest] = {PART(MIDDLE, TRANSFER, "01"), NULL},
    [ROW_RmaOpCompleteBlocking] = {PART(LAST, TRANSFER, "01"), NULL},
    [ROW_RmaOpCompleteNonBlocking] = {PART(LAST, TRANSFER, "01"), NULL},
    [ROW_RmaOpCompleteRemote] = {PART(LAST, TRANSFER, "01"), NULL},

    [ROW_ThreadFork] = {STORED_FORK, .describe = describe_fork},
    [ROW_OmpFork] = {STORED_FORK, .describe = describe_fork},
    [ROW_ThreadJoin] = {.kind = STORED_JOIN},
    [ROW_OmpJoin] = {.kind = STORED_JOIN},
    [ROW_ThreadTeamBegin] = {STORED_TEAM_BEGIN, .describe = describe_team},
    [ROW_ThreadTeamEnd] = {.kind = STORED_TEAM_END},
    [ROW_ThreadTaskSwitch] = {STORED_TASK_SWITCH, .arguments = "012", .describe = describe_switch},
    [ROW_OmpTaskSwitch] = {STORED_TASK_SWITCH, .arguments = "0", .describe = describe_old_switch},
    [ROW_ThreadAcquireLock] = {PART(FIRST, LOCK, "012"), NULL},
    [ROW_ThreadReleaseLock] = {PART(LAST, LOCK, "012"), NULL},
    [ROW_OmpAcquireLock] = {PART(FIRST, LOCK, "01"), NULL},
    [ROW_OmpReleaseLock] = {PART(LAST, LOCK, "01"), NULL},

    [ROW_IoOperationBegin] = {PART(FIRST, IO, "04"), NULL},
    [ROW_IoOperationIssued] = {PART(MIDDLE, IO, "01"), NULL},
    [ROW_IoOperationTest] = {PART(MIDDLE, IO, "01"), NULL},
    [ROW_IoOperationComplete] = {PART(LAST, IO, "02"), NULL},
    [ROW_IoOperationCancelled] = {PART(LAST, IO, "01"), NULL},
    [ROW_IoSeek] = {.kind = STORED_OPERATION},
    [ROW_IoTryLock] = {.kind = STORED_OPERATION},
    [ROW_IoAcquireLock] = {PART(FIRST, IO_LOCK, "0"), NULL},
    [ROW_IoReleaseLock] = {PART(LAST, IO_LOCK, "0"), NULL},
};

uint32_t otf2_digest_event(enum otf2_row row, const union argument *arguments)
{
    uint64_t digest = row;
    for (size_t i = 0; otf2_kinds[row].parameters[i].name; i++)
        digest = stored_match(digest, arguments[i].number);
    return (uint32_t)digest;
}

static void make_item(struct otf2_stored_reader *reader, const struct otf2_record *record)
{
    const struct meaning *meaning = &meanings[record->row];
    const struct otf2_frame *frame = &record->frame;
    const uint8_t *bytes = frame->start;
    while (*bytes == TYPE_TIME)
        bytes += OTF2_TIME_SIZE;
    /* The correction of a clock may round one tick down.  */
    if (add_saturating(record->time, 1) < reader->time)
        diagnostics_add(reader->reading->diagnostics, SEVERITY_DAMAGE,
                        ((struct place){reader->decoder.path, record->number}),
                        P_("time runs backwards by %" PRIu64 " tick",
                           "time runs backwards by %" PRIu64 " ticks", reader->time - record->time),
                        reader->time - record->time);
    reader->time = MAX(reader->time, record->time);
    struct stored_item *item = &reader->common.item;
    *item = (struct stored_item){
        .record = {reader->time, 0, (uint32_t)(frame->end - bytes), reader->common.process,
                   NO_INDEX, NO_INDEX, meaning->kind},
        .bytes = bytes,
        .match = stored_match(0, meaning->matching),
        .part = meaning->part,
        .is_request = meaning->part != PART_WHOLE && meaning->matching == MATCH_REQUEST,
        .cancels = record->row == ROW_MpiRequestCancelled,
    };
    for (const char *digit = meaning->arguments; digit && *digit; digit++)
        item->match = stored_match(item->match, record->arguments[*digit - '0'].number);
    if (reader->has_snapshots && meaning->kind == STORED_OPERATION &&
        meaning->matching <= MATCH_COLLECTIVE)
        item->record.index = otf2_digest_event(record->row, record->arguments);
    if (meaning->describe)
        meaning->describe(reader, record);
}

static bool read_records(struct stored_reader *common, GError **error)
{
    struct otf2_stored_reader *reader = (struct otf2_stored_reader *)common;
    struct otf2_chunks *chunks = &reader->decoder.chunks;
    batch_reset(&common->batch);
    if (common->has_item)
        read_calls(reader);
    struct otf2_record record;
    common->has_item = otf2_decoder_next(&reader->decoder, &record);
    common->ended = !common->has_item;
    if (common->has_item)
        make_item(reader, &record);
    uint64_t bytes = common->ended ? chunks->size : otf2_chunks_offset(chunks, chunks->next);
    reader->reading->bytes_read += bytes - MIN(bytes, reader->bytes_told);
    reader->bytes_told = bytes;
    return common->has_item || otf2_decoder_check(&reader->decoder, error);
}

const struct stored_format otf2_stored_format = {
    .samples_lead = true,
    .open = open_reader,
    .read = read_records,
    .close = close_reader,
    .create = otf2_writer_create,
    .write = otf2_writer_write,
    .finish = otf2_writer_finish,
};
