#include "trace/otf1/record-cursor.h"

#include "util/i18n.h"

static void start_cursor(struct record_cursor *common)
{
    static const enum file_kind kinds[SECTION_COUNT] = {[SECTION_DEFINITIONS] = FILE_DEFINITIONS,
                                                        [SECTION_MARKERS] = FILE_MARKERS,
                                                        [SECTION_EVENTS] = FILE_EVENTS,
                                                        [SECTION_SUMMARIES] = FILE_SUMMARIES,
                                                        [SECTION_SNAPSHOTS] = FILE_SNAPSHOTS};
    struct otf1_record_cursor *cursor = (struct otf1_record_cursor *)common;
    const struct record_file *file = common->file;
    cursor->trace = (const struct otf1_record_trace *)common->trace;
    cursor->stream = file->stream == NO_INDEX ? 0 : file->stream;
    cursor->keys = g_array_new(FALSE, FALSE, sizeof(struct value));
    cursor->lines = g_array_new(FALSE, FALSE, sizeof(struct record_line));
    cursor->array = g_string_new(NULL);
    reader_open(&cursor->reader, file->path, kinds[file->section], READ_AS_IS, &common->reading);
    cursor->reader.text.lenient = file->section == SECTION_MASTER;
    if (common->reading.with_bytes && cursor->reader.text.source.inflater) {
        cursor->unreported = (struct reading){.buffer_size = common->reading.buffer_size};
        source_open(&cursor->look_ahead, file->path, &cursor->unreported);
        source_release_descriptor(&cursor->look_ahead);
        cursor->look_ahead.least_chunk = 0;
    }
}

static void rest_cursor(struct record_cursor *common)
{
    source_release_descriptor(&((struct otf1_record_cursor *)common)->reader.text.source);
}

static void clear_cursor(struct record_cursor *common)
{
    struct otf1_record_cursor *cursor = (struct otf1_record_cursor *)common;
    reader_close(&cursor->reader);
    if (cursor->look_ahead.path)
        source_close(&cursor->look_ahead);
    g_array_unref(cursor->keys);
    g_array_unref(cursor->lines);
    g_string_free(cursor->array, TRUE);
}

static uint64_t offset_of(const struct otf1_record_cursor *cursor, const char *start)
{
    return cursor->reader.text.block_offset + (size_t)(start - cursor->reader.text.buffer);
}

/* Follows a process line.  */
static inline void name_process(struct otf1_record_cursor *cursor)
{
    uint32_t id = cursor->reader.context.process_id;
    if (cursor->common.next.has_process && cursor->common.next.process_id == id)
        return;
    cursor->common.next.has_process = true;
    cursor->common.next.process_id = id;
    cursor->common.next.process = otf1_name(cursor, "process", TOKEN_PROCESS, id).definition;
}

/* Keeps the line that was just taken, which begins at START, for its record.  */
static void keep_line(struct otf1_record_cursor *cursor, struct record_block *block,
                      const char *start)
{
    size_t length = (size_t)(cursor->reader.text.next - start);
    struct record_line line = {offset_of(cursor, start),
                               value_from_text(block, VALUE_TEXT, start, length).text, length};
    g_array_append_val(cursor->lines, line);
}

static struct record_bytes *take_bytes(struct otf1_record_cursor *cursor,
                                       struct record_block *block, uint64_t offset)
{
    const struct z_chunk *start = &cursor->block, *end = &cursor->look_ahead.chunk;
    if (cursor->look_ahead.inflater) {
        source_pass_chunk(&cursor->look_ahead, offset, &cursor->block);
        source_release_descriptor(&cursor->look_ahead);
    }
    size_t size = cursor->lines->len * sizeof(struct record_line);
    struct record_bytes *bytes = record_block_allocate(block, sizeof *bytes + size);
    *bytes = (struct record_bytes){start->offset, end->offset - start->offset, start->text_offset,
                                   end->text_offset - start->text_offset, cursor->lines->len};
    memcpy(bytes->lines, cursor->lines->data, size);
    g_array_set_size(cursor->lines, 0);
    return bytes;
}

