/* The kinds, definitions and files of an OTF trace that is open for records.  */

#include <OTF_Definitions.h>

#include "trace/otf1/otf1.h"
#include "trace/otf1/record-cursor.h"
#include "trace/roles.h"

/* In the order in which a stream's files are dumped.  */
static const struct {
    enum file_kind kind;
    enum record_section section;
} sections[] = {
    {FILE_DEFINITIONS, SECTION_DEFINITIONS}, {FILE_MARKERS, SECTION_MARKERS},
    {FILE_EVENTS, SECTION_EVENTS},           {FILE_SUMMARIES, SECTION_SUMMARIES},
    {FILE_SNAPSHOTS, SECTION_SNAPSHOTS},
};

uint32_t otf1_find_definition(const struct otf1_record_trace *trace, enum token_kind kind,
                              uint32_t stream, uint32_t id)
{
    if (kind == TOKEN_MARKER) {
        uint32_t own = idmap_get(&trace->markers, idmap_pair(stream, id));
        return own != NO_INDEX ? own : idmap_get(&trace->markers, id);
    }
    if (kind == TOKEN_PROCESS_OR_GROUP) {
        uint32_t process = otf1_find_definition(trace, TOKEN_PROCESS, stream, id);
        return process != NO_INDEX ? process
                                   : otf1_find_definition(trace, TOKEN_COMMUNICATOR, stream, id);
    }
    const struct token *token = tokens_find(trace->tokens, kind, stream, id);
    /* A token that stands nowhere is a placeholder.  */
    if (!token || !token->place.file)
        return NO_INDEX;
    const struct token *first = (const struct token *)trace->tokens->tables[kind].tokens->data;
    return trace->first_definition[kind] + (uint32_t)(token - first);
}

static const char *source_name(struct otf1_record_trace *trace, const struct token *line)
{
    return record_trace_keep(
        &trace->common,
        g_strdup_printf("%s:%u", tokens_owner_name(trace->tokens, TOKEN_SOURCE_FILE, line),
                        line->detail));
}

/* A list has no name, so it goes by what it holds.  */
static const char *attribute_list_name(struct otf1_record_trace *trace, const struct token *list)
{
    const struct field *attributes = &otf1_record_types[DEFINE_ATTRIBUTE_LIST].fields[1];
    struct record_block block;
    record_block_init(&block, 1);
    GString *name = g_string_new(NULL);
    for (uint32_t i = 0; i < list->member_count; i++) {
        struct value word =
            value_from_words(&block, attributes->meaning.vocabulary, list->members[i]);
        g_string_append(name, i ? "," : "");
        if (word.type == VALUE_WORD)
            g_string_append_len(name, word.text, word.length);
        else
            g_string_append_printf(name, "%u", list->members[i]);
    }
    record_block_clear(&block);
    return record_trace_keep(&trace->common, g_string_free(name, FALSE));
}

static void describe_function(struct otf1_record_trace *trace, const struct token *token,
                              struct definition *definition)
{
    const char *group = tokens_owner_name(trace->tokens, TOKEN_FUNCTION_GROUP, token);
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
        trace->common.defined[definition].stream = stream;
}

static void add_tokens(struct otf1_record_trace *trace)
{
    for (enum token_kind kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
        const GArray *tokens = trace->tokens->tables[kind].tokens;
        trace->first_definition[kind] = trace->common.defined_count;
        for (guint i = 0; i < tokens->len; i++) {
            const struct token *token = &g_array_index(tokens, struct token, i);
            record_trace_define(&trace->common, describe_token(trace, kind, token));
            trace->common.has_definitions |= token->place.file != NULL;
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
    idmap_add(&trace->markers, idmap_pair(stream, id), trace->common.defined_count);
    idmap_add(&trace->markers, id, trace->common.defined_count);
    const char *name =
        record_trace_keep(&trace->common, g_strndup(values[1].text, values[1].length));
    record_trace_define(
        &trace->common,
        (struct definition){.id = id, .name = name, .parent = NO_INDEX, .stream = NO_INDEX});
}

/* What is wrong with the file is left for its cursor to find.  */
static bool add_markers(struct otf1_record_trace *trace, const struct record_file *file,
                        GError **error)
{
    struct reading reading = {.buffer_size = TRACE_DEFAULT_BUFFER};
    struct reader reader;
    reader_open(&reader, file->path, FILE_MARKERS, READ_AS_IS, &reading);
    while (reader_has_line(&reader, error)) {
        struct line line;
        reader_read(&reader, &line);
        if (line.kind == LINE_RECORD && line.type == MARKER_DEFINITION)
            add_marker(trace, file->stream == NO_INDEX ? 0 : file->stream, line.values);
    }
    return reader_close(&reader);
}

static void add_file(struct otf1_record_trace *trace, char *path, enum record_section section,
                     uint32_t stream)
{
    record_trace_add_file(&trace->common, path, section, stream ? stream : NO_INDEX);
}

static void add_stream(struct otf1_record_trace *trace, const struct stream_files *stream,
                       bool needs_events)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        enum file_kind kind = sections[i].kind;
        if (stream->forms[kind] || (kind == FILE_EVENTS && needs_events))
            add_file(trace, layout_path(trace->layout, stream, kind), sections[i].section,
                     stream->id);
    }
}

