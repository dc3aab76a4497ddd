#include "trace/otf1/line.h"

/* Every scan here stops at the line's LF, so only that of a string needs the end.  */

enum {
    PACKED_LETTERS = 12,
    LETTER_BITS = 5
};

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

/* These return the place after what they read, or NULL if it is not there.  */

static const char *read_digits(const char *at, uint64_t *number)
{
    uint64_t sum = 0;
    for (int digit; (digit = hex_digit_value(*at)) >= 0; at++)
        sum = sum << 4 | (unsigned)digit;
    *number = sum;
    return at;
}

static const char *read_number(const char *at, size_t most_digits, uint64_t *number)
{
    const char *after = read_digits(at, number);
    for (; (size_t)(after - at) > most_digits; at++)
        if (*at != '0')
            return NULL;
    return after == at ? NULL : after;
}

static const char *read_string(const char *at, const char *end, struct field_value *value)
{
    const char *quote = *at == '"' ? memchr(at + 1, '"', (size_t)(end - at)) : NULL;
    if (!quote)
        return NULL;
    value->text = at + 1;
    value->length = (size_t)(quote - value->text);
    return memchr(value->text, '\0', value->length) ? NULL : quote + 1;
}

static const char *read_list(const char *at, struct field_value *value)
{
    value->text = at;
    for (uint64_t member; hex_digit_value(*at) >= 0; value->number++) {
        at = read_number(at, 8, &member);
        if (!at || *(at = skip_blanks(at)) != ',')
            return NULL;
        at = skip_blanks(at + 1);
    }
    value->length = (size_t)(at - value->text);
    return at;
}

static const char *read_value(enum field_type type, const char *at, const char *end,
                              struct field_value *value)
{
    switch (type) {
    case FIELD_32:
        return read_number(at, 8, &value->number);
    case FIELD_64:
        return read_number(at, 16, &value->number);
    case FIELD_STRING:
        return read_string(at, end, value);
    case FIELD_LIST:
        return read_list(at, value);
    case FIELD_DIGITS:
        value->text = at;
        value->length = (size_t)(read_digits(at, &value->number) - at);
        return at + value->length;
    }
    return NULL;
}

/* An empty list leaves its keyword FUSED with the next.  */
static const char *read_spelling(const char *at, const char *keyword, bool fused)
{
    if (!keyword)
        return NULL;
    while (*keyword && *at == *keyword)
        at++, keyword++;
    return *keyword || (is_capital(*at) && !fused) ? NULL : at;
}

static const char *read_keyword(const struct field *field, const char *at)
{
    if (!field->keyword)
        return field->optional && hex_digit_value(*at) < 0 ? NULL : at;
    bool fused = field->type == FIELD_LIST || field->type == FIELD_DIGITS;
    const char *after = read_spelling(at, field->long_keyword, fused);
    if (!after)
        after = read_spelling(at, field->keyword, fused);
    return after ? after : read_spelling(at, field->old_keyword, false);
}

static const char *read_fields(const struct field *field, const char *at, const char *end,
                               struct field_value *value)
{
    for (; at && field->name; field++, value++) {
        *value = (struct field_value){0};
        const char *start = read_keyword(field, skip_blanks(at));
        if (start)
            at = read_value(field->type, skip_blanks(start), end, value);
        else if (!field->optional)
            return NULL;
    }
    return at;
}

static uint32_t search_table(enum file_kind file, const char *keyword)
{
    for (uint32_t kind = 0; kind < OTF1_KIND_COUNT; kind++) {
        const struct otf1_record_type *type = &otf1_record_types[kind];
        if (type->files >> file & 1 && (read_spelling(keyword, type->keyword, false) ||
                                        read_spelling(keyword, type->long_keyword, false)))
            return kind;
    }
    return NO_INDEX;
}

static const char *read_record_kind(struct line_decoder *decoder, const char *start,
                                    enum otf1_kind *parsed)
{
    const char *at = start + (*start == '#');
    uint64_t packed = *start == '#' ? (1 << LETTER_BITS) - 1 : 0;
    for (; is_capital(*at); at++)
        packed = packed << LETTER_BITS | (unsigned)(*at - 'A' + 1);
    if (at == start)
        return NULL;
    bool exact = at - start <= PACKED_LETTERS;
    uint32_t kind = exact ? idmap_get(&decoder->keywords, packed) : NO_INDEX;
    if (kind == NO_INDEX) {
        kind = search_table(decoder->file, start);
        if (kind == NO_INDEX)
            return NULL;
        if (exact)
            idmap_set(&decoder->keywords, packed, kind);
    }
    *parsed = (enum otf1_kind)kind;
    return at;
}

static bool is_valid_key_value(const struct field_value *values)
{
    uint64_t type = values[1].number;
    size_t digits = values[2].length;
    if (type == KEY_TYPE_BYTES)
        return digits % 2 == 0;
    return type < KEY_TYPE_BYTES && digits >= 1 && digits <= 16;
}

static const char *read_record(struct line_decoder *decoder, const char *at, const char *end,
                               struct line *line)
{
    at = read_record_kind(decoder, at, &line->type);
    if (at)
        at = read_fields(otf1_record_types[line->type].fields, at, end, line->values);
    return at && (line->type != KEY_VALUE || is_valid_key_value(line->values)) ? at : NULL;
}

void line_decode(struct line_decoder *decoder, const char *start, const char *end,
                 struct line *line)
{
    bool has_context = decoder->file != FILE_DEFINITIONS && decoder->file != FILE_MARKERS;
    const char *at = skip_blanks(start);
    if (at == end) {
        line->kind = LINE_EMPTY;
    } else if (has_context && hex_digit_value(*at) >= 0) {
        line->kind = LINE_TIME;
        at = read_number(at, 16, &line->values[0].number);
    } else if (has_context && *at == '*') {
        line->kind = LINE_PROCESS;
        at = read_number(skip_blanks(at + 1), 8, &line->values[0].number);
    } else {
        line->kind = LINE_RECORD;
        at = read_record(decoder, at, end, line);
    }
    if (!at || skip_blanks(at) != end)
        line->kind = LINE_BAD;
}

void line_decoder_clear(struct line_decoder *decoder)
{
    idmap_clear(&decoder->keywords);
}

void value_members(const struct field_value *list, uint32_t *members)
{
    const char *at = list->text;
    for (uint64_t i = 0, member; i < list->number; i++) {
        at = skip_blanks(skip_blanks(read_digits(at, &member)) + 1);
        members[i] = (uint32_t)member;
    }
}
