#include "trace/otf1/bead-cursor.h"

#include "trace/otf1/bead-values.h"
#include "util/i18n.h"

void otf1_bead_cursor_start(struct bead_cursor *common)
{
    static const enum file_kind kinds[SECTION_COUNT] = {[SECTION_DEFINITIONS] = FILE_DEFINITIONS,
                                                        [SECTION_MARKERS] = FILE_MARKERS,
                                                        [SECTION_EVENTS] = FILE_EVENTS,
                                                        [SECTION_SUMMARIES] = FILE_SUMMARIES,
                                                        [SECTION_SNAPSHOTS] = FILE_SNAPSHOTS};
    struct otf1_bead_cursor *cursor = (struct otf1_bead_cursor *)common;
    const struct bead_file *file = &common->trace->files[common->file];
    cursor->trace = (const struct otf1_bead_trace *)common->trace;
    cursor->file = file;
    cursor->stream = file->stream == NO_INDEX ? 0 : file->stream;
    cursor->reading = (struct reading){.buffer_size = common->reading.buffer_size,
                                       .diagnostics = common->reading.diagnostics};
    cursor->decoder.file = kinds[file->section];
    cursor->has_context = file->section >= SECTION_EVENTS;
    cursor->next = (struct bead){.file = common->file, .process = NO_INDEX};
    cursor->keys = g_array_new(FALSE, FALSE, sizeof(struct datum));
    cursor->lines = g_array_new(FALSE, FALSE, sizeof(struct bead_line));
    cursor->array = g_string_new(NULL);
    text_open(&cursor->text, file->path, &cursor->reading);
    cursor->text.lenient = file->section == SECTION_MASTER;
}

void otf1_bead_cursor_rest(struct bead_cursor *common)
{
    source_release_descriptor(&((struct otf1_bead_cursor *)common)->text.source);
}

void otf1_bead_cursor_clear(struct bead_cursor *common)
{
    struct otf1_bead_cursor *cursor = (struct otf1_bead_cursor *)common;
    text_close(&cursor->text);
    line_decoder_clear(&cursor->decoder);
    g_array_unref(cursor->keys);
    g_array_unref(cursor->lines);
    g_string_free(cursor->array, TRUE);
}

static uint64_t offset_of(const struct otf1_bead_cursor *cursor, const char *start)
{
    return cursor->text.block_offset + (size_t)(start - cursor->text.buffer);
}

static void set_time(struct otf1_bead_cursor *cursor, uint64_t time)
{
    if (time == UINT64_MAX)
        text_report(&cursor->text, SEVERITY_DAMAGE, _("this is not a valid time stamp"));
    else if (time < cursor->next.time && cursor->next.time != UINT64_MAX)
        bead_report_backwards(&cursor->common, cursor->text.line, cursor->next.time - time);
    cursor->next.time = time;
    cursor->next.has_time = true;
    cursor->after_gap = false;
    cursor->context_lines++;
}

static void set_process(struct otf1_bead_cursor *cursor, uint32_t id)
{
    cursor->context_lines++;
    if (cursor->next.has_process && cursor->next.process_id == id)
        return;
    cursor->next.has_process = true;
    cursor->next.process_id = id;
    cursor->next.process = otf1_name(cursor, "process", TOKEN_PROCESS, id).entity;
}

/* Keeps the line that was just taken, which begins at START, for its bead.  */
static void keep_line(struct otf1_bead_cursor *cursor, struct bead_block *block, const char *start)
{
    size_t length = (size_t)(cursor->text.next - start);
    struct bead_line line = {offset_of(cursor, start),
                             datum_text(block, DATUM_TEXT, start, length).text, length};
    g_array_append_val(cursor->lines, line);
}

static struct bead_bytes *take_bytes(struct otf1_bead_cursor *cursor, struct bead_block *block,
                                     uint64_t offset)
{
    struct z_block *home = &cursor->z_block;
    if (cursor->text.source.inflater)
        z_block_seek(home, cursor->file->path, offset);
    size_t size = cursor->lines->len * sizeof(struct bead_line);
    struct bead_bytes *bytes = bead_block_allocate(block, sizeof *bytes + size);
    *bytes = (struct bead_bytes){home->offset, home->size, home->text_offset, home->text_size,
                                 cursor->lines->len};
    memcpy(bytes->lines, cursor->lines->data, size);
    g_array_set_size(cursor->lines, 0);
    return bytes;
}

/* Makes a bead of the line that was just taken, which begins at START.  */
static struct bead *add_bead(struct otf1_bead_cursor *cursor, struct bead_block *block,
                             const char *start, unsigned kind, struct datum *values)
{
    struct bead *bead = &block->beads[block->count++];
    *bead = cursor->next;
    bead->offset = offset_of(cursor, start);
    bead->line = cursor->text.line;
    bead->kind = (uint16_t)kind;
    bead->values = values;
    if (cursor->keys->len)
        bead->keys = otf1_take_keys(cursor, block);
    if (cursor->common.reading.with_bytes) {
        keep_line(cursor, block, start);
        bead->bytes = take_bytes(cursor, block, bead->offset);
    }
    cursor->next.index++;
    cursor->record_time = bead->time;
    cursor->context_lines = 0;
    return bead;
}

