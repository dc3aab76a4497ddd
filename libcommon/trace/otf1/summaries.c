/* The tracer's own totals, from a stream's ".stats" file.  */

#include "trace/otf1/lowering.h"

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
static bool convert(struct lowering *lowering, const struct line *line, struct summary *summary)
{
    const struct field_value *values = line->values;
    if (line->type == TOTAL_FUNCTION) {
        summary->kind = SUMMARY_FUNCTION;
        summary->subject = lowering_index(lowering, TOKEN_FUNCTION, values[0].number);
        summary->calls = values[1].number;
        summary->exclusive = values[2].number;
        summary->inclusive = values[3].number;
    } else if (line->type == TOTAL_MESSAGES && !values[1].number && !values[2].number) {
        summary->kind = SUMMARY_MESSAGES;
        summary->subject = lowering_reference(lowering, TOKEN_PROCESS, values[0].number);
        set_traffic(summary, values + 3);
    } else if (line->type == TOTAL_COLLECTIVES && !values[0].number && values[1].number) {
        summary->kind = SUMMARY_COLLECTIVE;
        summary->subject = lowering_index(lowering, TOKEN_COLLECTIVE, values[1].number);
        set_traffic(summary, values + 2);
    } else if (line->type == TOTAL_FILE && values[0].number) {
        summary->kind = SUMMARY_FILE;
        summary->subject = lowering_index(lowering, TOKEN_FILE, values[0].number);
        set_file_totals(summary, values + 1);
    } else {
        return false;
    }
    return true;
}

bool otf1_read_summaries(const struct trace *trace, uint32_t stream, struct reading *reading,
                         summary_function *take, void *data, GError **error)
{
    struct lowering lowering;
    lowering_open(&lowering, trace, stream, FILE_SUMMARIES, reading);
    while (reader_has_line(&lowering.reader, error)) {
        struct line line;
        if (!lowering_read(&lowering, &line))
            continue;
        struct summary summary = {.process = lowering.process,
                                  .time = lowering.reader.context.time};
        if (convert(&lowering, &line, &summary))
            take(data, &summary);
    }
    if (!lowering.reader.failed)
        reader_check_ending(&lowering.reader, lowering.trace->tokens.version);
    return lowering_close(&lowering);
}