static void describe_kinds(struct record_kind *kinds)
{
    for (enum otf1_kind row = 0; row < OTF1_KIND_COUNT; row++) {
        const struct otf1_record_type *type = &otf1_record_types[row];
        struct record_kind *kind = &kinds[row];
        *kind =
            (struct record_kind){.name = type->name, .trait = type->trait, .number = type->number};
        for (const struct field *field = type->fields; field->name; field++)
            kind->fields[kind->field_count++] =
                (struct record_field){field->name, field->meaning.flags};
    }
    kinds[KIND_BAD] = (struct record_kind){"bad", TRAIT_BAD, OTF_UNKNOWN_RECORD, 1, {{"text", 0}}};
    kinds[KIND_STREAM] = (struct record_kind){
        "stream", TRAIT_VARIES, RECORD_UNNUMBERED, 2, {{"id", 0}, {"processes", 0}}};
}

static bool describe_trace(struct record_trace *common, GError **error)
{
    struct otf1_record_trace *trace = (struct otf1_record_trace *)common;
    const struct otf1_trace *source = (const struct otf1_trace *)common->source;
    const struct layout *layout = trace->layout = &source->layout;
    trace->tokens = &source->tokens;
    common->ticks_per_second = tokens_resolution(trace->tokens);
    common->definitions_path = trace->tokens->main_file;
    describe_kinds(common->kinds);
    add_tokens(trace);
    if (g_file_test(layout->master, G_FILE_TEST_EXISTS))
        add_file(trace, g_strdup(layout->master), SECTION_MASTER, 0);
    add_stream(trace, &layout->global, false);
    for (guint i = 0; i < layout->streams->len; i++)
        add_stream(trace, &g_array_index(layout->streams, struct stream_files, i),
                   common->whole && common->trace->has_events);
    for (uint32_t i = 0; i < common->file_count; i++)
        if (common->files[i].section == SECTION_MARKERS &&
            !add_markers(trace, &common->files[i], error))
            return false;
    return true;
}

static struct trace *open_owner(const char *part, GError **error)
{
    g_autofree char *master = otf1_format.main_file_of(part);
    return otf1_open_definitions(master, error);
}

static bool add_part(struct record_trace *common, const char *name, GError **error)
{
    struct otf1_record_trace *trace = (struct otf1_record_trace *)common;
    struct stream_file_name parts;
    layout_split_name(name, &parts);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (sections[i].kind == parts.kind)
            add_file(trace, g_strdup(name), sections[i].section, parts.stream);
    return parts.kind != FILE_MARKERS ||
           add_markers(trace, &common->files[common->file_count - 1], error);
}

static bool is_part(const char *name)
{
    struct stream_file_name parts;
    return layout_split_name(name, &parts);
}

static void clear(struct record_trace *common)
{
    idmap_clear(&((struct otf1_record_trace *)common)->markers);
}

const struct record_format otf1_record_format = {
    .trace_size = sizeof(struct otf1_record_trace),
    .kind_count = KIND_COUNT,
    .is_part = is_part,
    .open_owner = open_owner,
    .describe = describe_trace,
    .add_part = add_part,
    .clear = clear,
    .cursors = &otf1_record_cursors,
};
