/* Records as lines for people, grep and diff.  */

#include "otfdump/writers/digits.h"
#include "otfdump/writers/style.h"

#define FAINT "\033[2m"
#define PLAIN "\033[0m"

enum {
    /* Deeper calls show their depth as a number, or the lines would grow with it.  */
    DEEPEST_INDENT = 32,
    HEX_ROW = 16,
    /* For a line of the short cut, apart from its two names.  */
    USUAL_ROOM = 320
};

static void quote(struct buffer *out, const char *text, size_t length)
{
    buffer_put_char(out, '"');
    for (const char *at = text, *end = text + length; at < end;) {
        gunichar character = g_utf8_get_char_validated(at, end - at);
        if (!g_unichar_validate(character) || g_unichar_iscntrl(character)) {
            buffer_put_string(out, "\\x");
            buffer_put_hex(out, (unsigned char)*at++);
            continue;
        }
        if (character == '"' || character == '\\')
            buffer_put_char(out, '\\');
        const char *next = g_utf8_next_char(at);
        buffer_put(out, at, (size_t)(next - at));
        at = next;
    }
    buffer_put_char(out, '"');
}

static inline void paint(struct buffer *out, const struct style *style, const char *colour)
{
    if (G_UNLIKELY(style->colour))
        buffer_put_string(out, colour);
}

static void put_kind(struct buffer *out, const struct style *style, const struct record_kind *kind)
{
    static const char *const colours[TRAIT_BAD + 1] = {
        [TRAIT_ENTER] = "\033[32m", [TRAIT_LEAVE] = "\033[34m", [TRAIT_COUNTER] = "\033[36m",
        [TRAIT_FILE] = "\033[35m",  [TRAIT_SNAPSHOT] = FAINT,   [TRAIT_BAD] = "\033[1;31m"};
    paint(out, style, colours[kind->trait] ? colours[kind->trait] : "\033[33m");
    buffer_put_string(out, kind->name);
    paint(out, style, PLAIN);
}

static void put_field(struct buffer *out, const struct style *style, const struct record_kind *kind,
                      unsigned field)
{
    const char *name = kind->fields[field].name;
    bool is_obvious =
        kind->trait == TRAIT_ENTER || kind->trait == TRAIT_LEAVE || strcmp(name, kind->name) == 0;
    buffer_put_char(out, ' ');
    if (style->detailed || field > 0 || !is_obvious) {
        buffer_put_string(out, name);
        buffer_put_char(out, '=');
    }
}

static void put_heading(struct buffer *out, const struct style *style, const char *title)
{
    paint(out, style, "\033[1m");
    buffer_put_string(out, "# ");
    size_t start = out->length;
    quote(out, title, strlen(title));
    out->length -= 2;
    memmove(out->text + start, out->text + start + 1, out->length - start);
    paint(out, style, PLAIN);
    buffer_put_char(out, '\n');
}

static inline void put_name(struct buffer *out, const struct style *style, uint32_t definition,
                            uint64_t id)
{
    if (G_LIKELY(definition != NO_INDEX))
        buffer_put_padded(out, &style->names[definition]);
    if (G_UNLIKELY(definition == NO_INDEX || style->with_ids)) {
        buffer_put_number(out, "<", id);
        buffer_put_char(out, '>');
    }
}

void text_put_name(struct buffer *out, const struct style *style, uint32_t definition, uint64_t id)
{
    put_name(out, style, definition, id);
}

static void put_other(struct buffer *out, const struct style *style, const struct value *value)
{
    if (value->type == VALUE_NAME) {
        put_name(out, style, value->definition, value->number);
    } else if (value->type == VALUE_WORD) {
        buffer_put(out, value->text, value->length);
    } else if (value->type == VALUE_FLOAT || value->type == VALUE_DOUBLE) {
        buffer_put_real(out, value->real, value->type == VALUE_FLOAT);
    } else if (value->type == VALUE_BYTES) {
        buffer_put_number(out, "bytes[", value->length / 2);
        buffer_put_string(out, style->with_arrays ? "]:" : "]");
        buffer_put(out, value->text, style->with_arrays ? value->length : 0);
    } else {
        buffer_put_string(out, value->type == VALUE_WITHHELD ? "*" : "none");
    }
}

static inline void put_spaces(struct buffer *out, size_t count)
{
    memset(buffer_reserve(out, 2 * DEEPEST_INDENT), ' ', 2 * DEEPEST_INDENT);
    out->length += count;
}

/* Everything before the kind.  */
static inline void put_place(struct buffer *out, const struct style *style,
                             const struct record *record)
{
    if (!style->settings->quiet) {
        paint(out, style, FAINT);
        buffer_put_unsigned(out, record->index);
        buffer_put_char(out, ' ');
        if (style->with_offsets) {
            buffer_put_number(out, "@", record->offset);
            buffer_put_char(out, ' ');
        }
        if (record->has_time) {
            style_put_time(out, style, record->time);
            buffer_put_char(out, ' ');
        }
        paint(out, style, PLAIN);
    }
    if (record->has_process && style->with_process) {
        size_t start = out->length;
        put_name(out, style, record->process, record->process_id);
        size_t width = out->length - start;
        put_spaces(out, 1 + MAX(style->process_width, width) - width);
    }
    if (style->settings->quiet)
        return;
    put_spaces(out, 2 * MIN(record->depth, DEEPEST_INDENT));
    if (G_UNLIKELY(record->depth > DEEPEST_INDENT)) {
        buffer_put_number(out, "[", record->depth);
        buffer_put_string(out, "] ");
    }
}

