/* A record is one record of a trace, of any format: a row of the format's table, and typed values.
 */
#pragma once

#include "trace/definitions.h"

enum definition_kind {
    DEFINITION_OTHER,
    DEFINITION_PROCESS,
    DEFINITION_FUNCTION,
    DEFINITION_COUNTER,
    DEFINITION_FILE,
    DEFINITION_KEY,
};

/* Something that a trace defines, and that its records refer to by id.  */
struct definition {
    enum definition_kind kind;
    uint64_t id;
    const char *name; /* raw bytes; may be empty */
    bool is_path;     /* the name is that of a file, or starts with one */

    /* Of a process: the definition of its parent, and its stream.  Either may be NO_INDEX.  */
    uint32_t parent, stream;

    /* Of a function.  */
    const char *source; /* "file:line", or NULL */
    enum role role;
    bool does_io;
};

enum value_type {
    VALUE_NONE, /* absent, or a reference to nothing */
    VALUE_UNSIGNED,
    VALUE_SIGNED,
    VALUE_FLOAT, /* in "real", as a double is */
    VALUE_DOUBLE,
    VALUE_TIME,     /* a time stamp, in "number" */
    VALUE_NAME,     /* an id in "number", and its "definition": NO_INDEX if it is not defined */
    VALUE_WORD,     /* "text" of our own that spells out a code */
    VALUE_TEXT,     /* "text" from the trace */
    VALUE_BYTES,    /* "text" has two hexadecimal digits for each */
    VALUE_LIST,     /* "items" */
    VALUE_PAIRS,    /* "items": a name, its value, the next name... */
    VALUE_WITHHELD, /* never from a trace: for a program that hides a value */
};

/* The items of a list or of pairs hold no items themselves.  */
struct value {
    enum value_type type;
    union {
        uint32_t definition;
        uint32_t length; /* of the text, which has no terminator, or the number of items */
    };
    union {
        uint64_t number;
        int64_t integer;
        double real;
        const char *text;
        struct value *items;
    };
};

enum record_field_flag {
    RECORD_DETAIL = 1,  /* not one of the record's main fields */
    RECORD_VARIES = 2,  /* from run to run */
    RECORD_PATH = 4,    /* text that names a file */
    RECORD_SUBJECT = 8, /* the first field of a definition: the definition that it speaks of... */
    RECORD_OWN_ID = 16, /* ...and gives an id to */
    RECORD_CONTEXT = 32 /* it is also the record's time or process */
};

struct record_field {
    const char *name;
    unsigned flags;
};

enum record_trait {
    TRAIT_NONE,
    TRAIT_ENTER,      /* the first field is the function */
    TRAIT_LEAVE,      /* the same; with none, the innermost call ends */
    TRAIT_COUNTER,    /* the first field is a counter, or the last is pairs of counter and value */
    TRAIT_FILE,       /* a file operation, or a part or summary of one */
    TRAIT_EMPTY_POLL, /* a test that found nothing */
    TRAIT_COMMENT,    /* of the tracer's, among the definitions: the first field is its text */
    TRAIT_SNAPSHOT,
    TRAIT_VARIES, /* all of it, or whether it is there, changes from run to run */
    TRAIT_BAD,    /* not a record: the only field is the text that could not be parsed */
};

enum {
    RECORD_FIELDS = 10,
    RECORD_UNNUMBERED = -1
};

struct record_kind {
    const char *name;
    enum record_trait trait;
    int number; /* libotf's for this record or its counterpart, or RECORD_UNNUMBERED */
    unsigned field_count;
    struct record_field fields[RECORD_FIELDS];
};

struct record_line {
    uint64_t offset;
    const char *text; /* with its LF */
    size_t length;
};

/* How a record is stored.  */
struct record_bytes {
    /* The block of a compressed file in which the record starts; else all 0.  */
    uint64_t block_offset, block_size, block_text_offset, block_text_size;
    size_t line_count;
    struct record_line lines[]; /* those of its key-values, then the record's */
};

struct record {
    uint64_t index;  /* from 0 in its file */
    uint64_t offset; /* of the record's line in the uncompressed text, if the format has one */
    uint64_t line;   /* from 1; in a binary format, the number of the record */
    uint64_t time;
    struct value *values;             /* one for each field of its kind */
    const struct record_bytes *bytes; /* only on request */
    struct value keys;                /* pairs; VALUE_NONE if it has none */
    uint32_t process_id, process;     /* the latter is a definition, or NO_INDEX */
    uint32_t file;                    /* in the trace's files */
    uint16_t kind;                    /* in the trace's kinds */
    bool has_time, has_process;
    uint32_t depth, path; /* the reader leaves these to whoever follows the calls */
};

/* Consecutive records, and everything that they point to.  */
struct record_block {
    struct record *records;
    size_t count, capacity;

    GPtrArray *chunks; /* the last is being filled */
    char *unused;
    size_t room, allocated;
};

void record_block_init(struct record_block *block, size_t capacity);
void record_block_clear(struct record_block *block);
void record_block_reset(struct record_block *block);

static inline bool record_block_has_room(const struct record_block *block)
{
    /* Long texts end a block early.  */
    return block->count < block->capacity && block->allocated < 1 << 22;
}

void record_block_grow(struct record_block *block, size_t size);

/* Memory that lasts until the block is reset.  */
static inline void *record_block_allocate(struct record_block *block, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (G_UNLIKELY(size > block->room))
        record_block_grow(block, size);
    void *memory = block->unused;
    block->unused += size;
    block->room -= size;
    return memory;
}

/* Adds a copy of RECORD, which is of KIND, that does not depend on the original's block.  */
void record_block_copy(struct record_block *block, const struct record *record,
                       const struct record_kind *kind);

/* A value with a copy of TEXT, and one with room for COUNT items.  */
struct value value_from_text(struct record_block *block, enum value_type type, const char *text,
                             size_t length);
struct value value_with_items(struct record_block *block, enum value_type type, size_t count);

static inline bool value_has_items(const struct value *value)
{
    return value->type == VALUE_LIST || value->type == VALUE_PAIRS;
}

static inline struct value value_from_number(enum value_type type, uint64_t number)
{
    return (struct value){.type = type, .number = number};
}

static inline struct value value_from_name(uint64_t id, uint32_t definition)
{
    return (struct value){.type = VALUE_NAME, .definition = definition, .number = id};
}

/* The number that the low WIDTH BITS spell: signed, or in IEEE form.  */
struct value value_from_signed(uint64_t bits, unsigned width);
struct value value_from_real(uint64_t bits, unsigned width);

/* The words for the bits of a code under MASK, with spaces between them: one for each value from
   0, or with FLAGS one for each bit.  "-" is no word.  A vocabulary ends with a mask of 0.  */
struct vocabulary {
    uint64_t mask;
    const char *words;
    bool flags;
};

/* CODE as words such as "read|failed".  What has no word stays a number.  */
struct value value_from_words(struct record_block *block, const struct vocabulary *vocabulary,
                              uint64_t code);
