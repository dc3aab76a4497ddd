#include "trace/bead.h"

#include <inttypes.h>

enum {
    USUAL_BYTES_A_BEAD = 64
};

static size_t chunk_size(const struct bead_block *block)
{
    return block->capacity * USUAL_BYTES_A_BEAD;
}

void bead_block_init(struct bead_block *block, size_t capacity)
{
    *block = (struct bead_block){.beads = g_new(struct bead, capacity),
                                 .capacity = capacity,
                                 .chunks = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(block->chunks, g_malloc(chunk_size(block)));
    bead_block_reset(block);
}

void bead_block_clear(struct bead_block *block)
{
    g_free(block->beads);
    g_ptr_array_unref(block->chunks);
}

void bead_block_reset(struct bead_block *block)
{
    g_ptr_array_set_size(block->chunks, 1);
    block->unused = block->chunks->pdata[0];
    block->room = chunk_size(block);
    block->count = block->allocated = 0;
}

void bead_block_grow(struct bead_block *block, size_t size)
{
    block->room = MAX(size, chunk_size(block));
    block->unused = g_malloc(block->room);
    block->allocated += block->room;
    g_ptr_array_add(block->chunks, block->unused);
}

struct datum datum_text(struct bead_block *block, enum datum_type type, const char *text,
                        size_t length)
{
    char *copy = bead_block_allocate(block, length);
    if (length)
        memcpy(copy, text, length);
    return (struct datum){.type = type, .length = (uint32_t)length, .text = copy};
}

struct datum datum_items(struct bead_block *block, enum datum_type type, size_t count)
{
    return (struct datum){.type = type,
                          .length = (uint32_t)count,
                          .items = bead_block_allocate(block, count * sizeof(struct datum))};
}

static struct datum copy_datum(struct bead_block *block, const struct datum *datum)
{
    if (datum->type == DATUM_WORD || datum->type == DATUM_TEXT || datum->type == DATUM_BYTES)
        return datum_text(block, datum->type, datum->text, datum->length);
    if (!datum_has_items(datum))
        return *datum;
    struct datum copy = datum_items(block, datum->type, datum->length);
    for (uint32_t i = 0; i < datum->length; i++)
        copy.items[i] = copy_datum(block, &datum->items[i]);
    return copy;
}

static struct bead_bytes *copy_bytes(struct bead_block *block, const struct bead_bytes *bytes)
{
    size_t size = sizeof *bytes + bytes->line_count * sizeof *bytes->lines;
    struct bead_bytes *copy = memcpy(bead_block_allocate(block, size), bytes, size);
    for (struct bead_line *line = copy->lines; line < copy->lines + copy->line_count; line++)
        line->text = datum_text(block, DATUM_TEXT, line->text, line->length).text;
    return copy;
}

void bead_block_copy(struct bead_block *block, const struct bead *bead,
                     const struct bead_kind *kind)
{
    struct bead *copy = &block->beads[block->count++];
    *copy = *bead;
    copy->values = datum_items(block, DATUM_LIST, kind->field_count).items;
    for (unsigned i = 0; i < kind->field_count; i++)
        copy->values[i] = copy_datum(block, &bead->values[i]);
    copy->keys = copy_datum(block, &bead->keys);
    if (bead->bytes)
        copy->bytes = copy_bytes(block, bead->bytes);
}

struct datum datum_signed(uint64_t bits, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return datum_number(DATUM_SIGNED, ((bits & (sign | (sign - 1))) ^ sign) - sign);
}

struct datum datum_real(uint64_t bits, unsigned width)
{
    union {
        uint32_t bits;
        float real;
    } single = {(uint32_t)bits};
    return width == 32 ? (struct datum){.type = DATUM_FLOAT, .real = single.real}
                       : datum_number(DATUM_DOUBLE, bits);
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

struct datum datum_words(struct bead_block *block, const struct vocabulary *vocabulary,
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
        return datum_number(DATUM_UNSIGNED, code);
    if (rest)
        g_string_append_printf(text, "|0x%" PRIx64, rest);
    return datum_text(block, DATUM_WORD, text->str, text->len);
}
