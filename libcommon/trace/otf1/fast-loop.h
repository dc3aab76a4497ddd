/* The loop of the fast path.  The file that includes this defines its name FAST_PATH, the
   attributes FAST_TARGET, and

       size_t scan_hex(const char *at, uint64_t *digits)

   which returns how many of the sixteen bytes at AT are hexadecimal digits before any other, and
   sets *DIGITS to those, followed by anything, from its top bits down.  If it
   defines FAST_SCAN_CONTEXT, it has a scan_context of its own.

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

#ifndef FAST_SCAN_CONTEXT
FAST_TARGET static inline uint64_t mismatch(const struct context_pattern *pattern, const char *at,
                                            size_t offset)
{
    return (load(at + offset) ^ load(pattern->text + offset)) &
           load((const char *)pattern->is_fixed + offset);
}

/* How far the lines at AT fit PATTERN.  Sets *DIGITS as scan_hex does.  */
FAST_TARGET static inline enum context_match scan_context(const struct context_pattern *pattern,
                                                          const char *at, uint64_t *digits)
{
    size_t count = pattern->time_digits;
    if (scan_hex(at, digits) != count ||
        (mismatch(pattern, at, count) | mismatch(pattern, at, count + sizeof(uint64_t))))
        return MATCHES_NOTHING;
    return memcmp(at + pattern->length, PLAIN_LEAVE, strlen(PLAIN_LEAVE)) == 0 ? MATCHES_LEAVE
                                                                               : MATCHES_CONTEXT;
}
#endif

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

FAST_TARGET static inline bool has_keyword(const struct field_pattern *field, const char *at)
{
    uint32_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return (bytes & field->mask) == field->keyword;
}

/* Returns the next line, or NULL.  */
FAST_TARGET static inline const char *decode_numbers(const struct field_pattern *field,
                                                     const char *at, struct field_value *value)
{
    for (; field->most_digits; field++, value++) {
        value->number = 0;
        if (!has_keyword(field, at)) {
            if (field->optional && *at == '\n')
                continue;
            return NULL;
        }
        uint64_t digits;
        size_t count = scan_hex(at + field->keyword_length, &digits);
        if (!count || count > field->most_digits)
            return NULL;
        value->number = leading(digits, count);
        at += field->keyword_length + count;
    }
    return *at == '\n' ? at + 1 : NULL;
}

FAST_TARGET static inline const char *decode_communication(const struct fast_state *state,
                                                           const char *at, struct line *line)
{
    for (size_t i = 0; i < COMMUNICATION_KINDS; i++) {
        const struct record_pattern *pattern = &state->communication[i];
        if (!has_keyword(pattern->fields, at))
            continue;
        line->kind = LINE_RECORD;
        line->type = pattern->type;
        const char *after = decode_numbers(pattern->fields, at, line->values);
        return line->type == KEY_VALUE && line->values[1].number >= KEY_TYPE_BYTES ? NULL : after;
    }
    return NULL;
}

enum {
    HOT_LOOP_TRIES = 3,
    HOT_LOOP_PAUSE = 16 /* records */
};

/* Where the loop stands.  */
struct fast_cursor {
    const char *next;
    struct event *event;
    uint64_t time, line; /* the latter counts from the batch's first */
};

/* A line that may be in the cache of calls.  */
struct call_line {
    uint64_t text;
    size_t length;
    struct cached_call *slot;
};

FAST_TARGET static inline struct call_line find_call(struct fast_state *state, const char *at)
{
    /* After the keyword, an LF is the first byte that lacks the bit 0x20, which all digits have.
       The shift drops what follows it.  */
    uint64_t word = GUINT64_FROM_LE(load(at)), ends = ~word & 0x2020202020202000U;
    size_t bit = (unsigned)__builtin_ctzll(ends | (uint64_t)0x20 << 56);
    uint64_t text = word << (bit ^ 61) % 64;
    return (struct call_line){text, bit / 8 + 1,
                              &state->calls[text * 0x9e3779b97f4a7c15U >> (64 - CALL_CACHE_BITS)]};
}

/* Passes the context lines, if there are any.  Returns false if they are amiss.  */
FAST_TARGET static inline bool read_context(const struct context_pattern *pattern,
                                            struct fast_cursor *at)
{
    uint64_t digits;
    if (scan_context(pattern, at->next, &digits) == MATCHES_NOTHING)
        return true;
    uint64_t time = leading(digits, pattern->time_digits);
    /* The sum also refuses UINT64_MAX.  */
    if (G_UNLIKELY(time + 1 <= at->time))
        return false;
    *at = (struct fast_cursor){at->next + pattern->length, at->event, time, at->line + 2};
    return true;
}

