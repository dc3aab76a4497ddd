#include "trace/otf1/record-cursor.h"

#include "trace/otf1/record-values.h"
#include "util/i18n.h"

void otf1_record_cursor_start(struct record_cursor *common)
{
    static const enum file_kind kinds[SECTION_COUNT] = {[SECTION_DEFINITIONS] = FILE_DEFINITIONS,
                                                        [SECTION_MARKERS] = FILE_MARKERS,
                                                        [SECTION_EVENTS] = FILE_EVENTS,
                                                        [SECTION_SUMMARIES] = FILE_SUMMARIES,
                                                        [SECTION_SNAPSHOTS] = FILE_SNAPSHOTS};
    struct otf1_record_cursor *cursor = (struct otf1_record_cursor *)common;
    const struct record_file *file = &common->trace->files[common->file];
    cursor->trace = (const struct otf1_record_trace *)common->trace;
    cursor->file = file;
    cursor->stream = file->stream == NO_INDEX ? 0 : file->stream;
    cursor->reading = (struct reading){.buffer_size = common->reading.buffer_size,
                                       .diagnostics = common->reading.diagnostics};
    cursor->decoder.file = kinds[file->section];
    cursor->has_context = file->section >= SECTION_EVENTS;
    cursor->next = (struct record){.file = common->file, .process = NO_INDEX};
    cursor->keys = g_array_new(FALSE, FALSE, sizeof(struct value));
    cursor->lines = g_array_new(FALSE, FALSE, sizeof(struct record_line));
    cursor->array = g_string_new(NULL);
    text_open(&cursor->text, file->path, &cursor->reading);
    cursor->text.lenient = file->section == SECTION_MASTER;
}

void otf1_record_cursor_rest(struct record_cursor *common)
{
    source_release_descriptor(&((struct otf1_record_cursor *)common)->text.source);
}

void otf1_record_cursor_clear(struct record_cursor *common)
{
    struct otf1_record_cursor *cursor = (struct otf1_record_cursor *)common;
    text_close(&cursor->text);
    line_decoder_clear(&cursor->decoder);
    g_array_unref(cursor->keys);
    g_array_unref(cursor->lines);
    g_string_free(cursor->array, TRUE);
}

static uint64_t offset_of(const struct otf1_record_cursor *cursor, const char *start)
{
    return cursor->text.block_offset + (size_t)(start - cursor->text.buffer);
}

static inline void set_time(struct otf1_record_cursor *cursor, uint64_t time)
{
    if (time == UINT64_MAX)
        text_report(&cursor->text, SEVERITY_DAMAGE, _("this is not a valid time stamp"));
    else if (time < cursor->next.time && cursor->next.time != UINT64_MAX)
        record_report_backwards(&cursor->common, cursor->text.line, cursor->next.time - time);
    cursor->next.time = time;
    cursor->next.has_time = true;
    cursor->after_gap = false;
    cursor->context_lines++;
}

static inline void set_process(struct otf1_record_cursor *cursor, uint32_t id)
{
    cursor->context_lines++;
    if (cursor->next.has_process && cursor->next.process_id == id)
        return;
    cursor->next.has_process = true;
    cursor->next.process_id = id;
    cursor->next.process = otf1_name(cursor, "process", TOKEN_PROCESS, id).definition;
}

/* Keeps the line that was just taken, which begins at START, for its record.  */
static void keep_line(struct otf1_record_cursor *cursor, struct record_block *block,
                      const char *start)
{
    size_t length = (size_t)(cursor->text.next - start);
    struct record_line line = {offset_of(cursor, start),
                               value_from_text(block, VALUE_TEXT, start, length).text, length};
    g_array_append_val(cursor->lines, line);
}

static struct record_bytes *take_bytes(struct otf1_record_cursor *cursor,
                                       struct record_block *block, uint64_t offset)
{
    struct z_block *home = &cursor->z_block;
    if (cursor->text.source.inflater)
        z_block_seek(home, cursor->file->path, offset);
    size_t size = cursor->lines->len * sizeof(struct record_line);
    struct record_bytes *bytes = record_block_allocate(block, sizeof *bytes + size);
    *bytes = (struct record_bytes){home->offset, home->size, home->text_offset, home->text_size,
                                   cursor->lines->len};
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
    *record = cursor->next;
    record->offset = offset_of(cursor, start);
    record->line = cursor->text.line;
    record->kind = (uint16_t)kind;
    record->values = values;
    if (cursor->keys->len)
        record->keys = otf1_take_keys(cursor, block);
    if (cursor->common.reading.with_bytes) {
        keep_line(cursor, block, start);
        record->bytes = take_bytes(cursor, block, record->offset);
    }
    cursor->next.index++;
    cursor->record_time = record->time;
    cursor->context_lines = 0;
    return record;
}

static void add_bad(struct otf1_record_cursor *cursor, struct record_block *block,
                    const char *start, const char *end)
{
    struct value *text = value_with_items(block, VALUE_LIST, 1).items;
    *text = value_from_text(block, VALUE_TEXT, start, (size_t)(end - start));
    add_record(cursor, block, start, KIND_BAD, text);
}

