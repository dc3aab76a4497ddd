#include "trace/otf1/record-trace.h"

#include "trace/otf1/otf1.h"
#include "trace/otf1/record-cursor.h"
#include "trace/roles.h"

enum {
    DEFAULT_TICKS_PER_SECOND = 1000000
};

/* In the order in which a stream's files are dumped.  */
static const struct {
    enum file_kind kind;
    enum record_section section;
} sections[] = {
    {FILE_DEFINITIONS, SECTION_DEFINITIONS}, {FILE_MARKERS, SECTION_MARKERS},
    {FILE_EVENTS, SECTION_EVENTS},           {FILE_SUMMARIES, SECTION_SUMMARIES},
    {FILE_SNAPSHOTS, SECTION_SNAPSHOTS},
};

const struct token *otf1_definition_token(const struct otf1_record_trace *trace,
                                          enum token_kind kind, uint32_t definition)
{
    return &g_array_index(trace->tokens->tables[kind].tokens, struct token,
                          definition - trace->first_definition[kind]);
}

uint32_t otf1_find_definition(const struct otf1_record_trace *trace, uint32_t family,
                              uint32_t stream, uint32_t id)
{
    if (family == FAMILY_MARKER) {
        uint32_t own = idmap_get(&trace->markers, idmap_pair(stream, id));
        return own != NO_INDEX ? own : idmap_get(&trace->markers, id);
    }
    if (family == FAMILY_PROCESS_OR_GROUP) {
        uint32_t process = otf1_find_definition(trace, TOKEN_PROCESS, stream, id);
        return process != NO_INDEX ? process
                                   : otf1_find_definition(trace, TOKEN_COMMUNICATOR, stream, id);
    }
    const struct token *token = tokens_find(trace->tokens, (enum token_kind)family, stream, id);
    /* A token that stands nowhere is a placeholder.  */
    if (!token || !token->place.file)
        return NO_INDEX;
    const struct token *first = (const struct token *)trace->tokens->tables[family].tokens->data;
    return trace->first_definition[family] + (uint32_t)(token - first);
}

static struct definition *definition_at(const struct otf1_record_trace *trace, uint32_t index)
{
    return &g_array_index(trace->defined, struct definition, index);
}

static const char *keep(struct otf1_record_trace *trace, char *taken)
{
    g_autofree char *text = taken;
    return g_string_chunk_insert(trace->strings, text);
}

static const char *owner_name(const struct otf1_record_trace *trace, enum token_kind kind,
                              const struct token *token)
{
    const struct token *owner = tokens_find(trace->tokens, kind, token->stream, token->owner);
    return owner ? owner->name : "";
}

static const char *source_name(struct otf1_record_trace *trace, const struct token *line)
{
    return keep(trace,
                g_strdup_printf("%s:%u", owner_name(trace, TOKEN_SOURCE_FILE, line), line->detail));
}

/* A list has no name, so it goes by what it holds.  */
static const char *attribute_list_name(struct otf1_record_trace *trace, const struct token *list)
{
    struct record_block block;
    record_block_init(&block, 1);
    GString *name = g_string_new(NULL);
    for (uint32_t i = 0; i < list->member_count; i++) {
        struct value word =
            value_from_words(&block, otf1_meanings[MEANS_ATTRIBUTE].vocabulary, list->members[i]);
        g_string_append(name, i ? "," : "");
        if (word.type == VALUE_WORD)
            g_string_append_len(name, word.text, word.length);
        else
            g_string_append_printf(name, "%u", list->members[i]);
    }
    record_block_clear(&block);
    return keep(trace, g_string_free(name, FALSE));
}

static void describe_function(struct otf1_record_trace *trace, const struct token *token,
                              struct definition *definition)
{
    const char *group = owner_name(trace, TOKEN_FUNCTION_GROUP, token);
    struct function function = {.name = token->name};
    roles_assign(&function, group);
    definition->role = function.role;
    definition->does_io = g_str_has_suffix(group, "I/O");
    const struct token *source =
        token->detail ? tokens_find(trace->tokens, TOKEN_SOURCE_LINE, token->stream, token->detail)
                      : NULL;
    definition->source = source ? source_name(trace, source) : NULL;
}

