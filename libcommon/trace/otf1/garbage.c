/* Corrupt data often inflates without an error, to pieces of earlier lines.  Some of those are
   valid, and would give absurd times.  Unlike a record of an unknown kind, such garbage has both
   bad lines and time stamps that go back.  */
#include "trace/otf1/reader.h"
#include "util/i18n.h"

enum {
    FEWEST_OF_EACH = 8,
    /* So many sound lines in a row end it.  */
    SOUND_RUN = 256
};

struct stretch {
    uint64_t bad, backwards;
    struct text after_odd, end;
};

/* From the reader's last line to the first sound run, or to the end of the block of text.  */
static struct stretch look_ahead(struct reader *reader)
{
    struct text ahead = {
        .next = reader->start, .end = reader->text.end, .line = reader->text.line - 1};
    struct stretch stretch = {.after_odd = ahead};
    uint64_t time = reader->context.time;
    while (ahead.next < ahead.end && ahead.line - stretch.after_odd.line < SOUND_RUN) {
        struct line line;
        const char *end = NULL, *start = text_take_line(&ahead, &end);
        line_decode(&reader->decoder, start, end, &line);
        if (line.kind == LINE_BAD || (line.kind == LINE_TIME && line.values[0].number < time)) {
            ++*(line.kind == LINE_BAD ? &stretch.bad : &stretch.backwards);
            stretch.after_odd = ahead;
            time = reader->context.time;
        } else if (line.kind == LINE_TIME) {
            time = line.values[0].number;
        }
    }
    stretch.end = ahead;
    return stretch;
}

bool reader_skip_garbage(struct reader *reader)
{
    struct text *text = &reader->text;
    struct context *context = &reader->context;
    if (reader->mode != READ_MENDED || reader->decoder.file != FILE_EVENTS ||
        !text->source.inflater || text->line <= context->no_garbage_until)
        return false;
    struct stretch stretch = look_ahead(reader);
    bool goes_on = context->in_garbage;
    context->in_garbage = false;
    if (goes_on ? !stretch.bad && !stretch.backwards
                : MIN(stretch.bad, stretch.backwards) < FEWEST_OF_EACH) {
        context->no_garbage_until = stretch.end.line;
        return false;
    }
    if (!goes_on)
        text_report(text, SEVERITY_DAMAGE,
                    _("the compressed data is corrupt from this line on; skipped what is garbled"));
    context->in_garbage = stretch.end.line - stretch.after_odd.line < SOUND_RUN;
    const struct text *next = context->in_garbage ? &stretch.end : &stretch.after_odd;
    text->next = next->next;
    text->line = next->line;
    text->after_gap = text->source.damaged = true;
    return true;
}
