/* libotf writes a random stream of several processes.  Every fast path, and the general one alone,
   must deliver the events that it was given, and so must cursors that resume at positions.  */

#include <inttypes.h>

#include "otf-sample.h"
#include "trace/otf1/otf1.h"
#include "unit.h"

enum {
    SEEDS = 20,
    EVENTS = 12000,
    PROCESSES = 3,
    IDS = 300,
    STREAM = 0x1a
};

/* Distinct ids of every length, for functions, counters and processes alike.  */
static void make_ids(const struct otf_sample *sample, uint32_t *ids)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (size_t count = 0; count < IDS;) {
        ids[count] = (uint32_t)otf_sample_number(sample, 31);
        count += ids[count] && g_hash_table_add(taken, GUINT_TO_POINTER(ids[count]));
    }
}

static void write_definitions(const struct otf_sample *sample, const uint32_t *ids)
{
    OTF_MasterControl *master = OTF_MasterControl_new(sample->files);
    OTF_WStream *stream = otf_sample_stream(sample, 0);
    OTF_WStream_writeOtfVersion(stream);
    OTF_WStream_writeDefTimerResolution(stream, 1000);
    OTF_WStream_writeDefCollectiveOperation(stream, 1, "c", 0);
    OTF_WStream_writeDefScl(stream, 7, 0, 42);
    for (size_t i = 0; i < IDS; i++) {
        OTF_WStream_writeDefFunction(stream, ids[i], "f", 0, 0);
        OTF_WStream_writeDefCounter(stream, ids[i], "c", 0, 0, "");
    }
    for (size_t i = 0; i < PROCESSES; i++) {
        OTF_WStream_writeDefProcess(stream, ids[i], "p", 0);
        OTF_MasterControl_append(master, STREAM, ids[i]);
    }
    OTF_WStream_close(stream);
    OTF_MasterControl_write(master, sample->stem);
    OTF_MasterControl_close(master);
}

static void log_event(GString *log, uint64_t time, uint32_t process, const char *kind, uint32_t id,
                      uint64_t value)
{
    g_string_append_printf(log, "%" PRIx64 " %x %s %x %" PRIx64 "\n", time, process, kind, id,
                           value);
}

/* It often stays open from one batch to the next.  */
struct open_collective {
    uint64_t sent;
    uint32_t process, root;
};

static void end_collective(OTF_WStream *stream, uint64_t time, struct open_collective *open,
                           GString *log)
{
    OTF_WStream_writeEndCollectiveOperation(stream, time, open->process, open->sent);
    log_event(log, time, open->process, "operation", open->root, open->sent);
    open->root = 0;
}

static void write_events(const struct otf_sample *sample, const uint32_t *ids, GString *log)
{
    OTF_WStream *stream = otf_sample_stream(sample, STREAM);
    uint64_t time = 0;
    uint32_t process = ids[0];
    struct open_collective open = {0};
    for (int i = 0; i < EVENTS; i++) {
        /* Time stamps repeat, and grow from one digit to sixteen.  */
        time += otf_sample_number(sample, 1 + 62 * i / EVENTS) / 4;
        if (g_rand_int_range(sample->random, 0, 40) == 0)
            process = ids[g_rand_int_range(sample->random, 0, PROCESSES)];
        uint32_t id = ids[otf_sample_number(sample, 16) % IDS], peer = ids[id % PROCESSES];
        uint64_t value = otf_sample_number(sample, 64);
        int choice = g_rand_int_range(sample->random, 0, 20);
        if (choice < 8) {
            OTF_WStream_writeEnter(stream, time, id, process, choice ? 0 : 7);
            log_event(log, time, process, "enter", id, 0);
            if (!choice)
                log_event(log, time, process, "site", 42, 0);
        } else if (choice < 16) {
            OTF_WStream_writeLeave(stream, time, choice % 2 ? id : 0, process, 0);
            log_event(log, time, process, "leave", choice % 2 ? id : 0, 0);
        } else if (choice < 19) {
            OTF_WStream_writeCounter(stream, time, process, id, value);
            log_event(log, time, process, "sample", id, value);
        } else if (i % 2) {
            OTF_WStream_writeSendMsg(stream, time, process, peer, 0, 0, (uint32_t)value, 0);
            log_event(log, time, process, "operation", peer, (uint32_t)value);
        } else if (!open.root) {
            open = (struct open_collective){value, process, peer};
            OTF_WStream_writeBeginCollectiveOperation(stream, time, process, 1, value, 0, peer,
                                                      value, 0, 0);
            log_event(log, time, process, "other", 0, 0);
        } else {
            end_collective(stream, time, &open, log);
        }
    }
    if (open.root)
        end_collective(stream, time, &open, log);
    OTF_WStream_close(stream);
}

