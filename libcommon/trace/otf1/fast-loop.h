/* The loop of the fast path.  The file that includes this defines its name FAST_PATH, the
   attributes FAST_TARGET, and

       size_t scan_hex(const char *at, uint64_t *digits)

   which returns how many of the sixteen bytes at AT are hexadecimal digits before any other, and
   sets *DIGITS to those, followed by anything, from its top bits down.

   The loop never asks where the block ends: what follows it has no LF, so no line there matches. */

#include "trace/otf1/fast.h"

/* The value of the first COUNT, from 1 to 16, of DIGITS.  */
FAST_TARGET static inline uint64_t leading(uint64_t digits, size_t count)
{
    return digits >> ((64 - 4 * count) % 64);
}

FAST_TARGET static inline uint64_t load(const char *at)
{
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

FAST_TARGET static inline bool is_process_line(const struct fast_state *state, const char *at)
{
    uint64_t difference = (load(at) ^ state->process_head) |
                          (load(at + state->process_tail_offset) ^ state->process_tail);
    return !(difference & state->process_mask);
}

/* Reads an id that is in CACHE and followed by TERMINATOR.  Returns the place after that, or NULL.
 */
FAST_TARGET static inline const char *read_id(const struct id_cache *cache, const char *at,
                                              char terminator, uint32_t *index)
{
    uint64_t digits;
    size_t count = scan_hex(at, &digits);
    uint64_t id = leading(digits, count);
    const struct cached_id *slot = &cache->slots[id_cache_slot(id)];
    *index = slot->index;
    return G_LIKELY(count && at[count] == terminator && slot->id == id) ? at + count + 1 : NULL;
}

/* Reads a record into EVENT.  Returns the next line, or NULL.  */
FAST_TARGET static inline const char *read_record(const struct fast_state *state, const char *at,
                                                  struct event *event, struct batch *batch)
{
    if (at[0] == 'E') {
        event->kind = EVENT_ENTER;
        return read_id(&state->functions, at + 1, '\n', &event->ref);
    }
    if (G_LIKELY(at[0] == 'L')) {
        event->kind = EVENT_LEAVE;
        event->ref = NO_INDEX;
        if (G_LIKELY(at[1] == '\n'))
            return at + 2;
        /* Here 0 is not the function with that id.  */
        return at[1] == '0' ? NULL : read_id(&state->functions, at + 1, '\n', &event->ref);
    }
    struct sample *sample = &batch->samples[batch->sample_count];
    if (memcmp(at, "CNT", 3) != 0 ||
        !(at = read_id(&state->counters, at + 3, 'V', &sample->counter)))
        return NULL;
    uint64_t digits;
    size_t count = scan_hex(at, &digits);
    if (!count || at[count] != '\n')
        return NULL;
    sample->as_unsigned = leading(digits, count);
    event->kind = EVENT_SAMPLE;
    event->ref = batch->sample_count++;
    return at + count + 1;
}

/* The same, through the cache of calls.  */
FAST_TARGET static inline const char *read_cached(struct fast_state *state, const char *at,
                                                  struct event *event, struct batch *batch)
{
    /* After the keyword, an LF is the first byte that lacks the bit 0x20, which all digits have.
       Failing that, the last byte stands in for it.  */
    uint64_t word = GUINT64_FROM_LE(load(at));
    if ((uint16_t)word == ('L' | '\n' << 8)) {
        event->kind = EVENT_LEAVE;
        event->ref = NO_INDEX;
        return at + 2;
    }
    uint64_t ends = (~word & 0x0020202020202000U) | 0x2000000000000000U;
    size_t length = (size_t)__builtin_ctzll(ends) / 8 + 1;
    uint64_t text = ~(word | ~((ends ^ (ends - 1)) << 2 | 3));
    struct cached_call *slot = &state->calls[text * 0x9e3779b97f4a7c15U >> (64 - CALL_CACHE_BITS)];
    if (G_LIKELY(slot->text == text && text)) {
        event->ref = slot->ref;
        event->kind = slot->kind;
        return at + length;
    }
    const char *after = read_record(state, at, event, batch);
    if (after == at + length && event->kind != EVENT_SAMPLE)
        *slot = (struct cached_call){text, event->ref, event->kind};
    return after;
}

/* Passes over a record that a scan for calls has no use for.  Returns the next line, or NULL.  */
FAST_TARGET static inline const char *skip_record(const struct fast_state *state, const char *at,
                                                  const char *end, struct event *event)
{
    if (!state->calls_only || at >= end || !is_beside_calls(*at))
        return NULL;
    event->kind = EVENT_OTHER;
    event->ref = NO_INDEX;
    const char *line_feed = memchr(at, '\n', (size_t)(end - at));
    return line_feed ? line_feed + 1 : NULL;
}

FAST_TARGET void FAST_PATH(struct fast_state *restrict state, struct text *text, uint64_t *time,
                           struct batch *restrict batch)
{
    /* A time stamp is as long as the one before it.  Assuming so, and only then checking, lets the
       CPU start on the next line before this one is converted.  */
    const size_t time_length = state->time_length, time_digits = time_length - 1;
    const size_t context_length = time_length + state->process_length;
    const char *next = text->next;
    uint64_t now = *time, line = text->line - batch->first_line;
    struct event *event = batch->events + batch->event_count;

    for (; event < batch->events + BATCH_EVENTS; event++) {
        const char *at = next;
        uint64_t stamp = now, lines = 1, digits;
        if (scan_hex(at, &digits) == time_digits) {
            stamp = leading(digits, time_digits);
            if (G_UNLIKELY(at[time_digits] != '\n' || !is_process_line(state, at + time_length) ||
                           stamp < now || stamp == UINT64_MAX))
                break;
            at += context_length;
            lines = 3;
        }
        const char *after = read_cached(state, at, event, batch);
        if (G_UNLIKELY(!after) && !(after = skip_record(state, at, text->end, event)))
            break;
        next = after;
        line += lines;
        event->time = now = stamp;
        event->line = (uint16_t)line;
    }
    text->next = next;
    text->line = batch->first_line + line;
    *time = now;
    batch->event_count = (uint32_t)(event - batch->events);
}
