/* The cursor over the records of one file of an OTF2 archive.  */

#include "trace/otf2/record-trace.h"

enum {
    HELD_CHUNK_RECORDS = 256
};

static struct otf2_record_cursor *cursor_of(struct recipient *recipient)
{
    return (struct otf2_record_cursor *)((char *)recipient -
                                         offsetof(struct otf2_record_cursor, recipient));
}

static void make_record(struct otf2_record_cursor *cursor, struct record *record,
                        const struct arrival *arrival)
{
    cursor->next.line++;
    *record = cursor->next;
    record->kind = (uint16_t)arrival->row;
    otf2_record_fill(cursor, record, arrival);
    cursor->next.index++;
}

static void take_event(struct recipient *recipient, const struct arrival *arrival)
{
    struct otf2_record_cursor *cursor = cursor_of(recipient);
    if (arrival->time < cursor->next.time && cursor->next.time != OTF2_UNDEFINED_TIMESTAMP)
        record_report_backwards(&cursor->common, cursor->next.line + 1,
                                cursor->next.time - arrival->time);
    cursor->next.time = arrival->time;
    make_record(cursor, &cursor->block->records[cursor->block->count++], arrival);
}

static void hold(struct recipient *recipient, const struct arrival *arrival)
{
    struct otf2_record_cursor *cursor = cursor_of(recipient);
    struct record record;
    make_record(cursor, &record, arrival);
    if (otf2_records[arrival->row].parameters[0].flags & RECORD_CONTEXT) {
        record.time = record.values[0].number;
        record.has_time = true;
    }
    g_array_append_val(cursor->held, record);
}

static void hold_properties(struct otf2_record_cursor *cursor)
{
    uint32_t count = 0;
    g_autofree char **names = NULL;
    OTF2_Reader_GetPropertyNames(cursor->archive.reader, &count, &names);
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *value = NULL;
        OTF2_Reader_GetProperty(cursor->archive.reader, names[i], &value);
        const union argument arguments[] = {{.pointer = names[i]}, {.pointer = value}};
        hold(&cursor->recipient, &(struct arrival){ROW_ANCHOR_PROPERTY, arguments, 0, NULL});
    }
}

static void hold_anchor(struct otf2_record_cursor *cursor)
{
    const struct otf2_trace *trace = cursor->trace->archive;
    OTF2_Reader *reader = cursor->archive.reader;
    g_autofree char *machine = NULL;
    uint64_t id = 0, locations = 0, definitions = 0;
    uint32_t snapshots = 0;
    OTF2_Reader_GetMachineName(reader, &machine);
    OTF2_Reader_GetTraceId(reader, &id);
    OTF2_Reader_GetNumberOfLocations(reader, &locations);
    OTF2_Reader_GetNumberOfGlobalDefinitions(reader, &definitions);
    OTF2_Reader_GetNumberOfSnapshots(reader, &snapshots);
    const union argument arguments[] = {{.pointer = trace->version},
                                        {.pointer = trace->creator},
                                        {.pointer = trace->description},
                                        {.pointer = machine},
                                        {id},
                                        {locations},
                                        {definitions},
                                        {cursor->archive.event_chunk_size},
                                        {cursor->archive.definition_chunk_size},
                                        {snapshots}};
    hold(&cursor->recipient, &(struct arrival){ROW_ANCHOR, arguments, 0, NULL});
    hold_properties(cursor);
}

static void hold_file(struct otf2_record_cursor *cursor)
{
    struct diagnostics *diagnostics = cursor->common.reading.diagnostics;
    cursor->recipient.take = hold;
    cursor->held = g_array_new(FALSE, FALSE, sizeof(struct record));
    cursor->block = &cursor->held_values;
    record_block_init(cursor->block, HELD_CHUNK_RECORDS);
    if (cursor->file->section == SECTION_MASTER)
        hold_anchor(cursor);
    else if (cursor->file->section == SECTION_MARKERS)
        otf2_deliver_markers(&cursor->archive, &cursor->recipient, diagnostics);
    else if (cursor->process)
        otf2_deliver_local_definitions(&cursor->archive, cursor->process->native_id,
                                       &cursor->recipient, diagnostics);
    else
        otf2_deliver_definitions(&cursor->archive, &cursor->recipient, diagnostics);
}

