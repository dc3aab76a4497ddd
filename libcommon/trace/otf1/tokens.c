#include "trace/otf1/tokens.h"

#include "trace/otf1/notes.h"
#include "trace/otf1/reader.h"
#include "util/i18n.h"

static const struct {
    const char *noun; /* for placeholders, which are data and so not translated */
    const char *undefined;
} kinds[TOKEN_KIND_COUNT] = {
    [TOKEN_PROCESS] = {"process", N_("process %u is not defined in %s; named it after its id")},
    [TOKEN_COMMUNICATOR] = {"communicator",
                            N_("communicator %u is not defined in %s; named it after its id")},
    [TOKEN_ATTRIBUTE_LIST] = {"attribute list", NULL},
    [TOKEN_FUNCTION] = {"function", N_("function %u is not defined in %s; named it after its id")},
    [TOKEN_FUNCTION_GROUP] = {"group",
                              N_("function group %u is not defined in %s; named it after its id")},
    [TOKEN_COLLECTIVE] = {"collective",
                          N_("collective %u is not defined in %s; its class is unknown")},
    [TOKEN_COUNTER] = {"counter",
                       N_("counter %u is not defined in %s; took it as an accumulating integer")},
    [TOKEN_COUNTER_GROUP] = {"group", NULL},
    [TOKEN_SOURCE_LINE] = {"source location", NULL},
    [TOKEN_SOURCE_FILE] = {"source file", NULL},
    [TOKEN_FILE] = {"file", N_("file %u is not defined in %s; named it after its id")},
    [TOKEN_FILE_GROUP] = {"group", NULL},
    [TOKEN_KEY] = {"key", N_("key %u is not defined in %s; ignored its values")},
};

/* Which of a record's fields fill a token.  The first is the id, so 0 means none.  */
static const struct shape {
    uint8_t name, owner, detail, members, unit, overriding_owner;
} shapes[TOKEN_KIND_COUNT] = {
    [TOKEN_FUNCTION] = {.owner = 1, .name = 2, .detail = 3},
    [TOKEN_PROCESS] = {.name = 1, .owner = 2},
    [TOKEN_COMMUNICATOR] = {.members = 1, .name = 2},
    [TOKEN_ATTRIBUTE_LIST] = {.members = 1},
    [TOKEN_FUNCTION_GROUP] = {.name = 1},
    [TOKEN_COLLECTIVE] = {.name = 1, .detail = 2},
    [TOKEN_COUNTER] = {.owner = 1, .name = 2, .detail = 3, .overriding_owner = 4, .unit = 5},
    [TOKEN_COUNTER_GROUP] = {.name = 1},
    [TOKEN_SOURCE_LINE] = {.owner = 1, .detail = 2},
    [TOKEN_SOURCE_FILE] = {.name = 1},
    [TOKEN_FILE] = {.name = 1, .owner = 2},
    [TOKEN_FILE_GROUP] = {.name = 1},
    [TOKEN_KEY] = {.detail = 1, .name = 2},
};

enum token_kind tokens_kind_of(enum otf1_kind type)
{
    const struct meaning *id = &otf1_record_types[type].fields[0].meaning;
    return id->flags & RECORD_OWN_ID ? id->kind : TOKEN_KIND_COUNT;
}

struct definer {
    struct tokens *tokens;
    uint32_t stream;
    const char *file; /* outlives the text */
    struct reader reader;
    struct idmap substitutes, attributes; /* the links that this file has made */
};

static const char *keep(struct tokens *tokens, const struct field_value *value)
{
    g_autofree char *text = g_strndup(value->length ? value->text : "", value->length);
    return g_string_chunk_insert_const(tokens->strings, text);
}

static const char *placeholder_name(struct tokens *tokens, enum token_kind kind, uint32_t id)
{
    g_autofree char *name = g_strdup_printf("%s %u", kinds[kind].noun, id);
    return g_string_chunk_insert_const(tokens->strings, name);
}

static void add_token(struct token_table *table, const struct token *token)
{
    if (token->stream)
        idmap_set(&table->local, idmap_pair(token->stream, token->id), table->tokens->len);
    idmap_add(&table->fallback, token->id, table->tokens->len);
    g_array_append_vals(table->tokens, token, 1);
}

void tokens_add_placeholder(struct tokens *tokens, enum token_kind kind, uint32_t id,
                            struct place place, struct diagnostics *diagnostics)
{
    diagnostics_add(diagnostics, SEVERITY_WARNING, place, _(kinds[kind].undefined), id,
                    tokens->main_file);
    if (!tokens_find(tokens, kind, 0, id))
        add_token(
            &tokens->tables[kind],
            &(struct token){.id = id, .name = placeholder_name(tokens, kind, id), .unit = ""});
}

static uint32_t *copy_members(const struct field_value *list)
{
    uint32_t *members = g_new(uint32_t, list->number);
    value_members(list, members);
    return members;
}