FAST_TARGET static inline void add_event(struct fast_cursor *at, const char *next)
{
    at->next = next;
    at->event->time = at->time;
    at->event++->line = (uint16_t)++at->line;
}

FAST_TARGET static inline void store_call(struct event *event, const struct cached_call *call)
{
    memcpy((char *)event + offsetof(struct event, ref),
           (const char *)call + offsetof(struct cached_call, ref), sizeof(uint64_t));
}

/* Takes the call that follows context lines of SKIPPED bytes, if it is in the cache.  */
FAST_TARGET static inline bool add_cached_call(struct fast_state *state, struct fast_cursor *at,
                                               size_t skipped, uint64_t time)
{
    struct call_line call = find_call(state, at->next + skipped);
    if (G_UNLIKELY(call.slot->text != call.text))
        return false;
    store_call(at->event, call.slot);
    at->next += skipped + call.length;
    at->event->time = at->time = time;
    return true;
}

/* The hot loop, for cached calls.  It stands apart so that all it needs stays in registers.  */
FAST_TARGET G_GNUC_NO_INLINE static void read_calls(struct fast_state *restrict state,
                                                    struct fast_cursor *restrict cursor,
                                                    const struct event *end)
{
    const struct context_pattern pattern = state->context;
    struct fast_cursor at = *cursor;
    do {
        uint64_t digits;
        enum context_match match = scan_context(&pattern, at.next, &digits);
        uint64_t time = leading(digits, pattern.time_digits);
        /* With a sign, the comparison also refuses UINT64_MAX.  */
        if (G_UNLIKELY(match == MATCHES_NOTHING) || G_UNLIKELY((int64_t)time < (int64_t)at.time)) {
            if (!add_cached_call(state, &at, 0, at.time))
                break;
            at.line++;
        } else if (match == MATCHES_LEAVE) {
            /* A branch that the CPU foresees lets it start on the next line before this is read. */
            store_call(at.event, &(struct cached_call){.ref = NO_INDEX, .kind = EVENT_LEAVE});
            at.next += pattern.length + strlen(PLAIN_LEAVE);
            at.event->time = at.time = time;
            at.line += 3;
        } else {
            if (G_UNLIKELY(!add_cached_call(state, &at, pattern.length, time)))
                break;
            at.line += 3;
        }
        at.event->line = (uint16_t)at.line;
    } while (++at.event < end);
    *cursor = at;
}

/* Reads a record that goes into the batch.  Returns the next line, or NULL.  */
FAST_TARGET static inline const char *read_event(struct fast_state *state, const char *at,
                                                 const char *end, struct event *event,
                                                 struct batch *batch)
{
    struct call_line call = find_call(state, at);
    if (call.slot->text == call.text) {
        store_call(event, call.slot);
        return at + call.length;
    }
    const char *after = read_record(state, at, event, batch);
    if (after == at + call.length && call.length <= sizeof call.text && event->kind != EVENT_SAMPLE)
        *call.slot = (struct cached_call){call.text, event->ref, event->kind, 0};
    return after ? after : skip_record(state, at, end, event);
}

FAST_TARGET bool FAST_PATH(struct fast_state *restrict state, struct text *text, uint64_t *time,
                           struct batch *restrict batch, struct line *decoded)
{
    const struct event *end = batch->events + BATCH_EVENTS;
    struct fast_cursor done = {text->next, batch->events + batch->event_count, *time,
                               text->line - batch->first_line};
    const char *after = NULL;
    for (unsigned pause = 0, misses = 0; done.event < end; pause--) {
        if (!pause && done.time <= INT64_MAX) {
            struct fast_cursor hot = done;
            read_calls(state, &hot, end);
            /* Where a counter or the like comes with every call, the hot loop only costs.  */
            misses = hot.event - done.event > 1 ? 0 : misses + 1;
            pause = misses < HOT_LOOP_TRIES ? 1 : HOT_LOOP_PAUSE;
            done = hot;
            if (done.event == end)
                break;
        }
        struct fast_cursor at = done;
        if (!read_context(&state->context, &at))
            break;
        const char *next = read_event(state, at.next, text->end, at.event, batch);
        if (!next) {
            after = decode_communication(state, at.next, decoded);
            if (after)
                done = (struct fast_cursor){after, at.event, at.time, at.line + 1};
            break;
        }
        add_event(&at, next);
        done = at;
    }
    text->next = done.next;
    text->line = batch->first_line + done.line;
    *time = done.time;
    batch->event_count = (uint32_t)(done.event - batch->events);
    return after;
}
