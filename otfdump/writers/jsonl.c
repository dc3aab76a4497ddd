/* Records as JSON objects, one on each line.  Strings are those of view/json.h.  The rest is put
   together from prepared pieces, since that writer quotes every key anew for each record.  */

#include <math.h>

#include "otfdump/writers/style.h"
#include "view/json.h"

static void quote(struct buffer *out, const char *text, size_t length)
{
    g_autoptr(GString) quoted = g_string_sized_new(length + 2);
    json_quote(quoted, text, length, JSON_FOR_TERMINAL);
    buffer_put(out, quoted->str, quoted->len);
}

static void put_kind(struct buffer *out, const struct style *style, const struct record_kind *kind)
{
    (void)style;
    buffer_put_string(out, "\"kind\":");
    quote(out, kind->name, strlen(kind->name));
    buffer_put_string(out, ",\"fields\":{");
}

static void put_field(struct buffer *out, const struct style *style, const struct record_kind *kind,
                      unsigned field)
{
    (void)style;
    quote(out, kind->fields[field].name, strlen(kind->fields[field].name));
    buffer_put_char(out, ':');
}

static void put_name(struct buffer *out, const struct style *style, uint32_t definition,
                     uint64_t id)
{
    if (definition != NO_INDEX) {
        buffer_put_padded(out, &style->names[definition]);
        return;
    }
    buffer_put_number(out, "\"<", id);
    buffer_put_string(out, ">\"");
}

static void put_other(struct buffer *out, const struct style *style, const struct value *value)
{
    if (value->type == VALUE_NAME)
        put_name(out, style, value->definition, value->number);
    else if (value->type == VALUE_WORD || value->type == VALUE_BYTES)
        quote(out, value->text, value->length);
    else if ((value->type == VALUE_FLOAT || value->type == VALUE_DOUBLE) && isfinite(value->real))
        buffer_put_real(out, value->real, value->type == VALUE_FLOAT);
    else
        buffer_put_string(out, "null");
}

/* The members that change from run to run, each with its comma.  */
static void put_place(struct buffer *out, const struct style *style, const struct record *record)
{
    buffer_put_string(out, "\"file\":");
    buffer_put_padded(out, &style->paths[record->file]);
    buffer_put_number(out, ",\"index\":", record->index);
    if (style->with_offsets)
        buffer_put_number(out, ",\"offset\":", record->offset);
    if (record->has_time) {
        buffer_put_string(out, ",\"time\":");
        style_put_time(out, style, record->time);
    }
    if (record->has_process) {
        buffer_put_number(out, ",\"depth\":", record->depth);
        buffer_put_number(out, ",\"process-id\":", record->process_id);
    }
    buffer_put_char(out, ',');
}

static void put_stored(struct buffer *out, const struct record_bytes *bytes)
{
    buffer_put_number(out, ",\"stored\":{\"block-offset\":", bytes->block_offset);
    buffer_put_number(out, ",\"block-size\":", bytes->block_size);
    buffer_put_number(out, ",\"text-offset\":", bytes->block_text_offset);
    buffer_put_number(out, ",\"text-size\":", bytes->block_text_size);
    buffer_put_string(out, ",\"lines\":[");
    for (size_t i = 0; i < bytes->line_count; i++) {
        buffer_put_string(out, i ? "," : "");
        quote(out, bytes->lines[i].text, bytes->lines[i].length - 1);
    }
    buffer_put_string(out, "]}");
}

static void put_hex(struct buffer *out, const struct record_bytes *bytes)
{
    buffer_put_string(out, ",\"hex\":\"");
    style_put_bytes(out, bytes);
    buffer_put_char(out, '"');
}

static void put_record(struct buffer *out, const struct style *style, const struct record *record)
{
    const struct outline *outline = &style->outlines[record->kind];
    buffer_put_char(out, '{');
    if (!style->settings->quiet)
        put_place(out, style, record);
    if (record->has_process) {
        buffer_put_string(out, "\"process\":");
        put_name(out, style, record->process, record->process_id);
        buffer_put_char(out, ',');
    }
    buffer_put_padded(out, &outline->opening);
    for (unsigned i = 0; i < outline->count; i++) {
        const struct shown_field *field = &outline->fields[i];
        const struct value *value = &record->values[field->index];
        if (i)
            buffer_put_char(out, ',');
        buffer_put_padded(out, &field->label);
        if (style->trace->kinds[record->kind].fields[field->index].flags & RECORD_OWN_ID)
            buffer_put_unsigned(out, value->number);
        else if (value->type == VALUE_NAME)
            put_name(out, style, value->definition, value->number);
        else
            style_put_value(out, style, value, field->is_path);
    }
    buffer_put_char(out, '}');
    if (record->keys.length && style->with_keys) {
        buffer_put_string(out, ",\"keys\":");
        style_put_value(out, style, &record->keys, false);
    }
    if (style_shows_stored(style, record))
        put_stored(out, record->bytes);
    if (style->settings->hex || style_shows_bytes(style, record))
        put_hex(out, record->bytes);
    buffer_put_string(out, "}\n");
}

static void put_records(struct buffer *out, const struct style *style, const struct record *records,
                        size_t count, size_t *ends)
{
    for (size_t i = 0; i < count; i++) {
        put_record(out, style, &records[i]);
        ends[i] = out->length;
    }
}

const struct writer jsonl_writer = {':', quote, put_kind, put_field, put_other, NULL, put_records};
