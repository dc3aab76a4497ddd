#include "trace/record.h"

#include <inttypes.h>

enum {
    USUAL_BYTES_A_RECORD = 64
};

static size_t chunk_size(const struct record_block *block)
{
    return block->capacity * USUAL_BYTES_A_RECORD;
}

void record_block_init(struct record_block *block, size_t capacity)
{
    *block = (struct record_block){.records = g_new(struct record, capacity),
                                   .capacity = capacity,
                                   .chunks = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(block->chunks, g_malloc(chunk_size(block)));
    record_block_reset(block);
}

void record_block_clear(struct record_block *block)
{
    g_free(block->records);
    g_ptr_array_unref(block->chunks);
}

void record_block_reset(struct record_block *block)
{
    g_ptr_array_set_size(block->chunks, 1);
    block->unused = block->chunks->pdata[0];
    block->room = chunk_size(block);
    block->count = block->allocated = 0;
}

void record_block_grow(struct record_block *block, size_t size)
{
    block->room = MAX(size, chunk_size(block));
    block->unused = g_malloc(block->room);
    block->allocated += block->room;
    g_ptr_array_add(block->chunks, block->unused);
}

struct value value_from_text(struct record_block *block, enum value_type type, const char *text,
                             size_t length)
{
    char *copy = record_block_allocate(block, length);
    if (length)
        memcpy(copy, text, length);
    return (struct value){.type = type, .length = (uint32_t)length, .text = copy};
}

struct value value_with_items(struct record_block *block, enum value_type type, size_t count)
{
    return (struct value){.type = type,
                          .length = (uint32_t)count,
                          .items = record_block_allocate(block, count * sizeof(struct value))};
}

static struct value copy_value(struct record_block *block, const struct value *value)
{
    if (value->type == VALUE_WORD || value->type == VALUE_TEXT || value->type == VALUE_BYTES)
        return value_from_text(block, value->type, value->text, value->length);
    if (!value_has_items(value))
        return *value;
    struct value copy = value_with_items(block, value->type, value->length);
    for (uint32_t i = 0; i < value->length; i++)
        copy.items[i] = copy_value(block, &value->items[i]);
    return copy;
}

static struct record_bytes *copy_bytes(struct record_block *block, const struct record_bytes *bytes)
{
    size_t size = sizeof *bytes + bytes->line_count * sizeof *bytes->lines;
    struct record_bytes *copy = memcpy(record_block_allocate(block, size), bytes, size);
    for (struct record_line *line = copy->lines; line < copy->lines + copy->line_count; line++)
        line->text = value_from_text(block, VALUE_TEXT, line->text, line->length).text;
    return copy;
}

void record_block_copy(struct record_block *block, const struct record *record,
                       const struct record_kind *kind)
{
    struct record *copy = &block->records[block->count++];
    *copy = *record;
    copy->values = value_with_items(block, VALUE_LIST, kind->field_count).items;
    for (unsigned i = 0; i < kind->field_count; i++)
        copy->values[i] = copy_value(block, &record->values[i]);
    copy->keys = copy_value(block, &record->keys);
    if (record->bytes)
        copy->bytes = copy_bytes(block, record->bytes);
}

struct value value_from_signed(uint64_t bits, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return value_from_number(VALUE_SIGNED, ((bits & (sign | (sign - 1))) ^ sign) - sign);
}

struct value value_from_real(uint64_t bits, unsigned width)
{
    union {
        uint32_t bits;
        float real;
    } single = {(uint32_t)bits};
    return width == 32 ? (struct value){.type = VALUE_FLOAT, .real = single.real}
                       : value_from_number(VALUE_DOUBLE, bits);
}

/* Appends the word with NUMBER.  Returns whether the list reaches that far.  */
static bool append_word(GString *text, const char *words, uint64_t number)
{
    for (; number && words; number--) {
        words = strchr(words, ' ');
        words = words ? words + 1 : NULL;
    }
    if (words && *words != '-') {
        g_string_append(text, text->len ? "|" : "");
        g_string_append_len(text, words, (gssize)strcspn(words, " "));
    }
    return words;
}

struct value value_from_words(struct record_block *block, const struct vocabulary *vocabulary,
                              uint64_t code)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t rest = code;
    for (const struct vocabulary *part = vocabulary; part->mask; part++) {
        unsigned shift = (unsigned)__builtin_ctzll(part->mask);
        uint64_t value = (code & part->mask) >> shift;
        size_t before = text->len;
        if (!part->flags && append_word(text, part->words, value) && text->len > before)
            rest &= ~part->mask;
        for (unsigned bit = 0; part->flags && value; bit++, value >>= 1)
            if (value & 1 && append_word(text, part->words, bit))
                rest &= ~(UINT64_C(1) << (bit + shift));
    }
    if (!text->len)
        return value_from_number(VALUE_UNSIGNED, code);
    if (rest)
        g_string_append_printf(text, "|0x%" PRIx64, rest);
    return value_from_text(block, VALUE_WORD, text->str, text->len);
}