static void define_token(struct definer *definer, enum token_kind kind,
                         const struct field_value *values)
{
    static const struct field_value none = {0};
    const struct shape *shape = &shapes[kind];
    struct tokens *tokens = definer->tokens;
    const struct field_value *name = shape->name ? &values[shape->name] : &none;
    struct token token = {
        .id = (uint32_t)values[0].number,
        /* A process is the same in every stream.  */
        .stream = kind == TOKEN_PROCESS ? 0 : definer->stream,
        .place = {definer->file, definer->reader.text.line},
        .unit = keep(tokens, shape->unit ? &values[shape->unit] : &none),
        .owner = shape->owner ? (uint32_t)values[shape->owner].number : 0,
        .detail = shape->detail ? (uint32_t)values[shape->detail].number : 0,
    };
    token.name = name->length ? keep(tokens, name) : placeholder_name(tokens, kind, token.id);
    if (shape->overriding_owner && values[shape->overriding_owner].number)
        token.owner = (uint32_t)values[shape->overriding_owner].number;

    const struct token *earlier = tokens_find(tokens, kind, token.stream, token.id);
    if (earlier && earlier->stream == token.stream) {
        if (earlier->name != token.name)
            text_report(&definer->reader.text, SEVERITY_WARNING,
                        _("id %u is defined again, as '%s'; kept '%s'"), token.id, token.name,
                        earlier->name);
        return;
    }
    if (shape->members) {
        token.members = copy_members(&values[shape->members]);
        token.member_count = (uint32_t)values[shape->members].number;
    }
    add_token(&tokens->tables[kind], &token);
}

static void define_substitutes(struct definer *definer, const struct field_value *values)
{
    g_autofree uint32_t *members = copy_members(&values[1]);
    for (uint64_t i = 0; i < values[1].number; i++) {
        struct link link = {members[i], (uint32_t)values[0].number, definer->stream};
        if (idmap_add(&definer->substitutes, idmap_pair(link.from, link.to), 0))
            g_array_append_val(definer->tokens->substitutes, link);
    }
}

static void define_version(struct tokens *tokens, const struct field_value *values)
{
    if (tokens->version_name)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(tokens->version); i++)
        tokens->version[i] = (uint32_t)values[i].number;
    tokens->version_name = keep(tokens, &values[3]);
}

/* Restores a process that otfshrink took out of the definitions, or whose parent it took.  */
static void define_noted_process(struct definer *definer, const struct note *note)
{
    struct field_value values[] = {{.number = note->numbers[0]}, note->name, {.number = 0}};
    define_token(definer, TOKEN_PROCESS, values);
    tokens_find(definer->tokens, TOKEN_PROCESS, 0, (uint32_t)note->numbers[0])->owner =
        (uint32_t)note->numbers[1];
}

/* Without its dropped members, a collective would seem to have all its participants.  */
static void restore_members(struct definer *definer, const struct note *note)
{
    struct token *group = tokens_find(definer->tokens, TOKEN_COMMUNICATOR, definer->stream,
                                      (uint32_t)note->numbers[0]);
    if (!group || !note->name.length)
        return;
    g_autofree char *text = g_strndup(note->name.text, note->name.length);
    group->members = g_renew(uint32_t, group->members, group->member_count + note->name.length);
    uint64_t id = 0;
    for (char *rest = text; rest && parse_integer(strsep(&rest, " "), 0, UINT32_MAX, &id, NULL);)
        group->members[group->member_count++] = (uint32_t)id;
}

static void define_comment(struct definer *definer, const struct field_value *text)
{
    struct tokens *tokens = definer->tokens;
    struct note note;
    if (!note_parse(text, &note)) {
        g_ptr_array_add(tokens->comments, (char *)keep(tokens, text));
    } else if (note.kind == NOTE_SHRUNK_FROM) {
        tokens->shrunk_from = (uint32_t)note.numbers[0];
    } else if (note.kind == NOTE_PROCESS) {
        define_noted_process(definer, &note);
    } else if (note.kind == NOTE_MEMBERS) {
        restore_members(definer, &note);
    }
}

static void define(struct definer *definer, enum otf1_kind type, const struct field_value *values)
{
    struct tokens *tokens = definer->tokens;
    if (tokens_kind_of(type) < TOKEN_KIND_COUNT) {
        define_token(definer, tokens_kind_of(type), values);
    } else if (type == DEFINE_VERSION) {
        define_version(tokens, values);
    } else if (type == DEFINE_CREATOR && !tokens->creator) {
        tokens->creator = keep(tokens, &values[0]);
    } else if (type == DEFINE_COMMENT) {
        define_comment(definer, &values[0]);
    } else if (type == DEFINE_RESOLUTION && !tokens->ticks_per_second) {
        tokens->ticks_per_second = values[0].number;
    } else if (type == DEFINE_SUBSTITUTES) {
        define_substitutes(definer, values);
    } else if (type == DEFINE_ATTRIBUTES_OF) {
        struct link link = {(uint32_t)values[0].number, (uint32_t)values[1].number,
                            definer->stream};
        if (idmap_add(&definer->attributes, idmap_pair(link.from, link.to), 0))
            g_array_append_val(tokens->attributes, link);
    }
}

