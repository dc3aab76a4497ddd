#include "trace/otf1/bead-values.h"

#include "trace/otf1/resolve.h"
#include "util/plain.h"

struct datum otf1_name(struct otf1_bead_cursor *cursor, const char *field, uint32_t family,
                       uint64_t id)
{
    const struct otf1_bead_trace *trace = cursor->trace;
    uint32_t entity = otf1_find_entity(trace, family, cursor->stream, (uint32_t)id);
    /* Until vtunify has run, a peer is a rank, and no process is defined outside its stream.  */
    bool expected = trace->has_definitions && (trace->layout->unified || family != TOKEN_PROCESS);
    if (entity == NO_INDEX && expected)
        bead_report_undefined(&cursor->common, cursor->text.line, field, family, id,
                              family == FAMILY_MARKER ? cursor->file->path
                                                      : trace->tokens->main_file);
    return datum_name(id, entity);
}

static struct datum number_value(struct otf1_bead_cursor *cursor, struct bead_block *block,
                                 const struct field *field, uint64_t number)
{
    const struct meaning *meaning = &otf1_meanings[field->meaning];
    if (meaning->type == DATUM_WORD)
        return datum_words(block, meaning->vocabulary, number);
    if (meaning->type != DATUM_NAME)
        return datum_number(meaning->type, number);
    /* 0 refers to nothing, unless it must refer to something or has been given a meaning.  */
    if (!number &&
        (field->optional || field->meaning == MEANS_PROCESS ||
         (field->meaning != MEANS_FUNCTION &&
          otf1_find_entity(cursor->trace, meaning->family, cursor->stream, 0) == NO_INDEX)))
        return (struct datum){.type = DATUM_NONE};
    return otf1_name(cursor, field->name, meaning->family, number);
}

static struct datum list_value(struct otf1_bead_cursor *cursor, struct bead_block *block,
                               const struct field *field, const struct value *value)
{
    g_autofree uint32_t *members = g_new(uint32_t, value->number);
    value_members(value, members);
    struct datum list = datum_items(block, DATUM_LIST, value->number);
    for (uint32_t i = 0; i < list.length; i++)
        list.items[i] = number_value(cursor, block, field, members[i]);
    return list;
}

static struct datum sample_value(const struct otf1_bead_cursor *cursor, const struct datum *counter,
                                 uint64_t bits)
{
    enum {
        TYPE_SIGNED = 0x20,
        TYPE_DOUBLE = 0x120
    };
    uint32_t type = 0;
    if (counter->type == DATUM_NAME && counter->entity != NO_INDEX)
        type = otf1_entity_token(cursor->trace, TOKEN_COUNTER, counter->entity)->detail &
               COUNTER_TYPE_MASK;
    if (type == COUNTER_TYPE_FLOAT || type == TYPE_DOUBLE)
        return datum_real(bits, type == TYPE_DOUBLE ? 64 : 32);
    return datum_number(type & TYPE_SIGNED ? DATUM_SIGNED : DATUM_UNSIGNED, bits);
}

struct datum *otf1_record_values(struct otf1_bead_cursor *cursor, struct bead_block *block,
                                 const struct line *line)
{
    const struct bead_kind *kind = &cursor->trace->kinds[line->record];
    struct datum *data = bead_block_allocate(block, kind->field_count * sizeof *data);
    for (unsigned i = 0; i < kind->field_count; i++) {
        const struct field *field = &record_types[line->record].fields[i];
        const struct value *value = &line->values[i];
        if (field->type == FIELD_STRING)
            data[i] = value->text ? datum_text(block, DATUM_TEXT, value->text, value->length)
                                  : (struct datum){.type = DATUM_NONE};
        else if (field->type == FIELD_LIST)
            data[i] = list_value(cursor, block, field, value);
        else if (field->meaning == MEANS_SAMPLE)
            data[i] = sample_value(cursor, &data[i - 1], value->number);
        else
            data[i] = number_value(cursor, block, field, value->number);
    }
    return data;
}

static bool parse_id(char *text, uint64_t *id)
{
    return g_ascii_string_to_unsigned(g_strstrip(text), 16, 1, UINT32_MAX, id, NULL);
}

struct datum *otf1_stream_values(struct otf1_bead_cursor *cursor, struct bead_block *block,
                                 const char *start, const char *end)
{
    g_autofree char *line = g_strndup(start, (size_t)(end - start));
    g_auto(GStrv) halves = g_strsplit(line + plain_mark_length(line), ":", 2);
    uint64_t id = 0;
    if (g_strv_length(halves) != 2 || !parse_id(halves[0], &id))
        return NULL;
    g_auto(GStrv) members = g_strsplit(halves[1], ",", -1);
    struct datum *data = datum_items(block, DATUM_LIST, 2).items;
    data[0] = datum_number(DATUM_UNSIGNED, id);
    data[1] = datum_items(block, DATUM_LIST, g_strv_length(members));
    data[1].length = 0;
    for (char **member = members; *member; member++) {
        if (parse_id(*member, &id))
            data[1].items[data[1].length++] =
                datum_name(id, otf1_find_entity(cursor->trace, TOKEN_PROCESS, 0, (uint32_t)id));
        else if (**member)
            return NULL;
    }
    return data;
}

static struct datum scalar_value(uint64_t type, uint64_t bits)
{
    static const struct {
        enum datum_type type;
        unsigned width;
    } types[KEY_TYPE_BYTES] = {{DATUM_UNSIGNED, 8},  {DATUM_SIGNED, 8},    {DATUM_UNSIGNED, 8},
                               {DATUM_SIGNED, 16},   {DATUM_UNSIGNED, 16}, {DATUM_SIGNED, 32},
                               {DATUM_UNSIGNED, 32}, {DATUM_SIGNED, 64},   {DATUM_UNSIGNED, 64},
                               {DATUM_FLOAT, 32},    {DATUM_DOUBLE, 64}};
    if (types[type].type == DATUM_UNSIGNED)
        return datum_number(DATUM_UNSIGNED, bits);
    return types[type].type == DATUM_SIGNED ? datum_signed(bits, types[type].width)
                                            : datum_real(bits, types[type].width);
}

/* Gives the last key the bytes that were gathered for it.  */
static void close_array(struct otf1_bead_cursor *cursor, struct bead_block *block)
{
    if (cursor->array_is_open)
        g_array_index(cursor->keys, struct datum, cursor->keys->len - 1) =
            datum_text(block, DATUM_BYTES, cursor->array->str, cursor->array->len);
    g_string_truncate(cursor->array, 0);
    cursor->array_is_open = false;
}

void otf1_add_key(struct otf1_bead_cursor *cursor, struct bead_block *block,
                  const struct line *line)
{
    uint64_t key = line->values[0].number, type = line->values[1].number;
    const struct value *value = &line->values[2];
    GArray *keys = cursor->keys;
    if (!cursor->array_is_open || type != KEY_TYPE_BYTES ||
        g_array_index(keys, struct datum, keys->len - 2).number != key) {
        close_array(cursor, block);
        struct datum pair[2] = {otf1_name(cursor, "key", TOKEN_KEY, key)};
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

struct datum otf1_take_keys(struct otf1_bead_cursor *cursor, struct bead_block *block)
{
    close_array(cursor, block);
    struct datum pairs = datum_items(block, DATUM_PAIRS, cursor->keys->len);
    memcpy(pairs.items, cursor->keys->data, pairs.length * sizeof *pairs.items);
    g_array_set_size(cursor->keys, 0);
    return pairs;
}