static void open_events(struct otf2_record_cursor *cursor)
{
    struct diagnostics *diagnostics = cursor->common.reading.diagnostics;
    cursor->recipient.take = take_event;
    cursor->next.has_time = cursor->next.has_process = true;
    cursor->next.process = cursor->file->stream;
    cursor->next.process_id = cursor->process->id;
    otf2_read_local_definitions(&cursor->archive, cursor->process->native_id, NULL, NULL,
                                diagnostics);
    otf2_events_open(&cursor->events, &cursor->archive, cursor->process->native_id,
                     cursor->trace->callbacks, &cursor->recipient, diagnostics);
}

void otf2_record_cursor_start(struct record_cursor *common)
{
    struct otf2_record_cursor *cursor = (struct otf2_record_cursor *)common;
    cursor->trace = (const struct otf2_record_trace *)common->trace;
    cursor->file = &common->trace->files[common->file];
    cursor->next = (struct record){.file = common->file, .process = NO_INDEX};
    if (cursor->file->stream != NO_INDEX)
        cursor->process =
            &cursor->trace->archive->common.definitions->processes[cursor->file->stream];
}

/* libotf2 cannot give up a descriptor and keep its reader, so a new one seeks the old place.  */
static void resume(struct otf2_record_cursor *cursor)
{
    struct otf2_events *events = &cursor->events;
    cursor->resting = false;
    events->reader = OTF2_Reader_GetEvtReader(cursor->archive.reader, cursor->process->native_id);
    if (!events->reader)
        return;
    OTF2_EvtReader_SetCallbacks(events->reader, cursor->trace->callbacks, &cursor->recipient);
    if (OTF2_EvtReader_Seek(events->reader, events->position + 1) != OTF2_SUCCESS)
        otf2_record_cursor_rest(&cursor->common);
}

void otf2_record_cursor_rest(struct record_cursor *common)
{
    struct otf2_record_cursor *cursor = (struct otf2_record_cursor *)common;
    if (!cursor->events.reader)
        return;
    OTF2_Reader_CloseEvtReader(cursor->archive.reader, g_steal_pointer(&cursor->events.reader));
    cursor->resting = true;
}

bool otf2_record_cursor_read(struct record_cursor *common, struct record_block *block,
                             GError **error)
{
    struct otf2_record_cursor *cursor = (struct otf2_record_cursor *)common;
    otf2_library_prepare();
    if (!cursor->archive.reader) {
        if (!otf2_open_archive(&cursor->archive, cursor->trace->archive->anchor, error))
            return false;
        (cursor->file->section == SECTION_EVENTS ? open_events : hold_file)(cursor);
    }
    if (!cursor->held) {
        if (cursor->resting)
            resume(cursor);
        cursor->block = block;
        common->ended = !otf2_events_read(&cursor->events, block->capacity - block->count);
        return true;
    }
    while (cursor->held_taken < cursor->held->len && record_block_has_room(block)) {
        const struct record *record =
            &g_array_index(cursor->held, struct record, cursor->held_taken++);
        record_block_copy(block, record, &cursor->trace->kinds[record->kind]);
    }
    common->ended = cursor->held_taken == cursor->held->len;
    return true;
}

void otf2_record_cursor_clear(struct record_cursor *common)
{
    struct otf2_record_cursor *cursor = (struct otf2_record_cursor *)common;
    if (cursor->held) {
        g_array_unref(cursor->held);
        record_block_clear(&cursor->held_values);
    }
    otf2_events_close(&cursor->events);
    otf2_close_archive(&cursor->archive);
}