static bool read_file(struct tokens *tokens, const struct layout *layout,
                      const struct stream_files *stream, struct diagnostics *diagnostics,
                      GError **error)
{
    g_autofree char *path = layout_path(layout, stream, FILE_DEFINITIONS);
    struct reading reading = {.buffer_size = TRACE_DEFAULT_BUFFER, .diagnostics = diagnostics};
    struct definer definer = {.tokens = tokens,
                              .stream = stream->id,
                              .file = g_string_chunk_insert(tokens->strings, path)};
    if (!tokens->main_file)
        tokens->main_file = definer.file;

    reader_open(&definer.reader, path, FILE_DEFINITIONS, READ_MENDED, &reading);
    while (reader_has_line(&definer.reader, error)) {
        struct line line;
        reader_read(&definer.reader, &line);
        if (line.kind == LINE_RECORD)
            define(&definer, line.type, line.values);
    }
    if (!stream->id && !definer.reader.text.line)
        reader_report_cut(&definer.reader);
    idmap_clear(&definer.substitutes);
    idmap_clear(&definer.attributes);
    return reader_close(&definer.reader);
}

static void clear_token(void *token)
{
    g_free(((struct token *)token)->members);
}

static void tokens_init(struct tokens *tokens)
{
    *tokens = (struct tokens){
        .attributes = g_array_new(FALSE, FALSE, sizeof(struct link)),
        .substitutes = g_array_new(FALSE, FALSE, sizeof(struct link)),
        .comments = g_ptr_array_new(),
        .strings = g_string_chunk_new(4096),
    };
    for (size_t kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
        tokens->tables[kind].tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
        g_array_set_clear_func(tokens->tables[kind].tokens, clear_token);
    }
}

bool tokens_read(struct tokens *tokens, const struct layout *layout,
                 struct diagnostics *diagnostics, GError **error)
{
    tokens_init(tokens);
    /* It is vtunify that writes the global definitions.  */
    if (layout->unified && !read_file(tokens, layout, &layout->global, diagnostics, error))
        return false;
    for (guint i = 0; i < layout->streams->len; i++) {
        const struct stream_files *stream = &g_array_index(layout->streams, struct stream_files, i);
        if (stream->forms[FILE_DEFINITIONS] &&
            !read_file(tokens, layout, stream, diagnostics, error))
            return false;
    }
    if (!tokens->main_file) {
        g_autofree char *path = layout_path(layout, &layout->global, FILE_DEFINITIONS);
        tokens->main_file = g_string_chunk_insert(tokens->strings, path);
    }
    return true;
}

static void pack_table(struct serializer *serializer, struct token_table *table,
                       GStringChunk *strings)
{
    pack_idmap(serializer, &table->local);
    pack_idmap(serializer, &table->fallback);
    pack_array(serializer, table->tokens);
    for (guint i = 0; i < table->tokens->len; i++) {
        struct token *token = &g_array_index(table->tokens, struct token, i);
        pack_text(serializer, &token->place.file, strings);
        pack_text(serializer, &token->name, strings);
        pack_text(serializer, &token->unit, strings);
        pack_block(serializer, &token->members, token->member_count * sizeof *token->members);
    }
}

void tokens_pack(struct serializer *serializer, struct tokens *tokens)
{
    if (serializer_unpacks(serializer))
        tokens_init(tokens);
    for (size_t kind = 0; kind < TOKEN_KIND_COUNT; kind++)
        pack_table(serializer, &tokens->tables[kind], tokens->strings);
    pack_array(serializer, tokens->attributes);
    pack_array(serializer, tokens->substitutes);
    guint comments = tokens->comments->len;
    pack_value(serializer, &comments);
    g_ptr_array_set_size(tokens->comments, (int)comments);
    for (guint i = 0; i < comments; i++)
        pack_text(serializer, (const char **)&tokens->comments->pdata[i], tokens->strings);
    pack_text(serializer, &tokens->creator, tokens->strings);
    pack_text(serializer, &tokens->version_name, tokens->strings);
    pack_text(serializer, &tokens->main_file, tokens->strings);
    pack_value(serializer, &tokens->version);
    pack_value(serializer, &tokens->ticks_per_second);
    pack_value(serializer, &tokens->shrunk_from);
}

void tokens_clear(struct tokens *tokens)
{
    if (!tokens->strings)
        return;
    for (size_t kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
        g_array_unref(tokens->tables[kind].tokens);
        idmap_clear(&tokens->tables[kind].local);
        idmap_clear(&tokens->tables[kind].fallback);
    }
    g_array_unref(tokens->attributes);
    g_array_unref(tokens->substitutes);
    g_ptr_array_unref(tokens->comments);
    g_string_chunk_free(tokens->strings);
}