/* Makes a record of the line that was just taken, which begins at START.  */
static inline struct record *add_record(struct otf1_record_cursor *cursor,
                                        struct record_block *block, const char *start,
                                        unsigned kind, struct value *values)
{
    struct record *record = &block->records[block->count++];
    *record = cursor->common.next;
    record->time = cursor->reader.context.time;
    record->has_time = cursor->reader.context.has_time;
    record->offset = offset_of(cursor, start);
    record->line = cursor->reader.text.line;
    record->kind = (uint16_t)kind;
    record->values = values;
    if (cursor->keys->len)
        record->keys = otf1_take_keys(cursor, block);
    if (cursor->common.reading.with_bytes) {
        keep_line(cursor, block, start);
        record->bytes = take_bytes(cursor, block, record->offset);
    }
    cursor->common.next.index++;
    reader_count_record(&cursor->reader);
    return record;
}

static void add_bad(struct otf1_record_cursor *cursor, struct record_block *block,
                    const char *start, const char *end)
{
    struct value *text = value_with_items(block, VALUE_LIST, 1).items;
    *text = value_from_text(block, VALUE_TEXT, start, (size_t)(end - start));
    add_record(cursor, block, start, KIND_BAD, text);
}

static void add_decoded(struct otf1_record_cursor *cursor, struct record_block *block,
                        const char *start, const struct line *line)
{
    struct record *record =
        add_record(cursor, block, start, line->type, otf1_record_values(cursor, block, line));
    if (line->type == MARKER_OCCURRENCE) {
        const struct value *process = &record->values[2];
        record->time = record->values[1].number;
        record->has_time = true;
        record->has_process = process->type == VALUE_NAME;
        record->process_id = (uint32_t)process->number;
        record->process = record->has_process ? process->definition : NO_INDEX;
    } else if (cursor->common.file->section >= SECTION_EVENTS &&
               !(record->has_time && record->has_process) && !cursor->reader.text.after_gap) {
        text_report(&cursor->reader.text, SEVERITY_DAMAGE,
                    _("no time and process come before this record"));
    }
}

/* Whether a line of the master file is a fault was decided when the trace was opened.  */
static void read_master_line(struct otf1_record_cursor *cursor, struct record_block *block)
{
    const char *end = NULL, *start = text_take_line(&cursor->reader.text, &end);
    struct value *values = otf1_stream_values(cursor, block, start, end);
    if (values)
        add_record(cursor, block, start, KIND_STREAM, values);
    else if (start + strspn(start, " \t\r") != end)
        add_bad(cursor, block, start, end);
}

static void read_line(struct otf1_record_cursor *cursor, struct record_block *block)
{
    struct line line;
    reader_read(&cursor->reader, &line);
    const char *start = cursor->reader.start;
    if (line.kind == LINE_PROCESS) {
        name_process(cursor);
    } else if (line.kind == LINE_BAD) {
        add_bad(cursor, block, start, cursor->reader.text.next - 1);
    } else if (line.kind == LINE_RECORD && line.type == KEY_VALUE) {
        otf1_add_key(cursor, block, &line);
        if (cursor->common.reading.with_bytes)
            keep_line(cursor, block, start);
    } else if (line.kind == LINE_RECORD) {
        add_decoded(cursor, block, start, &line);
    }
}

static inline uint64_t load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* Reads the digits, up to eight, at AT.  Returns how many there are.  */
static inline unsigned read_eight(const char *at, uint64_t *number)
{
    const uint64_t ones = 0x0101010101010101U, word = load_word(at), low = word & 0x7f * ones;
    /* Adding carries into a byte's top bit exactly if it has reached a bound.  */
    uint64_t decimal = (low + (0x80 - '0') * ones) & ~(low + (0x7f - '9') * ones);
    uint64_t letter = (low + (0x80 - 'a') * ones) & ~(low + (0x7f - 'f') * ones);
    uint64_t others = ~((decimal | letter) & ~word) & 0x80 * ones;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    uint64_t value =
        __builtin_bswap64(((word & 0x0f * ones) + (word >> 6 & ones) * 9) & 0x0f * ones);
    value = (value | value >> 4) & 0x00ff00ff00ff00ffU;
    value = (value | value >> 8) & 0x0000ffff0000ffffU;
    *number = ((value | value >> 16) & UINT32_MAX) >> (32 - 4 * count);
    return count;
}

