#include "trace/otf1/text.h"

#include <inttypes.h>

#include "util/error.h"
#include "util/i18n.h"

/* Guesses the size of the text in a small compressed file.  */
enum {
    USUAL_COMPRESSION = 8
};
enum {
    USUAL_LINE = 128
};

void text_open(struct text *text, const char *path, struct reading *reading)
{
    *text = (struct text){0};
    source_open(&text->source, path, reading);
    uint64_t useful = text->source.size + 1;
    if (text->source.inflater)
        useful = MIN(useful * USUAL_COMPRESSION, SOURCE_CACHED_BYTES);
    text->step = MIN(MIN(source_read_size(&text->source), useful), TEXT_LONGEST_LINE);
    text->capacity = text->step + USUAL_LINE;
    text->buffer = g_malloc(text->capacity + TEXT_PADDING);
    text->next = text->end = text->buffer;
    text->chunk = text->source.chunk;
}

void text_close(struct text *text)
{
    source_close(&text->source);
    g_free(text->buffer);
}

/* The latest chunk that is known to start by OFFSET, with no gap still to be met before it.  */
static struct z_chunk chunk_before(const struct text *text, uint64_t offset)
{
    const struct source *source = &text->source;
    if (!source->inflater)
        return (struct z_chunk){offset, offset};
    return source->chunk.text_offset <= offset && !source->gap ? source->chunk : text->chunk;
}

struct text_position text_tell(const struct text *text)
{
    uint64_t offset = text->block_offset + (size_t)(text->next - text->buffer);
    return (struct text_position){chunk_before(text, offset), offset, text->line, text->after_gap,
                                  text->source.damaged};
}

void text_seek(struct text *text, const struct text_position *position)
{
    struct source *source = &text->source;
    source_seek(source, position->chunk);
    while (source->text_offset < position->offset && !source->ended) {
        source->gap = false;
        source_read(source, text->buffer,
                    MIN(text->capacity, position->offset - source->text_offset));
    }
    source->damaged |= position->damaged;
    text->chunk = position->chunk;
    text->block_offset = position->offset;
    text->line = position->line;
    text->after_gap = position->after_gap;
}

static void discard(struct text *text, size_t count)
{
    memmove(text->buffer, text->buffer + count, text->filled - count);
    text->filled -= count;
    text->block_offset += count;
    text->next = text->end = text->buffer;
}

static void read_step(struct text *text)
{
    if (text->capacity - text->filled < text->step) {
        text->capacity = text->filled + text->filled / 2 + text->step;
        text->buffer = g_realloc(text->buffer, text->capacity + TEXT_PADDING);
        text->next = text->end = text->buffer;
    }
    text->filled += source_read(&text->source, text->buffer + text->filled, text->step);
}

static bool check_first_line(const struct text *text, GError **error)
{
    return text->filled <= TEXT_LONGEST_LINE || memchr(text->buffer, '\n', TEXT_LONGEST_LINE + 1) ||
           fail(error, _("%s:%" PRIu64 ": the line is longer than the limit of %d MiB"),
                text->source.path, text->line + 1, TEXT_LONGEST_LINE >> 20);
}

static enum text_status publish(struct text *text, const char *last_newline)
{
    memset(text->buffer + text->filled, 0, TEXT_PADDING);
    text->end = last_newline + 1;
    return TEXT_READY;
}

static enum text_status end_text(struct text *text)
{
    if (text->filled && text->lenient) {
        text->buffer[text->filled++] = '\n';
        return publish(text, text->buffer + text->filled - 1);
    }
    if (text->filled && !text->source.damaged) {
        text->line++;
        text_report(text, SEVERITY_DAMAGE,
                    _("the file is cut short within this line; using what comes before"));
        text->source.damaged = true;
    }
    discard(text, text->filled);
    return TEXT_ENDED;
}

/* After a gap, the bytes up to the first LF are the tail of a line that was lost.  */
static void drop_lost_line(struct text *text)
{
    const char *newline = memchr(text->buffer, '\n', text->filled);
    text->in_lost_line = !newline;
    discard(text, newline ? (size_t)(newline + 1 - text->buffer) : text->filled);
}

enum text_status text_refill(struct text *text, GError **error)
{
    discard(text, (size_t)(text->end - text->buffer));
    for (;;) {
        if (text->source.gap) {
            discard(text, text->filled);
            text->source.gap = false;
            text->after_gap = text->in_lost_line = true;
        }
        text->chunk = chunk_before(text, text->block_offset);
        if (text->source.shortage) {
            fail_errno(error, text->source.path, text->source.shortage);
            return TEXT_FAILED;
        }
        if (text->source.ended)
            return end_text(text);
        size_t searched = text->filled;
        read_step(text);
        if (!check_first_line(text, error))
            return TEXT_FAILED;
        if (text->in_lost_line)
            drop_lost_line(text);
        const char *newline = memrchr(text->buffer + searched, '\n', text->filled - searched);
        if (newline)
            return publish(text, newline);
    }
}
