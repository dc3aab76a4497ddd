#include "trace/otf1/context.h"

#include <inttypes.h>

#include "util/i18n.h"

static const struct stream_files *files_of(const struct context *context)
{
    return &g_array_index(context->trace->layout.streams, struct stream_files, context->stream);
}

void context_open(struct context *context, const struct trace *trace, uint32_t stream,
                  enum file_kind kind, struct reading *reading)
{
    *context = (struct context){.trace = (const struct otf1_trace *)trace,
                                .stream = stream,
                                .decoder = {.file = kind},
                                .process = NO_INDEX};
    context->stream_id = files_of(context)->id;
    g_autofree char *path = layout_path(&context->trace->layout, files_of(context), kind);
    text_open(&context->text, path, reading);
}

void context_close(struct context *context)
{
    text_close(&context->text);
    line_decoder_clear(&context->decoder);
    idmap_clear(&context->missing);
}

static void list_missing(struct context *context, uint32_t kind, uint32_t id)
{
    if (idmap_get(&context->missing, idmap_pair(kind, id)) != NO_INDEX)
        return;
    idmap_set(&context->missing, idmap_pair(kind, id), 0);
    struct missing_id missing = {id, context->text.line, kind, context->stream};
    g_array_append_val(context->text.source.reading->missing, missing);
}

const struct token *context_token(struct context *context, enum token_kind kind, uint64_t id)
{
    const struct token *token =
        tokens_find(&context->trace->tokens, kind, context->stream_id, (uint32_t)id);
    if (!token)
        list_missing(context, kind, (uint32_t)id);
    return token;
}

uint32_t context_index(struct context *context, enum token_kind kind, uint64_t id)
{
    const struct token *token = context_token(context, kind, id);
    return token ? token->index : NO_INDEX;
}

uint32_t context_reference(struct context *context, enum token_kind kind, uint64_t id)
{
    return id ? context_index(context, kind, id) : NO_INDEX;
}

uint32_t context_peer(struct context *context, uint64_t id)
{
    /* Until vtunify has run, a peer is a rank in a communicator whose members nobody lists.  */
    return context->trace->layout.unified ? context_reference(context, TOKEN_PROCESS, id)
                                          : NO_INDEX;
}

static void set_time(struct context *context, uint64_t time)
{
    bool behind = time < context->time;
    if (time == UINT64_MAX)
        text_report(&context->text, SEVERITY_DAMAGE,
                    _("this is not a valid time stamp; held the clock still"));
    else if (behind && !context->behind)
        text_report(
            &context->text, SEVERITY_DAMAGE,
            P_("time runs backwards by %" PRIu64 " tick; held the clock still until it caught up",
               "time runs backwards by %" PRIu64 " ticks; held the clock still until it caught up",
               context->time - time),
            context->time - time);
    else if (!behind)
        context->time = time;
    context->behind = behind;
    context->has_time = true;
}

static void set_process(struct context *context, uint32_t id)
{
    if (context->has_process && id == context->process_id)
        return;
    context->has_process = true;
    context->process_id = id;
    context->process = NO_INDEX;

    const struct definitions *definitions = context->trace->common.definitions;
    const struct token *token = tokens_find(&context->trace->tokens, TOKEN_PROCESS, 0, id);
    const struct process *process = token ? &definitions->processes[token->index] : NULL;
    if (process && process->stream == context->stream) {
        context->process = token->index;
    } else if (process && process->stream != NO_INDEX) {
        text_report(&context->text, SEVERITY_DAMAGE,
                    _("process %u belongs to another stream; skipped its records here"), id);
    } else if (!files_of(context)->listed) {
        list_missing(context, MISSING_MEMBER, id);
        /* Any will do: these batches are thrown away, but their ids must be looked at.  */
        context->process = 0;
    } else if (!definitions->shrunk_from) {
        text_report(&context->text, SEVERITY_WARNING,
                    _("process %u is not listed in %s; skipped its records"), id,
                    definitions->path);
    }
}

bool context_read_line(struct context *context, struct line *line)
{
    line_read(&context->decoder, &context->text, line);
    if (line->kind == LINE_TIME) {
        set_time(context, line->values[0].number);
        context->text.after_gap = false;
    } else if (line->kind == LINE_PROCESS) {
        set_process(context, (uint32_t)line->values[0].number);
    }
    if (line->kind != LINE_RECORD) {
        context->context_lines += line->kind == LINE_TIME || line->kind == LINE_PROCESS;
        return false;
    }
    context->record_time = context->time;
    context->context_lines = 0;
    if (line->type != KEY_VALUE && !(context->has_time && context->has_process))
        text_report(&context->text, SEVERITY_DAMAGE,
                    _("no time and process come before this record; skipped it"));
    else if (!context->text.after_gap)
        return line->type == KEY_VALUE || context->process != NO_INDEX;
    return false;
}

void context_check_ending(struct context *context)
{
    const uint32_t *version = context->trace->tokens.version;
    bool always_closed = version[0] > 1 || (version[0] == 1 && version[1] >= 12);
    bool closed = context->context_lines >= 2 && context->time == context->record_time;
    if (context->text.source.damaged)
        return;
    if (!context->text.line)
        text_report(&context->text, SEVERITY_DAMAGE, _("is empty; going on without it"));
    else if (always_closed && !closed)
        text_report(&context->text, SEVERITY_DAMAGE,
                    _("the file is cut short after this line; using what comes before"));
}
