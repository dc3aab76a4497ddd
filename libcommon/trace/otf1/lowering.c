#include "trace/otf1/lowering.h"

#include "util/i18n.h"

static const struct stream_files *files_of(const struct lowering *lowering)
{
    return &g_array_index(lowering->trace->layout.streams, struct stream_files, lowering->stream);
}

void lowering_open(struct lowering *lowering, const struct trace *trace, uint32_t stream,
                   enum file_kind kind, struct reading *reading)
{
    *lowering = (struct lowering){
        .trace = (const struct otf1_trace *)trace, .stream = stream, .process = NO_INDEX};
    lowering->stream_id = files_of(lowering)->id;
    g_autofree char *path = layout_path(&lowering->trace->layout, files_of(lowering), kind);
    reader_open(&lowering->reader, path, kind, READ_MENDED, reading);
}

bool lowering_close(struct lowering *lowering)
{
    idmap_clear(&lowering->missing);
    return reader_close(&lowering->reader);
}

static void list_missing(struct lowering *lowering, uint32_t kind, uint32_t id)
{
    struct missing_id missing = {id, lowering->reader.text.line, kind, lowering->stream};
    if (idmap_add(&lowering->missing, idmap_pair(kind, id), 0))
        g_array_append_val(lowering->reader.text.source.reading->missing, missing);
}

const struct token *lowering_token(struct lowering *lowering, enum token_kind kind, uint64_t id)
{
    const struct token *token =
        tokens_find(&lowering->trace->tokens, kind, lowering->stream_id, (uint32_t)id);
    if (!token)
        list_missing(lowering, kind, (uint32_t)id);
    return token;
}

uint32_t lowering_index(struct lowering *lowering, enum token_kind kind, uint64_t id)
{
    const struct token *token = lowering_token(lowering, kind, id);
    return token ? token->index : NO_INDEX;
}

uint32_t lowering_reference(struct lowering *lowering, enum token_kind kind, uint64_t id)
{
    return id ? lowering_index(lowering, kind, id) : NO_INDEX;
}

uint32_t lowering_peer(struct lowering *lowering, uint64_t id)
{
    /* Until vtunify has run, a peer is a rank in a communicator whose members nobody lists.  */
    return lowering->trace->layout.unified ? lowering_reference(lowering, TOKEN_PROCESS, id)
                                           : NO_INDEX;
}

static void find_process(struct lowering *lowering, uint32_t id)
{
    lowering->process = NO_INDEX;

    const struct definitions *definitions = lowering->trace->common.definitions;
    const struct token *token = tokens_find(&lowering->trace->tokens, TOKEN_PROCESS, 0, id);
    const struct process *process = token ? &definitions->processes[token->index] : NULL;
    if (process && process->stream == lowering->stream) {
        lowering->process = token->index;
    } else if (process && process->stream != NO_INDEX) {
        text_report(&lowering->reader.text, SEVERITY_DAMAGE,
                    _("process %u belongs to another stream; skipped its records here"), id);
    } else if (!files_of(lowering)->listed) {
        list_missing(lowering, MISSING_MEMBER, id);
        /* Any will do: these batches are thrown away, but their ids must be looked at.  */
        lowering->process = 0;
    } else if (!definitions->shrunk_from) {
        text_report(&lowering->reader.text, SEVERITY_WARNING,
                    _("process %u is not listed in %s; skipped its records"), id,
                    definitions->path);
    }
}

bool lowering_read(struct lowering *lowering, struct line *line)
{
    struct reader *reader = &lowering->reader;
    const struct context before = reader->context;
    reader_read(reader, line);
    if (line->kind == LINE_PROCESS &&
        (!before.has_process || before.process_id != reader->context.process_id))
        find_process(lowering, reader->context.process_id);
    if (line->kind != LINE_RECORD)
        return false;
    reader_count_record(reader);
    if (line->type != KEY_VALUE && !(before.has_time && before.has_process))
        text_report(&reader->text, SEVERITY_DAMAGE,
                    _("no time and process come before this record; skipped it"));
    else if (!reader->text.after_gap)
        return line->type == KEY_VALUE || lowering->process != NO_INDEX;
    return false;
}