static inline struct value function_name(struct otf1_record_cursor *cursor, uint32_t id)
{
    struct known_function *known = &cursor->functions[id % KNOWN_FUNCTIONS];
    if (G_UNLIKELY(known->id != id))
        *known = (struct known_function){
            id, otf1_name(cursor, "function", TOKEN_FUNCTION, id).definition};
    return value_from_name(id, known->definition);
}

/* Takes the line at text.next if it is a time and nothing else.  */
static inline void read_usual_time(struct otf1_record_cursor *cursor)
{
    const char *at = cursor->reader.text.next;
    uint64_t high = 0, low = 0;
    unsigned first = read_eight(at, &high), second = first == 8 ? read_eight(at + 8, &low) : 0;
    if (!first || at[first + second] != '\n')
        return;
    cursor->reader.text.next = at + first + second + 1;
    cursor->reader.text.line++;
    reader_set_time(&cursor->reader, high << 4 * second | low);
}

/* The same for a process.  */
static inline void read_usual_process(struct otf1_record_cursor *cursor)
{
    const char *at = cursor->reader.text.next;
    uint64_t id = 0;
    unsigned digits = *at == '*' ? read_eight(at + 1, &id) : 0;
    if (!digits || at[1 + digits] != '\n')
        return;
    cursor->reader.text.next = at + digits + 2;
    cursor->reader.text.line++;
    reader_set_process(&cursor->reader, (uint32_t)id);
    name_process(cursor);
}

/* The same for an enter or a leave.  Returns whether it took one.  */
static inline bool read_usual_call(struct otf1_record_cursor *cursor, struct record_block *block)
{
    const char *at = cursor->reader.text.next;
    bool enters = *at == 'E';
    if (!(enters || *at == 'L') || !cursor->reader.context.has_time ||
        !cursor->common.next.has_process)
        return false;
    uint64_t id = 0;
    unsigned digits = read_eight(at + 1, &id);
    if (at[1 + digits] != '\n' || (enters && !id))
        return false;
    cursor->reader.text.next = at + digits + 2;
    cursor->reader.text.line++;
    struct value *values = record_block_allocate(block, 2 * sizeof *values);
    values[0] = values[1] = (struct value){.type = VALUE_NONE};
    if (id)
        values[0] = function_name(cursor, (uint32_t)id);
    add_record(cursor, block, at, enters ? OTF1_ENTER : OTF1_LEAVE, values);
    return true;
}

/* A short cut for what makes up nearly all events, as libotf writes them.  What follows a block of
   text has no LF, so it is never taken for a line.  Returns whether it took any.  */
static bool read_usual_lines(struct otf1_record_cursor *cursor, struct record_block *block)
{
    uint64_t before = cursor->reader.text.line;
    do {
        read_usual_time(cursor);
        read_usual_process(cursor);
    } while (read_usual_call(cursor, block) && record_block_has_room(block));
    return cursor->reader.text.line > before;
}

static bool read_cursor(struct record_cursor *common, struct record_block *block, GError **error)
{
    struct otf1_record_cursor *cursor = (struct otf1_record_cursor *)common;
    struct reader *reader = &cursor->reader;
    enum record_section section = cursor->common.file->section;
    while (record_block_has_room(block) || cursor->keys->len) {
        common->ended = !reader_has_line(reader, error);
        if (common->ended)
            break;
        reader->context.has_time &= !reader->text.after_gap;
        if (section == SECTION_MASTER)
            read_master_line(cursor, block);
        else if (section != SECTION_EVENTS || !read_usual_lines(cursor, block))
            read_line(cursor, block);
    }
    if (reader->failed)
        return false;
    if (common->ended && cursor->keys->len)
        reader_report_cut(reader);
    else if (common->ended && section == SECTION_EVENTS)
        reader_check_ending(reader, cursor->trace->tokens->version);
    return true;
}

const struct record_cursor_format otf1_record_cursors = {
    sizeof(struct otf1_record_cursor), start_cursor, read_cursor, rest_cursor, clear_cursor};