static struct definition describe_token(struct otf1_record_trace *trace, enum token_kind kind,
                                        const struct token *token)
{
    static const enum definition_kind kinds[TOKEN_KIND_COUNT] = {
        [TOKEN_PROCESS] = DEFINITION_PROCESS,
        [TOKEN_FUNCTION] = DEFINITION_FUNCTION,
        [TOKEN_COUNTER] = DEFINITION_COUNTER,
        [TOKEN_FILE] = DEFINITION_FILE,
        [TOKEN_KEY] = DEFINITION_KEY};
    struct definition definition = {.kind = kinds[kind],
                                    .id = token->id,
                                    .name = token->name,
                                    .is_path = kind == TOKEN_FILE || kind == TOKEN_SOURCE_FILE ||
                                               kind == TOKEN_SOURCE_LINE,
                                    .parent = NO_INDEX,
                                    .stream = NO_INDEX};
    if (kind == TOKEN_PROCESS && token->owner)
        definition.parent = otf1_find_definition(trace, TOKEN_PROCESS, 0, token->owner);
    else if (kind == TOKEN_FUNCTION)
        describe_function(trace, token, &definition);
    else if (kind == TOKEN_SOURCE_LINE)
        definition.name = source_name(trace, token);
    else if (kind == TOKEN_ATTRIBUTE_LIST)
        definition.name = attribute_list_name(trace, token);
    return definition;
}

static void place_process(struct otf1_record_trace *trace, uint32_t process, uint32_t stream)
{
    uint32_t definition = otf1_find_definition(trace, TOKEN_PROCESS, 0, process);
    if (definition != NO_INDEX)
        definition_at(trace, definition)->stream = stream;
}

static void add_tokens(struct otf1_record_trace *trace)
{
    for (enum token_kind kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
        const GArray *tokens = trace->tokens->tables[kind].tokens;
        trace->first_definition[kind] = trace->defined->len;
        for (guint i = 0; i < tokens->len; i++) {
            const struct token *token = &g_array_index(tokens, struct token, i);
            struct definition definition = describe_token(trace, kind, token);
            g_array_append_val(trace->defined, definition);
            trace->has_definitions |= token->place.file != NULL;
        }
    }
    /* Where the master file does not say, tracers give a stream the id of its process.  */
    const struct layout *layout = trace->layout;
    for (guint i = 0; i < layout->streams->len; i++) {
        const struct stream_files *stream = &g_array_index(layout->streams, struct stream_files, i);
        if (!stream->listed)
            place_process(trace, stream->id, stream->id);
    }
    for (guint i = 0; i < layout->members->len; i++) {
        const struct membership *member = &g_array_index(layout->members, struct membership, i);
        place_process(trace, member->process, member->stream);
    }
}

static void add_marker(struct otf1_record_trace *trace, uint32_t stream,
                       const struct field_value *values)
{
    uint32_t id = (uint32_t)values[0].number;
    const uint64_t keys[] = {idmap_pair(stream, id), id};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (idmap_get(&trace->markers, keys[i]) == NO_INDEX)
            idmap_set(&trace->markers, keys[i], trace->defined->len);
    struct definition marker = {
        .id = id,
        .name = g_string_chunk_insert_len(trace->strings, values[1].text, (gssize)values[1].length),
        .parent = NO_INDEX,
        .stream = NO_INDEX};
    g_array_append_val(trace->defined, marker);
}

/* What is wrong with the file is left for its cursor to find.  */
static void add_markers(struct otf1_record_trace *trace, const struct record_file *file)
{
    struct reading reading = {.buffer_size = TRACE_DEFAULT_BUFFER,
                              .diagnostics = diagnostics_new()};
    struct reader reader;
    reader_open(&reader, file->path, FILE_MARKERS, READ_AS_IS, &reading);
    while (reader_has_line(&reader, NULL)) {
        struct line line;
        reader_read(&reader, &line);
        if (line.kind == LINE_RECORD && line.type == MARKER_DEFINITION)
            add_marker(trace, file->stream == NO_INDEX ? 0 : file->stream, line.values);
    }
    reader_close(&reader);
    diagnostics_free(reading.diagnostics);
}

static void add_file(struct otf1_record_trace *trace, const char *path, enum record_section section,
                     uint32_t stream)
{
    struct record_file file = {g_string_chunk_insert(trace->strings, path), section,
                               stream ? stream : NO_INDEX};
    g_array_append_val(trace->files, file);
    if (section == SECTION_MARKERS)
        add_markers(trace, &file);
}

