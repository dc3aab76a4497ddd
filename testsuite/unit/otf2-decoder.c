/* The decoder against libotf2, and the fast path and positions against the general path.  */

#include <glib/gstdio.h>

#include "testsuite/unit/otf2-random.h"
#include "testsuite/unit/unit.h"
#include "trace/otf2/cursor.h"

enum {
    SEEDS = 10,    /* every number of clock offsets, in both byte orders */
    COUNT = 17000, /* two chunks */
    SMALL_BUFFER = 100
};

static char *directory;

static void enter_directory(void)
{
    directory = g_dir_make_tmp("otfutils-unit-XXXXXX", NULL);
    ck_assert_int_eq(g_chdir(directory), 0);
}

static void remove_directory(void)
{
    static const char *const files[] = {"t/0.evt", "t/0.def", "t", "t.def", "t.otf2"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_remove(files[i]);
    ck_assert_int_eq(g_rmdir(directory), 0);
    g_free(directory);
}

static void write_archive(int seed)
{
    random_archive_write(".", (unsigned)seed, COUNT);
    if (seed < SEEDS / 2 || G_BYTE_ORDER == G_BIG_ENDIAN)
        return;
    random_archive_swap("t/0.evt", CONTENT_EVENTS);
    random_archive_swap("t/0.def", CONTENT_LOCAL_DEFINITIONS);
    random_archive_swap("t.def", CONTENT_DEFINITIONS);
}

static uint64_t number_at(const GArray *numbers, size_t i)
{
    return i < numbers->len ? g_array_index(numbers, uint64_t, i) : UINT64_MAX;
}

/* Returns the number of records.  */
static uint64_t check_file(const GArray *expected, struct otf2_file file)
{
    struct otf2_anchor anchor;
    ck_assert(otf2_anchor_read(&anchor, "t.otf2", NULL));
    struct otf2_decoder decoder;
    otf2_decoder_open(&decoder, &anchor, file);
    decoder.wants_attributes = true;
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    size_t compared = 0;
    uint64_t count = 0;
    for (struct otf2_record record; otf2_decoder_next(&decoder, &record); count++) {
        flatten_record(g_array_set_size(ours, 0), &record);
        for (guint i = 0; i < ours->len; i++, compared++)
            if (number_at(ours, i) != number_at(expected, compared))
                ck_abort_msg("record %ju, a %s: number %u is %ju, but %ju in libotf2",
                             (uintmax_t)record.number, otf2_kinds[record.row].name, i,
                             (uintmax_t)number_at(ours, i),
                             (uintmax_t)number_at(expected, compared));
    }
    ck_assert_uint_eq(compared, expected->len);
    ck_assert(otf2_decoder_close(&decoder));
    otf2_anchor_clear(&anchor);
    return count;
}

START_TEST(every_field_is_as_in_libotf2)
{
    write_archive(_i);
    g_autoptr(GArray) events = oracle_read("t.otf2", true);
    g_autoptr(GArray) definitions = oracle_read("t.otf2", false);
    for (size_t size = 0; size <= SMALL_BUFFER; size += SMALL_BUFFER) {
        ck_assert_uint_eq(
            check_file(events, (struct otf2_file){"t/0.evt", CONTENT_EVENTS, .buffer_size = size}),
            COUNT);
        ck_assert(check_file(
            definitions, (struct otf2_file){"t.def", CONTENT_DEFINITIONS, .buffer_size = size}));
    }
}
END_TEST

static void flatten_batch(GArray *numbers, const struct batch *batch)
{
    for (const struct event *event = batch->events; event < batch->events + batch->event_count;
         event++) {
        uint64_t fields[] = {event->time, event->kind, batch->first_line + event->line, event->ref,
                             0};
        if (event->kind == EVENT_SAMPLE) {
            fields[3] = batch->samples[event->ref].counter;
            fields[4] = batch->samples[event->ref].as_unsigned;
        } else if (event->kind == EVENT_OPERATION) {
            const struct operation *operation = &batch->operations[event->ref];
            fields[3] = idmap_pair(operation->kind, operation->peer);
            fields[4] = operation->begin;
            const uint64_t more[] = {
                operation->sent, operation->received, operation->request,     operation->subject,
                operation->tag,  operation->flags,    operation->communicator};
            g_array_append_vals(numbers, more, G_N_ELEMENTS(more));
        }
        g_array_append_vals(numbers, fields, G_N_ELEMENTS(fields));
    }
}

struct reader {
    struct trace *trace;
    uint32_t stream;
    struct reading reading;
    struct batch batch;
};

/* Closes CURSOR.  Adds its position after each batch to POSITIONS, and the numbers so far to SIZES,
   unless they are NULL.  */
static GArray *read_all(struct reader *reader, struct cursor *cursor, GPtrArray *positions,
                        GArray *sizes)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    while (cursor_read(cursor, &reader->batch, NULL) && reader->batch.event_count) {
        flatten_batch(numbers, &reader->batch);
        if (positions) {
            g_ptr_array_add(positions, cursor_tell(cursor));
            g_array_append_val(sizes, numbers->len);
        }
    }
    cursor_close(cursor);
    return numbers;
}

