/* OTF2 archives through the decoder: as records, and as events on the fast and the general path.
   The files of a bundle are "otf2", "def", "marker", and "0.evt", "0.def" and "0.snap".  */

#include <glib/gstdio.h>

#include "testsuite/fuzz/bundle.h"
#include "testsuite/fuzz/fuzz.h"
#include "trace/otf2/cursor.h"
#include "trace/records.h"

enum {
    SMALL_BUFFER = 64,
    BLOCK_RECORDS = 16
};

static const char *const suffixes[] = {"evt", "def", "snap"};

static void move_location(const char *from, const char *to)
{
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *old = g_strconcat(from, suffixes[i], NULL);
        g_autofree char *new = g_strconcat(to, suffixes[i], NULL);
        g_rename(old, new);
    }
}

static uint64_t mix(uint64_t digest, uint64_t number)
{
    return (digest ^ number) * 0x100000001b3U + (digest >> 32);
}

/* With HOPPING, each batch is read by a new cursor from the last one's position.  */
static uint64_t digest_events(const struct trace *trace, uint32_t stream, struct reading *reading,
                              bool hopping)
{
    g_autofree struct batch *batch = g_new(struct batch, 1);
    struct cursor *cursor = cursor_open(trace, stream, reading);
    ((struct otf2_cursor *)cursor)->general_only = !hopping;
    uint64_t digest = 0, time = 0;
    while (cursor_read(cursor, batch, NULL) && batch->event_count) {
        for (const struct event *event = batch->events; event < batch->events + batch->event_count;
             event++) {
            g_assert_true(event->time >= time);
            time = event->time;
            digest = mix(mix(mix(digest, time), event->kind), batch->first_line + event->line);
            if (event->kind == EVENT_SAMPLE)
                digest = mix(digest, batch->samples[event->ref].counter);
            else if (event->kind != EVENT_OPERATION)
                digest = mix(digest, event->ref);
        }
        if (hopping) {
            g_autofree struct cursor_position *position = cursor_tell(cursor);
            cursor_close(cursor);
            cursor = cursor_open_at(trace, position, reading);
        }
    }
    cursor_close(cursor);
    return digest;
}

static void read_events(struct trace *trace, struct diagnostics *diagnostics)
{
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id));
    struct reading whole = {TRACE_DEFAULT_BUFFER, diagnostics, .missing = missing};
    struct reading piecemeal = {SMALL_BUFFER, diagnostics, .missing = missing};
    for (uint32_t i = 0; i < trace->stream_count; i++)
        digest_events(trace, i, &whole, false);
    if (missing->len)
        trace_define_missing(trace, missing);
    g_array_set_size(missing, 0);
    for (uint32_t i = 0; i < trace->stream_count; i++)
        g_assert_true(digest_events(trace, i, &whole, false) ==
                      digest_events(trace, i, &piecemeal, true));
    g_assert_true(!missing->len);
}

static void read_records(const struct record_trace *trace, struct diagnostics *diagnostics)
{
    struct reading reading = {SMALL_BUFFER, diagnostics, .with_bytes = true};
    struct record_block block;
    record_block_init(&block, BLOCK_RECORDS);
    for (uint32_t i = 0; i < trace->file_count; i++) {
        struct record_cursor *cursor = record_cursor_open(trace, i, &reading);
        while (!cursor->ended) {
            record_block_reset(&block);
            g_assert_true(record_cursor_read(cursor, &block, NULL));
            record_cursor_rest(cursor);
        }
        record_cursor_close(cursor);
    }
    record_block_clear(&block);
}

bool fuzz_target(const char *text, size_t size)
{
    bundle_unpack("t", text, size);
    g_mkdir("t", S_IRWXU);
    move_location("t.0.", "t/0.");
    GError *error = NULL;
    struct record_trace *trace = record_trace_open("t.otf2", &error);
    bool sound = fuzz_check_outcome(trace, &error);
    if (trace) {
        read_records(trace, trace->diagnostics);
        read_events(trace->trace, trace->diagnostics);
        sound = diagnostics_worst(trace->diagnostics) < SEVERITY_DAMAGE;
    }
    record_trace_close(trace);
    move_location("t/0.", "t.0.");
    g_rmdir("t");
    return sound;
}
