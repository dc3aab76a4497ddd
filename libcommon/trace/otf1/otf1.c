#include "trace/otf1/otf1.h"

#include <sys/stat.h>

#include "trace/otf1/resolve.h"
#include "util/i18n.h"

static char *main_file_of(const char *name)
{
    struct stream_file_name parts;
    return layout_split_name(name, &parts)
               ? g_strdup_printf("%.*s.otf", (int)parts.stem_length, name)
               : NULL;
}

static const struct stream_files *files_of(const struct otf1_trace *trace, uint32_t stream)
{
    return &g_array_index(trace->layout.streams, struct stream_files, stream);
}

static char *records_path(const struct otf1_trace *trace, uint32_t stream)
{
    return layout_path(&trace->layout, files_of(trace, stream),
                       trace->common.has_events ? FILE_EVENTS : FILE_SUMMARIES);
}

static void assign_processes(struct otf1_trace *trace)
{
    struct definitions *definitions = trace->common.definitions;
    struct stream *streams = trace->common.streams;
    for (guint i = 0; i < trace->layout.members->len; i++) {
        const struct membership *member =
            &g_array_index(trace->layout.members, struct membership, i);
        struct process *process =
            &definitions->processes[definitions_find_process(definitions, member->process)];
        /* Without a master file two streams may claim a process, and the first has it.  */
        if (process->stream != NO_INDEX)
            continue;
        process->stream = layout_find(&trace->layout, member->stream);
        process->representative = NO_INDEX;
        streams[process->stream].process_count++;
    }
    uint32_t *lists = definitions_allocate(definitions, definitions->process_count, sizeof *lists);
    uint32_t *next = lists;
    for (uint32_t i = 0; i < trace->common.stream_count; i++) {
        streams[i].processes = next;
        next += streams[i].process_count;
        streams[i].process_count = 0;
    }
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        uint32_t stream = definitions->processes[i].stream;
        if (stream != NO_INDEX)
            lists[streams[stream].processes - lists + streams[stream].process_count++] = i;
    }
}

static void publish(struct otf1_trace *trace)
{
    struct trace *common = &trace->common;
    definitions_free(common->definitions);
    common->definitions = resolve_tokens(&trace->tokens);
    common->definitions->path = definitions_keep(common->definitions, trace->layout.master);
    common->streams =
        definitions_allocate(common->definitions, common->stream_count, sizeof *common->streams);
    for (uint32_t i = 0; i < common->stream_count; i++) {
        g_autofree char *path = records_path(trace, i);
        common->streams[i].path = definitions_keep(common->definitions, path);
        common->streams[i].size = files_of(trace, i)->size;
    }
    assign_processes(trace);
}

static void require(struct otf1_trace *trace, enum token_kind kind, uint32_t stream, uint32_t id,
                    struct place place)
{
    if (!tokens_find(&trace->tokens, kind, stream, id))
        tokens_add_placeholder(&trace->tokens, kind, id, place, trace->common.diagnostics);
}

/* Makes sure that the owners of the tokens of KIND, which are of kind OWNER, are defined.  */
static void require_owners(struct otf1_trace *trace, enum token_kind kind, enum token_kind owner)
{
    GArray *tokens = trace->tokens.tables[kind].tokens;
    for (guint i = 0; i < tokens->len; i++) {
        struct token token = g_array_index(tokens, struct token, i);
        if (token.owner)
            require(trace, owner, token.stream, token.owner, token.place);
    }
}

/* A master file that lost lines leaves processes that are defined, with events nobody lists.  */
static void adopt_unlisted_streams(struct otf1_trace *trace)
{
    struct idmap known = {0};
    for (guint i = 0; i < trace->layout.members->len; i++)
        idmap_set(&known, g_array_index(trace->layout.members, struct membership, i).process, 0);
    for (guint i = 0; i < trace->tokens.substitutes->len; i++)
        idmap_set(&known, g_array_index(trace->tokens.substitutes, struct link, i).from, 0);
    GArray *processes = trace->tokens.tables[TOKEN_PROCESS].tokens;
    for (guint i = 0; i < processes->len; i++) {
        uint32_t id = g_array_index(processes, struct token, i).id;
        const struct stream_files *stream =
            idmap_get(&known, id) == NO_INDEX ? layout_adopt(&trace->layout, id) : NULL;
        g_autofree char *path = stream ? layout_path(&trace->layout, stream, FILE_EVENTS) : NULL;
        if (path)
            diagnostics_add(
                trace->common.diagnostics, SEVERITY_DAMAGE, (struct place){trace->layout.master, 0},
                _("does not list %s, though its process is defined; reading it too"), path);
    }
    idmap_clear(&known);
}