static void add_stream(struct otf1_record_trace *trace, const struct stream_files *stream,
                       bool needs_events)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        enum file_kind kind = sections[i].kind;
        if (stream->forms[kind] || (kind == FILE_EVENTS && needs_events)) {
            g_autofree char *path = layout_path(trace->layout, stream, kind);
            add_file(trace, path, sections[i].section, stream->id);
        }
    }
}

static void describe_trace(struct otf1_record_trace *trace)
{
    trace->defined = g_array_new(FALSE, FALSE, sizeof(struct definition));
    trace->files = g_array_new(FALSE, FALSE, sizeof(struct record_file));
    trace->strings = g_string_chunk_new(4096);
    otf1_describe_kinds(trace->kinds);
    add_tokens(trace);

    const struct layout *layout = trace->layout;
    if (g_file_test(layout->master, G_FILE_TEST_EXISTS))
        add_file(trace, layout->master, SECTION_MASTER, 0);
    add_stream(trace, &layout->global, false);
    for (guint i = 0; i < layout->streams->len; i++)
        add_stream(trace, &g_array_index(layout->streams, struct stream_files, i),
                   trace->common.whole && trace->common.trace->has_events);
}

static void publish(struct otf1_record_trace *trace)
{
    struct record_trace *common = &trace->common;
    common->kinds = trace->kinds;
    common->kind_count = KIND_COUNT;
    common->defined = (const struct definition *)trace->defined->data;
    common->defined_count = trace->defined->len;
    common->files = (const struct record_file *)trace->files->data;
    common->file_count = trace->files->len;
    common->ticks_per_second = trace->tokens->ticks_per_second ? trace->tokens->ticks_per_second
                                                               : DEFAULT_TICKS_PER_SECOND;
}

static bool open_whole(struct record_trace *common, GError **error)
{
    (void)error;
    struct otf1_record_trace *trace = (struct otf1_record_trace *)common;
    const struct otf1_trace *events = (const struct otf1_trace *)common->trace;
    trace->layout = &events->layout;
    trace->tokens = &events->tokens;
    describe_trace(trace);
    publish(trace);
    return true;
}

static bool open_part(struct record_trace *common, const char *name, GError **error)
{
    struct otf1_record_trace *trace = (struct otf1_record_trace *)common;
    struct stream_file_name parts;
    layout_split_name(name, &parts);
    g_autofree char *master = g_strdup_printf("%.*s.otf", (int)parts.stem_length, name);
    trace->layout = &trace->own_layout;
    trace->tokens = &trace->own_tokens;

    /* The file has to stand alone: whatever else is wrong or missing is no fault of its own.  */
    struct diagnostics *others = diagnostics_new();
    (void)layout_read(&trace->own_layout, master, others, NULL);
    bool done = tokens_read(&trace->own_tokens, trace->layout, others, error);
    diagnostics_free(others);
    if (!done)
        return false;
    describe_trace(trace);
    if (!trace->has_definitions && parts.kind != FILE_DEFINITIONS)
        record_report_no_definitions(common, name, trace->tokens->main_file);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (sections[i].kind == parts.kind)
            add_file(trace, name, sections[i].section, parts.stream);
    publish(trace);
    return true;
}

static bool is_part(const char *name)
{
    struct stream_file_name parts;
    return layout_split_name(name, &parts);
}

static void clear(struct record_trace *common)
{
    struct otf1_record_trace *trace = (struct otf1_record_trace *)common;
    if (trace->layout == &trace->own_layout) {
        layout_clear(&trace->own_layout);
        tokens_clear(&trace->own_tokens);
    }
    if (trace->strings) {
        g_array_unref(trace->defined);
        g_array_unref(trace->files);
        g_string_chunk_free(trace->strings);
    }
    idmap_clear(&trace->markers);
}

const struct record_format otf1_record_format = {
    .is_part = is_part,
    .trace_size = sizeof(struct otf1_record_trace),
    .open_whole = open_whole,
    .open_part = open_part,
    .clear = clear,
    .cursor_size = sizeof(struct otf1_record_cursor),
    .cursor_start = otf1_record_cursor_start,
    .cursor_read = otf1_record_cursor_read,
    .cursor_rest = otf1_record_cursor_rest,
    .cursor_clear = otf1_record_cursor_clear,
};
