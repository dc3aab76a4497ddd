#include "trace/otf1/reader.h"

#include <inttypes.h>

#include "util/i18n.h"

void reader_open(struct reader *reader, const char *path, enum file_kind kind,
                 enum reader_mode mode, struct reading *reading)
{
    *reader = (struct reader){.decoder = {.file = kind}, .mode = mode};
    text_open(&reader->text, path, reading);
}

bool reader_close(struct reader *reader)
{
    text_close(&reader->text);
    line_decoder_clear(&reader->decoder);
    return !reader->failed;
}

void reader_set_odd_time(struct reader *reader, uint64_t time)
{
    struct context *context = &reader->context;
    bool mends = reader->mode == READ_MENDED;
    uint64_t ticks = context->time - time;
    if (time == UINT64_MAX)
        text_report(&reader->text, SEVERITY_DAMAGE,
                    mends ? _("this is not a valid time stamp; held the clock still")
                          : _("this is not a valid time stamp"));
    else if (mends && !context->behind)
        text_report(
            &reader->text, SEVERITY_DAMAGE,
            P_("time runs backwards by %" PRIu64 " tick; held the clock still until it caught up",
               "time runs backwards by %" PRIu64 " ticks; held the clock still until it caught up",
               ticks),
            ticks);
    else if (!mends && context->time != UINT64_MAX)
        text_report(&reader->text, SEVERITY_DAMAGE,
                    P_("time runs backwards by %" PRIu64 " tick",
                       "time runs backwards by %" PRIu64 " ticks", ticks),
                    ticks);
    context->behind = time < context->time;
    context->time = mends ? context->time : time;
}

static void report_bad_line(struct reader *reader, const char *end)
{
    static const char zeros[16];
    bool mends = reader->mode == READ_MENDED;
    if (mends && memmem(reader->start, (size_t)(end - reader->start), zeros, sizeof zeros)) {
        text_report(&reader->text, SEVERITY_DAMAGE,
                    _("zeros have overwritten the %s bytes of this line; its records are missing"),
                    number_decimal((uint64_t)(end - reader->start)).text);
        reader->text.after_gap = reader->decoder.file == FILE_EVENTS;
    } else {
        text_report(&reader->text, SEVERITY_DAMAGE,
                    mends ? _("cannot parse this line; skipped it") : _("cannot parse this line"));
    }
}

void reader_read(struct reader *reader, struct line *line)
{
    const char *end = NULL;
    reader->start = text_take_line(&reader->text, &end);
    line_decode(&reader->decoder, reader->start, end, line);
    if (G_UNLIKELY(line->kind == LINE_BAD || reader->context.in_garbage) &&
        reader_skip_garbage(reader))
        line->kind = LINE_EMPTY;
    else if (line->kind == LINE_TIME)
        reader_set_time(reader, line->values[0].number);
    else if (line->kind == LINE_PROCESS)
        reader_set_process(reader, (uint32_t)line->values[0].number);
    else if (line->kind == LINE_BAD)
        report_bad_line(reader, end);
}

void reader_report_cut(struct reader *reader)
{
    if (!reader->text.source.damaged)
        text_report(&reader->text, SEVERITY_DAMAGE,
                    reader->text.line
                        ? _("the file is cut short after this line; using what comes before")
                        : _("is empty; going on without it"));
}

void reader_check_ending(struct reader *reader, const uint32_t version[2])
{
    const struct context *context = &reader->context;
    bool always_closed = version[0] > 1 || (version[0] == 1 && version[1] >= 12);
    bool closed = context->lines >= 2 && context->time == context->record_time;
    if (!reader->text.line || (always_closed && !closed))
        reader_report_cut(reader);
}
