/* The definitions as the files give them: by id, globally or for one stream.  */
#pragma once

#include "trace/otf1/layout.h"
#include "trace/otf1/line.h"

struct token {
    uint32_t id;
    uint32_t stream; /* the id of the one that defines it; 0 if global */
    struct place place;
    const char *name; /* never empty: a nameless token has a placeholder */
    const char *unit;
    uint32_t owner;  /* the id of its group, parent or source file */
    uint32_t detail; /* its source location, class, properties, line or type */
    uint32_t *members;
    uint32_t member_count;
    uint32_t index; /* in struct definitions */
};

struct token_table {
    GArray *tokens;
    struct idmap local;    /* by stream and id */
    struct idmap fallback; /* by id: the global one, else that of the lowest stream */
};

/* A record that ties two ids together.  */
struct link {
    uint32_t from, to, stream;
};

struct tokens {
    struct token_table tables[TOKEN_KIND_COUNT];
    GArray *attributes;  /* struct link: from a process or group to an attribute list */
    GArray *substitutes; /* struct link: from a process to its representative */
    GPtrArray *comments;
    const char *creator, *version_name;
    uint32_t version[3];
    uint64_t ticks_per_second; /* 0 if none is given */
    uint32_t shrunk_from;      /* 0 if otfshrink left no note */
    const char *main_file;     /* where a missing definition should have been */
    GStringChunk *strings;
};

/* Reads the global definitions, then each stream's.  Clear TOKENS after a failure too.  */
bool tokens_read(struct tokens *tokens, const struct layout *layout,
                 struct diagnostics *diagnostics, GError **error);
void tokens_pack(struct serializer *serializer, struct tokens *tokens);
void tokens_clear(struct tokens *tokens);

/* The kind of token that RECORD defines, or TOKEN_KIND_COUNT.  */
enum token_kind tokens_kind_of(enum otf1_kind type);

/* What ID means in the stream STREAM, or NULL.  Valid until a token of that kind is added.  */
static inline struct token *tokens_find(const struct tokens *tokens, enum token_kind kind,
                                        uint32_t stream, uint32_t id)
{
    const struct token_table *table = &tokens->tables[kind];
    uint32_t index = idmap_get(&table->local, idmap_pair(stream, id));
    if (index == NO_INDEX)
        index = idmap_get(&table->fallback, id);
    return index == NO_INDEX ? NULL : &g_array_index(table->tokens, struct token, index);
}

/* The name of the group or source file, of KIND, that TOKEN belongs to; or "".  */
static inline const char *tokens_owner_name(const struct tokens *tokens, enum token_kind kind,
                                            const struct token *token)
{
    const struct token *owner = tokens_find(tokens, kind, token->stream, token->owner);
    return owner ? owner->name : "";
}

/* In ticks a second.  */
static inline uint64_t tokens_resolution(const struct tokens *tokens)
{
    return tokens->ticks_per_second ? tokens->ticks_per_second : 1000000;
}

/* Warns that ID is used at PLACE but not defined, and gives it a placeholder if it has none.  */
void tokens_add_placeholder(struct tokens *tokens, enum token_kind kind, uint32_t id,
                            struct place place, struct diagnostics *diagnostics);