static void check_tail(const GArray *all, size_t start, const GArray *tail)
{
    for (guint i = 0; i < tail->len; i++)
        if (number_at(tail, i) != number_at(all, start + i))
            ck_abort_msg("number %zu is %ju, not %ju", start + i, (uintmax_t)number_at(tail, i),
                         (uintmax_t)number_at(all, start + i));
    ck_assert_uint_eq(start + tail->len, all->len);
}

static void check_positions(struct reader *reader, const GArray *expected)
{
    g_autoptr(GPtrArray) positions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) all = read_all(
        reader, cursor_open(reader->trace, reader->stream, &reader->reading), positions, sizes);
    check_tail(expected, 0, all);
    ck_assert_uint_gt(positions->len, 10);
    for (guint i = positions->len; i; i = i * 2 / 3) {
        g_autoptr(GArray) tail = read_all(
            reader, cursor_open_at(reader->trace, positions->pdata[i - 1], &reader->reading), NULL,
            NULL);
        check_tail(expected, g_array_index(sizes, guint, i - 1), tail);
    }
}

START_TEST(the_fast_path_and_positions_give_the_events_of_the_general_path)
{
    write_archive(_i);
    g_autofree struct reader *reader = g_new(struct reader, 1);
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id));
    reader->trace = trace_open("t.otf2", NULL);
    reader->reading = (struct reading){TRACE_DEFAULT_BUFFER, diagnostics_new(), .missing = missing};
    uint32_t stream = 0;
    while (!g_str_has_suffix(reader->trace->streams[stream].path, "/0.evt"))
        stream++;
    struct cursor *general = cursor_open(reader->trace, stream, &reader->reading);
    ((struct otf2_cursor *)general)->general_only = true;
    g_autoptr(GArray) expected = read_all(reader, general, NULL, NULL);
    ck_assert_uint_gt(expected->len, COUNT);
    reader->stream = stream;
    check_positions(reader, expected);
    reader->reading.buffer_size = SMALL_BUFFER;
    g_autoptr(GArray) buffered =
        read_all(reader, cursor_open(reader->trace, stream, &reader->reading), NULL, NULL);
    check_tail(expected, 0, buffered);
    diagnostics_free(reader->reading.diagnostics);
    trace_close(reader->trace);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("random archives");
    tcase_add_checked_fixture(tests, enter_directory, remove_directory);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, every_field_is_as_in_libotf2, 0, SEEDS);
    tcase_add_loop_test(tests, the_fast_path_and_positions_give_the_events_of_the_general_path, 0,
                        SEEDS);
    Suite *suite = suite_create("otf2-decoder");
    suite_add_tcase(suite, tests);
    return suite;
}