static void add_parsed(struct otf1_record_cursor *cursor, struct record_block *block,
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
    } else if (cursor->has_context && !(record->has_time && record->has_process) &&
               !cursor->after_gap) {
        text_report(&cursor->text, SEVERITY_DAMAGE,
                    _("no time and process come before this record"));
    }
}

/* Whether a line of the master file is a fault was decided when the trace was opened.  */
static void read_master_line(struct otf1_record_cursor *cursor, struct record_block *block)
{
    const char *end = NULL, *start = text_take_line(&cursor->text, &end);
    struct value *values = otf1_stream_values(cursor, block, start, end);
    if (values)
        add_record(cursor, block, start, KIND_STREAM, values);
    else if (start + strspn(start, " \t\r") != end)
        add_bad(cursor, block, start, end);
}

static void read_line(struct otf1_record_cursor *cursor, struct record_block *block)
{
    const char *end = NULL, *start = text_take_line(&cursor->text, &end);
    struct line line;
    line_decode(&cursor->decoder, start, end, &line);
    if (line.kind == LINE_TIME) {
        set_time(cursor, line.values[0].number);
    } else if (line.kind == LINE_PROCESS) {
        set_process(cursor, (uint32_t)line.values[0].number);
    } else if (line.kind == LINE_BAD) {
        text_report(&cursor->text, SEVERITY_DAMAGE, _("cannot parse this line"));
        add_bad(cursor, block, start, end);
    } else if (line.kind == LINE_RECORD && line.type == KEY_VALUE) {
        otf1_add_key(cursor, block, &line);
        if (cursor->common.reading.with_bytes)
            keep_line(cursor, block, start);
    } else if (line.kind == LINE_RECORD) {
        add_parsed(cursor, block, start, &line);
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
    const char *at = cursor->text.next;
    uint64_t high = 0, low = 0;
    unsigned first = read_eight(at, &high), second = first == 8 ? read_eight(at + 8, &low) : 0;
    if (!first || at[first + second] != '\n')
        return;
    cursor->text.next = at + first + second + 1;
    cursor->text.line++;
    set_time(cursor, high << 4 * second | low);
}

/* The same for a process.  */
static inline void read_usual_process(struct otf1_record_cursor *cursor)
{
    const char *at = cursor->text.next;
    uint64_t id = 0;
    unsigned digits = *at == '*' ? read_eight(at + 1, &id) : 0;
    if (!digits || at[1 + digits] != '\n')
        return;
    cursor->text.next = at + digits + 2;
    cursor->text.line++;
    set_process(cursor, (uint32_t)id);
}

/* The same for an enter or a leave.  Returns whether it took one.  */
static inline bool read_usual_call(struct otf1_record_cursor *cursor, struct record_block *block)
{
    const char *at = cursor->text.next;
    bool enters = *at == 'E';
    if (!(enters || *at == 'L') || !cursor->next.has_time || !cursor->next.has_process)
        return false;
    uint64_t id = 0;
    unsigned digits = read_eight(at + 1, &id);
    if (at[1 + digits] != '\n' || (enters && !id))
        return false;
    cursor->text.next = at + digits + 2;
    cursor->text.line++;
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
    uint64_t before = cursor->text.line;
    do {
        read_usual_time(cursor);
        read_usual_process(cursor);
    } while (read_usual_call(cursor, block) && record_block_has_room(block));
    return cursor->text.line > before;
}

static void check_ending(struct otf1_record_cursor *cursor)
{
    const uint32_t *version = cursor->trace->tokens->version;
    bool always_closed = version[0] > 1 || (version[0] == 1 && version[1] >= 12);
    bool closed = cursor->context_lines >= 2 && cursor->next.time == cursor->record_time;
    bool is_events = cursor->file->section == SECTION_EVENTS;
    if (cursor->text.source.damaged)
        return;
    if (is_events && !cursor->text.line)
        text_report(&cursor->text, SEVERITY_DAMAGE, _("is empty; going on without it"));
    else if (cursor->keys->len || (is_events && always_closed && !closed))
        text_report(&cursor->text, SEVERITY_DAMAGE,
                    _("the file is cut short after this line; using what comes before"));
}

bool otf1_record_cursor_read(struct record_cursor *common, struct record_block *block,
                             GError **error)
{
    struct otf1_record_cursor *cursor = (struct otf1_record_cursor *)common;
    struct text *text = &cursor->text;
    enum record_section section = cursor->file->section;
    while (record_block_has_room(block) || cursor->keys->len) {
        enum text_status status = text_fill(text, error);
        if (status == TEXT_FAILED)
            return false;
        if (status == TEXT_ENDED) {
            check_ending(cursor);
            common->ended = true;
            break;
        }
        if (G_UNLIKELY(text->after_gap)) {
            text->after_gap = cursor->next.has_time = false;
            cursor->after_gap = true;
        }
        if (section == SECTION_MASTER)
            read_master_line(cursor, block);
        else if (section != SECTION_EVENTS || !read_usual_lines(cursor, block))
            read_line(cursor, block);
    }
    return true;
}
