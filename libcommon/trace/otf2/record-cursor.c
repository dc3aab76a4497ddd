/* The cursor over the records of one file of an OTF2 archive.  */

#include "trace/otf2/record-trace.h"

static void add_line(struct otf2_record_cursor *cursor, struct record_bytes *bytes,
                     const uint8_t *start, const uint8_t *end)
{
    size_t size = (size_t)(end - start);
    bytes->lines[bytes->line_count++] =
        (struct record_line){otf2_chunks_offset(&cursor->decoder.chunks, start),
                             memcpy(record_block_allocate(cursor->block, size), start, size), size};
}

/* Those of the attribute list, if there is one, and those of the record.  */
static const struct record_bytes *take_bytes(struct otf2_record_cursor *cursor,
                                             const struct otf2_frame *frame)
{
    struct record_bytes *bytes =
        record_block_allocate(cursor->block, sizeof *bytes + 2 * sizeof *bytes->lines);
    *bytes = (struct record_bytes){0};
    if (frame->attributes)
        add_line(cursor, bytes, frame->start + (*frame->start == TYPE_TIME ? OTF2_TIME_SIZE : 0),
                 frame->record);
    if (frame->record)
        add_line(cursor, bytes, frame->record, frame->end);
    return bytes;
}

static void add_record(struct otf2_record_cursor *cursor, const struct otf2_record *decoded)
{
    struct record *record = &cursor->block->records[cursor->block->count++];
    *record = cursor->common.next;
    record->line = cursor->line = decoded->number;
    if (cursor->common.file->section == SECTION_EVENTS && decoded->time < cursor->time &&
        cursor->time != OTF2_UNDEFINED_TIMESTAMP)
        record_report_backwards(&cursor->common, cursor->line, cursor->time - decoded->time);
    record->time = cursor->time = decoded->time;
    record->index = decoded->number - 1;
    record->kind = (uint16_t)decoded->row;
    if (decoded->frame.record)
        record->offset = otf2_chunks_offset(&cursor->decoder.chunks, decoded->frame.record);
    if (cursor->common.reading.with_bytes)
        record->bytes = take_bytes(cursor, &decoded->frame);
    otf2_record_fill(cursor, record, decoded);
    if (decoded->row == ROW_Marker) {
        record->time = decoded->arguments[0].number;
        record->has_time = true;
    }
}

/* The anchor file is shown as one record, and one for each property.  */
static bool next_of_anchor(const struct otf2_record_cursor *cursor, struct otf2_record *record)
{
    const struct otf2_anchor *anchor = &cursor->trace->archive->anchor;
    uint64_t done = cursor->line;
    if (done > anchor->properties->len / 2)
        return false;
    if (done)
        *record = (struct otf2_record){
            ROW_AnchorProperty,
            .arguments = {{.pointer = anchor->properties->pdata[2 * done - 2]},
                          {.pointer = anchor->properties->pdata[2 * done - 1]}}};
    else
        *record = (struct otf2_record){ROW_Anchor, .arguments = {{.pointer = anchor->version},
                                                                 {.pointer = anchor->creator},
                                                                 {.pointer = anchor->description},
                                                                 {.pointer = anchor->machine},
                                                                 {anchor->id},
                                                                 {anchor->locations},
                                                                 {anchor->definitions},
                                                                 {anchor->event_chunk_size},
                                                                 {anchor->definition_chunk_size},
                                                                 {anchor->snapshots}}};
    record->number = done + 1;
    return true;
}

static enum otf2_content content_of(const struct record_file *file)
{
    if (file->section == SECTION_DEFINITIONS)
        return file->stream == NO_INDEX ? CONTENT_DEFINITIONS : CONTENT_LOCAL_DEFINITIONS;
    if (file->section == SECTION_SNAPSHOTS)
        return CONTENT_SNAPSHOTS;
    return file->section == SECTION_MARKERS ? CONTENT_MARKERS : CONTENT_EVENTS;
}

static void start_cursor(struct record_cursor *common)
{
    struct otf2_record_cursor *cursor = (struct otf2_record_cursor *)common;
    cursor->trace = (const struct otf2_record_trace *)common->trace;
    common->next.has_time =
        content_of(common->file) <= CONTENT_SNAPSHOTS && common->file->section != SECTION_MASTER;
    cursor->rank = NO_INDEX;
    if (common->file->stream == NO_INDEX)
        return;
    const struct definitions *definitions = cursor->trace->archive->common.definitions;
    cursor->process = &definitions->processes[common->file->stream];
    cursor->rank = definitions_rank_of(definitions, common->file->stream);
    if (common->next.has_time) {
        common->next.has_process = true;
        common->next.process = common->file->stream;
        common->next.process_id = cursor->process->id;
    }
}

static void rest_cursor(struct record_cursor *common)
{
    struct otf2_record_cursor *cursor = (struct otf2_record_cursor *)common;
    if (cursor->decoder.path)
        otf2_chunks_rest(&cursor->decoder.chunks);
}

static bool read_cursor(struct record_cursor *common, struct record_block *block, GError **error)
{
    struct otf2_record_cursor *cursor = (struct otf2_record_cursor *)common;
    bool is_anchor = common->file->section == SECTION_MASTER;
    if (!is_anchor && !cursor->decoder.path) {
        otf2_decoder_open(&cursor->decoder, &cursor->trace->archive->anchor,
                          (struct otf2_file){common->file->path, content_of(common->file),
                                             .buffer_size = common->reading.buffer_size,
                                             .diagnostics = common->reading.diagnostics});
        cursor->decoder.wants_attributes = true;
    }
    cursor->block = block;
    for (struct otf2_record record; !common->ended && record_block_has_room(block);) {
        if (is_anchor ? next_of_anchor(cursor, &record)
                      : otf2_decoder_next(&cursor->decoder, &record))
            add_record(cursor, &record);
        else
            common->ended = true;
    }
    return otf2_decoder_check(&cursor->decoder, error);
}

static void clear_cursor(struct record_cursor *common)
{
    struct otf2_record_cursor *cursor = (struct otf2_record_cursor *)common;
    if (cursor->decoder.path)
        otf2_decoder_close(&cursor->decoder);
}

const struct record_cursor_format otf2_record_cursors = {
    sizeof(struct otf2_record_cursor), start_cursor, read_cursor, rest_cursor, clear_cursor};