static void log_delivered(GString *log, const struct definitions *definitions,
                          const struct batch *batch, const struct event *event, uint32_t process)
{
    uint32_t ref = event->ref;
    if (event->kind == EVENT_ENTER || event->kind == EVENT_LEAVE)
        log_event(log, event->time, process, event->kind == EVENT_ENTER ? "enter" : "leave",
                  ref == NO_INDEX ? 0 : definitions->functions[ref].id, 0);
    else if (event->kind == EVENT_CALL_SITE)
        log_event(log, event->time, process, "site", definitions->source_lines[ref].line, 0);
    else if (event->kind == EVENT_SAMPLE)
        log_event(log, event->time, process, "sample",
                  definitions->counters[batch->samples[ref].counter].id,
                  batch->samples[ref].as_unsigned);
    else if (event->kind == EVENT_OPERATION)
        log_event(log, event->time, process, "operation",
                  definitions->processes[batch->operations[ref].peer].id,
                  batch->operations[ref].sent);
    else
        log_event(log, event->time, process, "other", 0, 0);
}

/* Replaces CURSOR with one that is opened at its position, after BATCH.  Returns the chunk.  */
static uint64_t reopen(const struct trace *trace, struct cursor **cursor, const struct batch *batch,
                       struct reading *reading)
{
    g_autofree struct cursor_position *position = cursor_tell(*cursor);
    ck_assert_uint_eq(position->time, batch->events[batch->event_count - 1].time);
    ck_assert_uint_eq(position->process, batch->runs[batch->run_count - 1].process);
    cursor_close(*cursor);
    *cursor = cursor_open_at(trace, position, reading);
    return position->chunk;
}

/* Also appends each event's line to LINES.  With CHUNK, each batch is read by a cursor of its own,
   and *CHUNK is where the last of them started.  */
static char *read_events(const struct trace *trace, size_t buffer_size, GString *lines,
                         uint64_t *chunk)
{
    GString *log = g_string_new(NULL);
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id));
    struct reading reading = {buffer_size, diagnostics_new(), .missing = missing};
    g_autofree struct batch *batch = g_new(struct batch, 1);
    struct cursor *cursor = cursor_open(trace, 0, &reading);
    while (cursor_read(cursor, batch, NULL) && batch->event_count) {
        for (uint32_t i = 0, run = 0; i < batch->event_count; i++) {
            run += run + 1 < batch->run_count && batch->runs[run + 1].first_event == i;
            log_delivered(log, trace->definitions, batch, &batch->events[i],
                          trace->definitions->processes[batch->runs[run].process].id);
            g_string_append_printf(lines, " %" PRIu64, batch->first_line + batch->events[i].line);
        }
        if (chunk)
            *chunk = reopen(trace, &cursor, batch, &reading);
    }
    cursor_close(cursor);
    ck_assert_uint_eq(missing->len, 0);
    ck_assert_int_eq(diagnostics_worst(reading.diagnostics), SEVERITY_NONE);
    diagnostics_free(reading.diagnostics);
    return g_string_free(log, FALSE);
}

START_TEST(every_path_delivers_what_was_written)
{
    struct otf_sample sample;
    uint32_t ids[IDS] = {0};
    g_autoptr(GString) written = g_string_new(NULL);
    otf_sample_begin(&sample, _i);
    make_ids(&sample, ids);
    write_definitions(&sample, ids);
    write_events(&sample, ids, written);

    struct trace *trace = trace_open(sample.stem, NULL);
    ck_assert_ptr_nonnull(trace);
    g_autoptr(GString) first_lines = g_string_new(NULL);
    /* The choice without a name, which ends the list, is the general path.  */
    const struct fast_path_choice *choice = fast_paths_available();
    do {
        ((struct otf1_trace *)trace)->fast_path = choice->run;
        g_autoptr(GString) lines = g_string_new(NULL);
        g_autofree char *read = read_events(trace, sample.buffer_size, lines, NULL);
        const char *name = choice->name ? choice->name : "general";
        ck_assert_msg(strcmp(read, written->str) == 0, "the %s path reads other events", name);
        if (!first_lines->len)
            g_string_assign(first_lines, lines->str);
        ck_assert_msg(g_string_equal(lines, first_lines), "the %s path counts other lines", name);
    } while (choice++->name);

    uint64_t chunk = 0;
    g_autoptr(GString) lines = g_string_new(NULL);
    ((struct otf1_trace *)trace)->fast_path = fast_paths_available()->run;
    g_autofree char *resumed = read_events(trace, sample.buffer_size, lines, &chunk);
    ck_assert_msg(strcmp(resumed, written->str) == 0, "resuming gives other events");
    ck_assert_msg(g_string_equal(lines, first_lines), "resuming counts other lines");
    ck_assert_uint_gt(chunk, trace->streams[0].size / 4);
    trace_close(trace);
    otf_sample_end(&sample);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("OTF events");
    TCase *tests = tcase_create("cursor");
    tcase_add_loop_test(tests, every_path_delivers_what_was_written, 0, SEEDS);
    suite_add_tcase(suite, tests);
    return suite;
}
