#include "trace/otf1/prefetch.h"

#include "util/read-ahead.h"

enum {
    SLOTS = 4
};

/* What one read gave.  */
struct slot {
    char *text;
    size_t length;
    struct source after;
    struct reading reading; /* its damage counts only once the text is used */
};

struct prefetch {
    struct source *behind; /* the caller's */
    struct source source;  /* the thread's */
    size_t step;
    struct read_ahead *ahead;
    struct slot slots[SLOTS];
};

static bool fill(void *data, size_t index)
{
    struct prefetch *prefetch = data;
    struct slot *slot = &prefetch->slots[index];
    prefetch->source.reading = &slot->reading;
    prefetch->source.gap = false;
    slot->reading.bytes_read = 0;
    slot->length = source_read(&prefetch->source, slot->text, prefetch->step);
    slot->after = prefetch->source;
    return !slot->after.ended;
}

struct prefetch *prefetch_start(struct source *source, size_t step)
{
    struct prefetch *prefetch = g_new(struct prefetch, 1);
    *prefetch = (struct prefetch){.behind = source, .source = *source, .step = step};
    for (struct slot *slot = prefetch->slots; slot < prefetch->slots + SLOTS; slot++)
        *slot = (struct slot){.text = g_malloc(step), .reading.diagnostics = diagnostics_new()};
    prefetch->ahead = read_ahead_start(SLOTS, fill, prefetch);
    if (!prefetch->ahead)
        g_clear_pointer(&prefetch, prefetch_stop);
    return prefetch;
}

size_t prefetch_read(struct prefetch *prefetch, char *buffer)
{
    struct slot *slot = &prefetch->slots[read_ahead_next(prefetch->ahead)];
    struct source *source = prefetch->behind;
    source->text_offset = slot->after.text_offset;
    source->chunk = slot->after.chunk;
    source->ended = slot->after.ended;
    source->shortage = slot->after.shortage;
    source->gap = slot->after.gap;
    source->damaged |= slot->after.damaged;
    source->reading->bytes_read += slot->reading.bytes_read;
    if (slot->after.damaged) {
        diagnostics_merge(source->reading->diagnostics, slot->reading.diagnostics);
        diagnostics_free(slot->reading.diagnostics);
        slot->reading.diagnostics = diagnostics_new();
    }
    memcpy(buffer, slot->text, slot->length);
    return slot->length;
}

void prefetch_stop(struct prefetch *prefetch)
{
    if (!prefetch)
        return;
    read_ahead_stop(prefetch->ahead);
    prefetch->behind->descriptor = prefetch->source.descriptor;
    for (struct slot *slot = prefetch->slots; slot < prefetch->slots + SLOTS; slot++) {
        g_free(slot->text);
        diagnostics_free(slot->reading.diagnostics);
    }
    g_free(prefetch);
}