static inline void put_decoded(struct buffer *out, const struct style *style,
                               const struct record *record)
{
    const struct outline *outline = &style->outlines[record->kind];
    put_place(out, style, record);
    buffer_put_padded(out, &outline->opening);
    for (unsigned i = 0; i < outline->count; i++) {
        const struct shown_field *field = &outline->fields[i];
        const struct value *value = &record->values[field->index];
        if (value->type == VALUE_NONE && !style->with_ids)
            continue;
        buffer_put_padded(out, &field->label);
        if (value->type != VALUE_NAME)
            style_put_value(out, style, value, field->is_path);
        else if (!field->index && style->trace->kinds[record->kind].fields[0].flags & RECORD_OWN_ID)
            buffer_put_unsigned(out, value->number);
        else
            put_name(out, style, value->definition, value->number);
    }
    if (record->keys.length && style->with_keys) {
        buffer_put_string(out, " keys=");
        style_put_value(out, style, &record->keys, false);
    }
    if (style_shows_bytes(style, record)) {
        buffer_put_string(out, " stored=");
        style_put_bytes(out, record->bytes);
    }
    buffer_put_char(out, '\n');
}

static void put_stored(struct buffer *out, const struct style *style, const struct record *record)
{
    const struct record_bytes *bytes = record->bytes;
    put_place(out, style, record);
    buffer_put_number(out, "stored block-offset=", bytes->block_offset);
    buffer_put_number(out, " block-size=", bytes->block_size);
    buffer_put_number(out, " text-offset=", bytes->block_text_offset);
    buffer_put_number(out, " text-size=", bytes->block_text_size);
    for (size_t i = 0; i < bytes->line_count; i++) {
        buffer_put_string(out, i + 1 < bytes->line_count ? " key=" : " record=");
        quote(out, bytes->lines[i].text, bytes->lines[i].length - 1);
    }
    buffer_put_char(out, '\n');
}

static void put_hex(struct buffer *out, const struct record_line *line)
{
    for (size_t row = 0; row < line->length; row += HEX_ROW) {
        const char *text = line->text + row;
        size_t count = MIN(line->length - row, HEX_ROW);
        char offset[sizeof "    0123456789abcdef "];
        g_snprintf(offset, sizeof offset, "    %08" G_GINT64_MODIFIER "x ", line->offset + row);
        buffer_put_string(out, offset);
        for (size_t i = 0; i < count; i++) {
            buffer_put_char(out, ' ');
            buffer_put_hex(out, (unsigned char)text[i]);
        }
        put_spaces(out, 3 * (HEX_ROW - count) + 2);
        buffer_put_char(out, '|');
        for (size_t i = 0; i < count; i++)
            buffer_put_char(out, g_ascii_isprint(text[i]) ? text[i] : '.');
        buffer_put_string(out, "|\n");
    }
}

static void put_record(struct buffer *out, const struct style *style, const struct record *record)
{
    bool stored = style_shows_stored(style, record);
    if (!stored || style->settings->decoded)
        put_decoded(out, style, record);
    if (stored)
        put_stored(out, style, record);
    for (size_t i = 0; style->settings->hex && i < record->bytes->line_count; i++)
        put_hex(out, &record->bytes->lines[i]);
}

static inline char *store_padded(char *at, const struct padded_text *padded)
{
    memcpy(at, padded->text, PADDED_SIZE);
    if (G_UNLIKELY(padded->length > PADDED_SIZE))
        memcpy(at, padded->text, padded->length);
    return at + padded->length;
}

struct digit_caches {
    struct digit_cache index, time;
};

/* A short cut for what makes up nearly all of a dump: an enter or leave in the plainest form.
   Returns false, having written nothing, for any other record.  */
static inline bool put_usual_record(struct buffer *out, const struct style *style,
                                    const struct record *record, struct digit_caches *caches)
{
    static const char padding[PADDED_SIZE];
    static const struct padded_text nothing = {padding, 0};
    const struct outline *outline = &style->outlines[record->kind];
    if (!outline->is_bare_call || record->process == NO_INDEX || !record->has_time ||
        record->depth > DEEPEST_INDENT)
        return false;
    bool is_named = record->values->type == VALUE_NAME;
    if (is_named && record->values->definition == NO_INDEX)
        return false;
    const struct padded_text *process = &style->names[record->process];
    const struct padded_text *function =
        is_named ? &style->names[record->values->definition] : &nothing;
    size_t gap =
        1 + MAX(style->process_width, process->length) - process->length + 2 * record->depth;

    char *at = buffer_reserve(out, USUAL_ROOM + process->length + function->length);
    at = digit_cache_store_count(&caches->index, at, record->index);
    *at++ = ' ';
    at = digit_cache_store_time(&caches->time, at, record->time);
    *at++ = ' ';
    at = store_padded(at, process);
    memset(at, ' ', 3 * DEEPEST_INDENT);
    at = store_padded(at + gap, &outline->opening);
    *at = ' ';
    at = store_padded(at + is_named, function);
    *at++ = '\n';
    out->length = (size_t)(at - out->text);
    return true;
}

static void put_records(struct buffer *out, const struct style *style, const struct record *records,
                        size_t count, size_t *ends)
{
    const struct settings *settings = style->settings;
    bool is_plainest = !style->detailed && !style->with_keys && !style->colour &&
                       !settings->seconds && !settings->hex;
    bool masks = settings->masks->len;
    struct digit_caches caches = {0};
    for (size_t i = 0; i < count; i++) {
        size_t start = out->length;
        if (!is_plainest || !put_usual_record(out, style, &records[i], &caches))
            put_record(out, style, &records[i]);
        if (masks)
            style_mask_lines(out, style, start);
        ends[i] = out->length;
    }
}

const struct writer text_writer = {'=',       quote,       put_kind,   put_field,
                                   put_other, put_heading, put_records};