static void mend_definitions(struct otf1_trace *trace)
{
    if (!trace->tokens.ticks_per_second)
        diagnostics_add(trace->common.diagnostics, SEVERITY_WARNING,
                        (struct place){trace->tokens.main_file, 0},
                        _("gives no timer resolution; assumed 1000000 ticks a second"));
    adopt_unlisted_streams(trace);
    for (guint i = 0; i < trace->layout.members->len; i++)
        require(trace, TOKEN_PROCESS, 0,
                g_array_index(trace->layout.members, struct membership, i).process,
                (struct place){trace->layout.master, 0});
    require_owners(trace, TOKEN_PROCESS, TOKEN_PROCESS);
    require_owners(trace, TOKEN_FUNCTION, TOKEN_FUNCTION_GROUP);
}

static void clear_trace(struct trace *common)
{
    struct otf1_trace *trace = (struct otf1_trace *)common;
    tokens_clear(&trace->tokens);
    layout_clear(&trace->layout);
}

static struct otf1_trace *new_trace(void)
{
    struct otf1_trace *trace = g_new0(struct otf1_trace, 1);
    trace->common.format = &otf1_format;
    trace->common.diagnostics = diagnostics_new();
    trace->fast_path = fast_paths_available()[0].run;
    return trace;
}

static void measure_streams(struct trace *common)
{
    struct otf1_trace *trace = (struct otf1_trace *)common;
    for (uint32_t i = 0; i < common->stream_count; i++) {
        struct stat status;
        if (stat(common->streams[i].path, &status) == 0)
            common->streams[i].size =
                g_array_index(trace->layout.streams, struct stream_files, i).size =
                    (uint64_t)status.st_size;
    }
}

static struct trace *open_trace(const char *path, GError **error)
{
    struct otf1_trace *trace = new_trace();
    struct trace *common = &trace->common;
    if (!layout_read(&trace->layout, path, common->diagnostics, error) ||
        !tokens_read(&trace->tokens, &trace->layout, common->diagnostics, error)) {
        trace_close(common);
        return NULL;
    }
    mend_definitions(trace);
    common->stream_count = trace->layout.streams->len;
    for (uint32_t i = 0; i < common->stream_count; i++) {
        common->has_events |= files_of(trace, i)->forms[FILE_EVENTS] != FORM_ABSENT;
        common->has_summaries |= files_of(trace, i)->forms[FILE_SUMMARIES] != FORM_ABSENT;
    }
    /* With neither, it is the events that are missing.  */
    common->has_events |= !common->has_summaries;
    publish(trace);
    return common;
}

struct trace *otf1_open_definitions(const char *master, GError **error)
{
    struct otf1_trace *trace = new_trace();
    (void)layout_read(&trace->layout, master, NULL, NULL);
    if (tokens_read(&trace->tokens, &trace->layout, NULL, error))
        return &trace->common;
    trace_close(&trace->common);
    return NULL;
}

static struct trace *pack_trace(struct serializer *serializer, const char *path,
                                struct trace *common)
{
    struct otf1_trace *trace = common ? (struct otf1_trace *)common : new_trace();
    layout_pack(serializer, &trace->layout, path);
    tokens_pack(serializer, &trace->tokens);
    pack_value(serializer, &trace->common.stream_count);
    pack_value(serializer, &trace->common.has_events);
    pack_value(serializer, &trace->common.has_summaries);
    if (serializer_unpacks(serializer))
        publish(trace);
    return &trace->common;
}

static void define_missing(struct trace *common, const struct missing_id *missing, size_t count)
{
    struct otf1_trace *trace = (struct otf1_trace *)common;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = (uint32_t)missing[i].id;
        struct place place = {common->streams[missing[i].stream].path, missing[i].line};
        if (missing[i].kind == MISSING_MEMBER) {
            struct membership member = {id, files_of(trace, missing[i].stream)->id};
            g_array_append_val(trace->layout.members, member);
            require(trace, TOKEN_PROCESS, 0, id, place);
        } else {
            tokens_add_placeholder(&trace->tokens, (enum token_kind)missing[i].kind, id, place,
                                   common->diagnostics);
        }
    }
    publish(trace);
}

const struct trace_format otf1_format = {
    .id = FORMAT_OTF1,
    .main_file_of = main_file_of,
    .suffix = ".otf",
    .open = open_trace,
    .measure = measure_streams,
    .pack = pack_trace,
    .clear = clear_trace,
    .define_missing = define_missing,
    .read_summaries = otf1_read_summaries,
    .cursors = &otf1_cursor_format,
};
