/* From the fields of a decoded line to the typed values of a record.  */

#include "trace/otf1/master.h"
#include "trace/otf1/record-cursor.h"
#include "trace/otf1/resolve.h"
#include "util/plain.h"

struct value otf1_name(struct otf1_record_cursor *cursor, const char *field, enum token_kind kind,
                       uint64_t id)
{
    const struct otf1_record_trace *trace = cursor->trace;
    uint32_t definition = otf1_find_definition(trace, kind, cursor->stream, (uint32_t)id);
    /* Until vtunify has run, a peer is a rank, and no process is defined outside its stream.  */
    if (definition == NO_INDEX && (trace->layout->unified || kind != TOKEN_PROCESS))
        record_report_undefined(&cursor->common, cursor->reader.text.line, field, kind, id,
                                kind == TOKEN_MARKER);
    return value_from_name(id, definition);
}

static struct value number_value(struct otf1_record_cursor *cursor, struct record_block *block,
                                 const struct field *field, uint64_t number)
{
    const struct meaning *meaning = &field->meaning;
    if (meaning->type == VALUE_WORD)
        return value_from_words(block, meaning->vocabulary, number);
    if (meaning->type != VALUE_NAME)
        return value_from_number(meaning->type, number);
    /* 0 refers to nothing, unless it must refer to something or has been given a meaning.  */
    if (!number &&
        (field->optional || meaning->kind == TOKEN_PROCESS ||
         (meaning->kind != TOKEN_FUNCTION &&
          otf1_find_definition(cursor->trace, meaning->kind, cursor->stream, 0) == NO_INDEX)))
        return (struct value){.type = VALUE_NONE};
    return otf1_name(cursor, field->name, meaning->kind, number);
}

static struct value list_value(struct otf1_record_cursor *cursor, struct record_block *block,
                               const struct field *field, const struct field_value *value)
{
    g_autofree uint32_t *members = g_new(uint32_t, value->number);
    value_members(value, members);
    struct value list = value_with_items(block, VALUE_LIST, value->number);
    for (uint32_t i = 0; i < list.length; i++)
        list.items[i] = number_value(cursor, block, field, members[i]);
    return list;
}

static struct value sample_value(const struct otf1_record_cursor *cursor,
                                 const struct value *counter, uint64_t bits)
{
    enum {
        TYPE_SIGNED = 0x20,
        TYPE_DOUBLE = 0x120
    };
    uint32_t type = 0;
    if (counter->type == VALUE_NAME && counter->definition != NO_INDEX)
        type = tokens_find(cursor->trace->tokens, TOKEN_COUNTER, cursor->stream,
                           (uint32_t)counter->number)
                   ->detail &
               COUNTER_TYPE_MASK;
    if (type == COUNTER_TYPE_FLOAT || type == TYPE_DOUBLE)
        return value_from_real(bits, type == TYPE_DOUBLE ? 64 : 32);
    return value_from_number(type & TYPE_SIGNED ? VALUE_SIGNED : VALUE_UNSIGNED, bits);
}

struct value *otf1_record_values(struct otf1_record_cursor *cursor, struct record_block *block,
                                 const struct line *line)
{
    const struct record_kind *kind = &cursor->common.trace->kinds[line->type];
    struct value *data = record_block_allocate(block, kind->field_count * sizeof *data);
    for (unsigned i = 0; i < kind->field_count; i++) {
        const struct field *field = &otf1_record_types[line->type].fields[i];
        const struct field_value *value = &line->values[i];
        if (field->type == FIELD_STRING)
            data[i] = value->text ? value_from_text(block, VALUE_TEXT, value->text, value->length)
                                  : (struct value){.type = VALUE_NONE};
        else if (field->type == FIELD_LIST)
            data[i] = list_value(cursor, block, field, value);
        else if (field->meaning.is_sample)
            data[i] = sample_value(cursor, &data[i - 1], value->number);
        else
            data[i] = number_value(cursor, block, field, value->number);
    }
    return data;
}

struct value *otf1_stream_values(struct otf1_record_cursor *cursor, struct record_block *block,
                                 const char *start, const char *end)
{
    g_autofree char *line = g_strndup(start, (size_t)(end - start));
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct membership));
    uint32_t stream = master_parse_line(line + plain_mark_length(line), members);
    if (!stream)
        return NULL;
    struct value *values = value_with_items(block, VALUE_LIST, 2).items;
    values[0] = value_from_number(VALUE_UNSIGNED, stream);
    values[1] = value_with_items(block, VALUE_LIST, members->len);
    for (guint i = 0; i < members->len; i++) {
        uint32_t id = g_array_index(members, struct membership, i).process;
        values[1].items[i] =
            value_from_name(id, otf1_find_definition(cursor->trace, TOKEN_PROCESS, 0, id));
    }
    return values;
}

static struct value scalar_value(uint64_t type, uint64_t bits)
{
    static const struct {
        enum value_type type;
        unsigned width;
    } types[KEY_TYPE_BYTES] = {{VALUE_UNSIGNED, 8},  {VALUE_SIGNED, 8},    {VALUE_UNSIGNED, 8},
                               {VALUE_SIGNED, 16},   {VALUE_UNSIGNED, 16}, {VALUE_SIGNED, 32},
                               {VALUE_UNSIGNED, 32}, {VALUE_SIGNED, 64},   {VALUE_UNSIGNED, 64},
                               {VALUE_FLOAT, 32},    {VALUE_DOUBLE, 64}};
    if (types[type].type == VALUE_UNSIGNED)
        return value_from_number(VALUE_UNSIGNED, bits);
    return types[type].type == VALUE_SIGNED ? value_from_signed(bits, types[type].width)
                                            : value_from_real(bits, types[type].width);
}

/* Gives the last key the bytes that were gathered for it.  */
static void close_array(struct otf1_record_cursor *cursor, struct record_block *block)
{
    if (cursor->array_is_open)
        g_array_index(cursor->keys, struct value, cursor->keys->len - 1) =
            value_from_text(block, VALUE_BYTES, cursor->array->str, cursor->array->len);
    g_string_truncate(cursor->array, 0);
    cursor->array_is_open = false;
}

void otf1_add_key(struct otf1_record_cursor *cursor, struct record_block *block,
                  const struct line *line)
{
    uint64_t key = line->values[0].number, type = line->values[1].number;
    const struct field_value *value = &line->values[2];
    GArray *keys = cursor->keys;
    if (!cursor->array_is_open || type != KEY_TYPE_BYTES ||
        g_array_index(keys, struct value, keys->len - 2).number != key) {
        close_array(cursor, block);
        struct value pair[2] = {otf1_name(cursor, "key", TOKEN_KEY, key)};
        if (type != KEY_TYPE_BYTES)
            pair[1] = scalar_value(type, value->number);
        g_array_append_vals(keys, pair, 2);
    }
    if (type != KEY_TYPE_BYTES)
        return;
    g_string_append_len(cursor->array, value->text, (gssize)value->length);
    cursor->array_is_open = true;
    if (line->values[3].number <= value->length / 2)
        close_array(cursor, block);
}

struct value otf1_take_keys(struct otf1_record_cursor *cursor, struct record_block *block)
{
    close_array(cursor, block);
    struct value pairs = value_with_items(block, VALUE_PAIRS, cursor->keys->len);
    memcpy(pairs.items, cursor->keys->data, pairs.length * sizeof *pairs.items);
    g_array_set_size(cursor->keys, 0);
    return pairs;
}
