/* The tracer's own totals, from a stream's ".stats" file.  */

#include "trace/otf1/context.h"

static void set_traffic(struct summary *summary, const struct field_value *values)
{
    summary->sends = values[0].number;
    summary->receives = values[1].number;
    summary->sent = values[2].number;
    summary->received = values[3].number;
}

static void set_file_totals(struct summary *summary, const struct field_value *values)
{
    summary->opens = values[0].number;
    summary->closes = values[1].number;
    summary->receives = values[2].number;
    summary->sends = values[3].number;
    summary->seeks = values[4].number;
    summary->received = values[5].number;
    summary->sent = values[6].number;
}

/* Returns false for a record that only adds up others, or breaks them down: in a summary, id 0
   means "all".  */
static bool convert(struct context *context, const struct line *line, struct summary *summary)
{
    const struct field_value *values = line->values;
    if (line->type == TOTAL_FUNCTION) {
        summary->kind = SUMMARY_FUNCTION;
        summary->subject = context_index(context, TOKEN_FUNCTION, values[0].number);
        summary->calls = values[1].number;
        summary->exclusive = values[2].number;
        summary->inclusive = values[3].number;
    } else if (line->type == TOTAL_MESSAGES && !values[1].number && !values[2].number) {
        summary->kind = SUMMARY_MESSAGES;
        summary->subject = context_reference(context, TOKEN_PROCESS, values[0].number);
        set_traffic(summary, values + 3);
    } else if (line->type == TOTAL_COLLECTIVES && !values[0].number && values[1].number) {
        summary->kind = SUMMARY_COLLECTIVE;
        summary->subject = context_index(context, TOKEN_COLLECTIVE, values[1].number);
        set_traffic(summary, values + 2);
    } else if (line->type == TOTAL_FILE && values[0].number) {
        summary->kind = SUMMARY_FILE;
        summary->subject = context_index(context, TOKEN_FILE, values[0].number);
        set_file_totals(summary, values + 1);
    } else {
        return false;
    }
    return true;
}

bool otf1_read_summaries(const struct trace *trace, uint32_t stream, struct reading *reading,
                         summary_function *take, void *data, GError **error)
{
    struct context context;
    context_open(&context, trace, stream, FILE_SUMMARIES, reading);
    enum text_status status;
    while ((status = text_fill(&context.text, error)) == TEXT_READY) {
        struct line line;
        if (!context_read_line(&context, &line))
            continue;
        struct summary summary = {.process = context.process, .time = context.time};
        if (convert(&context, &line, &summary))
            take(data, &summary);
    }
    if (status == TEXT_ENDED)
        context_check_ending(&context);
    context_close(&context);
    return status == TEXT_ENDED;
}