static void add_bad(struct otf1_bead_cursor *cursor, struct bead_block *block, const char *start,
                    const char *end)
{
    struct datum *text = datum_items(block, DATUM_LIST, 1).items;
    *text = datum_text(block, DATUM_TEXT, start, (size_t)(end - start));
    add_bead(cursor, block, start, KIND_BAD, text);
}

static void add_record(struct otf1_bead_cursor *cursor, struct bead_block *block, const char *start,
                       const struct line *line)
{
    struct bead *bead =
        add_bead(cursor, block, start, line->record, otf1_record_values(cursor, block, line));
    if (line->record == MARKER_SPOT) {
        const struct datum *process = &bead->values[2];
        bead->time = bead->values[1].number;
        bead->has_time = true;
        bead->has_process = process->type == DATUM_NAME;
        bead->process_id = (uint32_t)process->number;
        bead->process = bead->has_process ? process->entity : NO_INDEX;
    } else if (cursor->has_context && !(bead->has_time && bead->has_process) &&
               !cursor->after_gap) {
        text_report(&cursor->text, SEVERITY_DAMAGE,
                    _("no time and process come before this record"));
    }
}

/* Whether a line of the master file is a fault was decided when the trace was opened.  */
static void read_master_line(struct otf1_bead_cursor *cursor, struct bead_block *block)
{
    const char *end = NULL, *start = text_take_line(&cursor->text, &end);
    struct datum *values = otf1_stream_values(cursor, block, start, end);
    if (values)
        add_bead(cursor, block, start, KIND_STREAM, values);
    else if (start + strspn(start, " \t\r") != end)
        add_bad(cursor, block, start, end);
}

static void read_line(struct otf1_bead_cursor *cursor, struct bead_block *block)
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
    } else if (line.kind == LINE_RECORD && line.record == KEY_VALUE) {
        otf1_add_key(cursor, block, &line);
        if (cursor->common.reading.with_bytes)
            keep_line(cursor, block, start);
    } else if (line.kind == LINE_RECORD) {
        add_record(cursor, block, start, &line);
    }
}

/* The place after up to MOST digits at AT.  */
static inline const char *read_hex(const char *at, ptrdiff_t most, uint64_t *number)
{
    const char *start = at;
    uint64_t sum = 0;
    for (int digit; (digit = hex_digit_value(*at)) >= 0; at++)
        sum = sum << 4 | (unsigned)digit;
    *number = sum;
    return at - start <= most ? at : start;
}

static inline struct datum function_name(struct otf1_bead_cursor *cursor, uint32_t id)
{
    struct known_function *known = &cursor->functions[id % KNOWN_FUNCTIONS];
    if (G_UNLIKELY(known->id != id))
        *known =
            (struct known_function){id, otf1_name(cursor, "function", TOKEN_FUNCTION, id).entity};
    return datum_name(id, known->entity);
}

/* A short cut for what makes up nearly all events: a time, a process, an enter or a leave, as
   libotf writes them.  Returns false, having taken nothing, for any other line.  */
static inline bool read_usual_line(struct otf1_bead_cursor *cursor, struct bead_block *block)
{
    const char *start = cursor->text.next;
    bool is_call = *start == 'E' || *start == 'L', is_process = *start == '*';
    const char *digits = start + (is_call || is_process);
    uint64_t number = 0;
    const char *end = read_hex(digits, digits == start ? 16 : 8, &number);
    if (*end != '\n' || (*start == 'L' ? end > digits && !number : !number) ||
        (is_call && !(cursor->next.has_time && cursor->next.has_process)))
        return false;
    cursor->text.next = end + 1;
    cursor->text.line++;
    if (is_process) {
        set_process(cursor, (uint32_t)number);
    } else if (!is_call) {
        set_time(cursor, number);
    } else {
        struct datum *values = bead_block_allocate(block, 2 * sizeof *values);
        values[0] = values[1] = (struct datum){.type = DATUM_NONE};
        if (number)
            values[0] = function_name(cursor, (uint32_t)number);
        add_bead(cursor, block, start, *start == 'E' ? RECORD_ENTER : RECORD_LEAVE, values);
    }
    return true;
}

static void check_ending(struct otf1_bead_cursor *cursor)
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

bool otf1_bead_cursor_read(struct bead_cursor *common, struct bead_block *block, GError **error)
{
    struct otf1_bead_cursor *cursor = (struct otf1_bead_cursor *)common;
    struct text *text = &cursor->text;
    enum bead_section section = cursor->file->section;
    while (bead_block_has_room(block) || cursor->keys->len) {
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
        else if (section != SECTION_EVENTS || !read_usual_line(cursor, block))
            read_line(cursor, block);
    }
    return true;
}
