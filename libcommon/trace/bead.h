/* A bead is one record of a trace, of any format: a row of the format's table, and typed values. */
#pragma once

#include "trace/definitions.h"

enum entity_kind {
    ENTITY_OTHER,
    ENTITY_PROCESS,
    ENTITY_FUNCTION,
    ENTITY_COUNTER,
    ENTITY_FILE,
    ENTITY_KEY,
};

/* Something that a trace defines, and that its records refer to by id.  */
struct entity {
    enum entity_kind kind;
    uint64_t id;
    const char *name; /* raw bytes; may be empty */
    bool is_path;     /* the name is that of a file, or starts with one */

    /* Of a process: the entity of its parent, and its stream.  Either may be NO_INDEX.  */
    uint32_t parent, stream;

    /* Of a function.  */
    const char *source; /* "file:line", or NULL */
    enum role role;
    bool does_io;
};

enum datum_type {
    DATUM_NONE, /* absent, or a reference to nothing */
    DATUM_UNSIGNED,
    DATUM_SIGNED,
    DATUM_FLOAT, /* in "real", as a double is */
    DATUM_DOUBLE,
    DATUM_TIME,     /* a time stamp, in "number" */
    DATUM_NAME,     /* an id in "number", and its "entity": NO_INDEX if it is not defined */
    DATUM_WORD,     /* "text" of our own that spells out a code */
    DATUM_TEXT,     /* "text" from the trace */
    DATUM_BYTES,    /* "text" has two hexadecimal digits for each */
    DATUM_LIST,     /* "items" */
    DATUM_PAIRS,    /* "items": a name, its value, the next name... */
    DATUM_WITHHELD, /* never from a trace: for a program that hides a value */
};

/* The items of a list or of pairs hold no items themselves.  */
struct datum {
    enum datum_type type;
    union {
        uint32_t entity;
        uint32_t length; /* of the text, which has no terminator, or the number of items */
    };
    union {
        uint64_t number;
        int64_t integer;
        double real;
        const char *text;
        struct datum *items;
    };
};

enum bead_field_flag {
    BEAD_DETAIL = 1,  /* not one of the record's main fields */
    BEAD_VARIES = 2,  /* from run to run */
    BEAD_PATH = 4,    /* text that names a file */
    BEAD_SUBJECT = 8, /* the first field of a definition: the entity that it speaks of... */
    BEAD_OWN_ID = 16, /* ...and gives an id to */
    BEAD_CONTEXT = 32 /* it is also the bead's time or process */
};

struct bead_field {
    const char *name;
    unsigned flags;
};

enum bead_trait {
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
    BEAD_FIELDS = 10,
    BEAD_UNNUMBERED = -1
};

struct bead_kind {
    const char *name;
    enum bead_trait trait;
    int number; /* libotf's for this record or its counterpart, or BEAD_UNNUMBERED */
    unsigned field_count;
    struct bead_field fields[BEAD_FIELDS];
};

struct bead_line {
    uint64_t offset;
    const char *text; /* with its LF */
    size_t length;
};

/* How a bead is stored.  */
struct bead_bytes {
    /* The block of a compressed file in which the record starts; else all 0.  */
    uint64_t block_offset, block_size, block_text_offset, block_text_size;
    size_t line_count;
    struct bead_line lines[]; /* those of its key-values, then the record's */
};

struct bead {
    uint64_t index;  /* from 0 in its file */
    uint64_t offset; /* of the record's line in the uncompressed text, if the format has one */
    uint64_t line;   /* from 1; in a binary format, the number of the record */
    uint64_t time;
    struct datum *values;           /* one for each field of its kind */
    const struct bead_bytes *bytes; /* only on request */
    struct datum keys;              /* pairs; DATUM_NONE if it has none */
    uint32_t process_id, process;   /* the latter is an entity, or NO_INDEX */
    uint32_t file;                  /* in the trace's files */
    uint16_t kind;                  /* in the trace's kinds */
    bool has_time, has_process;
    uint32_t depth, path; /* the reader leaves these to whoever follows the calls */
};

/* Consecutive beads, and everything that they point to.  */
struct bead_block {
    struct bead *beads;
    size_t count, capacity;

    GPtrArray *chunks; /* the last is being filled */
    char *unused;
    size_t room, allocated;
};

void bead_block_init(struct bead_block *block, size_t capacity);
void bead_block_clear(struct bead_block *block);
void bead_block_reset(struct bead_block *block);

static inline bool bead_block_has_room(const struct bead_block *block)
{
    /* Long texts end a block early.  */
    return block->count < block->capacity && block->allocated < 1 << 22;
}

void bead_block_grow(struct bead_block *block, size_t size);

/* Memory that lasts until the block is reset.  */
static inline void *bead_block_allocate(struct bead_block *block, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (G_UNLIKELY(size > block->room))
        bead_block_grow(block, size);
    void *memory = block->unused;
    block->unused += size;
    block->room -= size;
    return memory;
}

/* Adds a copy of BEAD, which is of KIND, that does not depend on the original's block.  */
void bead_block_copy(struct bead_block *block, const struct bead *bead,
                     const struct bead_kind *kind);

/* A datum with a copy of TEXT, and one with room for COUNT items.  */
struct datum datum_text(struct bead_block *block, enum datum_type type, const char *text,
                        size_t length);
struct datum datum_items(struct bead_block *block, enum datum_type type, size_t count);

static inline bool datum_has_items(const struct datum *datum)
{
    return datum->type == DATUM_LIST || datum->type == DATUM_PAIRS;
}

static inline struct datum datum_number(enum datum_type type, uint64_t number)
{
    return (struct datum){.type = type, .number = number};
}

static inline struct datum datum_name(uint64_t id, uint32_t entity)
{
    return (struct datum){.type = DATUM_NAME, .entity = entity, .number = id};
}

/* The number that the low WIDTH BITS spell: signed, or in IEEE form.  */
struct datum datum_signed(uint64_t bits, unsigned width);
struct datum datum_real(uint64_t bits, unsigned width);

/* The words for the bits of a code under MASK, with spaces between them: one for each value from
   0, or with FLAGS one for each bit.  "-" is no word.  A vocabulary ends with a mask of 0.  */
struct vocabulary {
    uint64_t mask;
    const char *words;
    bool flags;
};

/* CODE as words such as "read|failed".  What has no word stays a number.  */
struct datum datum_words(struct bead_block *block, const struct vocabulary *vocabulary,
                         uint64_t code);
