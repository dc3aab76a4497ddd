/* Second scans: of a trace that is still growing, and from checkpoints.  */

#include "metric/history.h"
#include "metric/profile.h"
#include "otf-sample.h"
#include "trace/batch.h"
#include "unit.h"

static void write_file(const struct otf_sample *sample, const char *suffix, const char *text)
{
    g_autofree char *path = g_strconcat(sample->stem, suffix, NULL);
    ck_assert(g_file_set_contents(path, text, -1, NULL));
}

START_TEST(second_scan_keeps_the_definitions)
{
    struct otf_sample sample;
    otf_sample_begin(&sample, 0);
    write_file(&sample, ".otf", "1:1\n");
    write_file(&sample, ".0.def", "DTR1\nDP1\nDF1G0NM\"main\"\n");
    write_file(&sample, ".1.events", "0\n*1\nE1\n");
    struct trace *trace = trace_open(sample.stem, NULL);
    struct scan_options options = scan_default_options();
    struct scan_result result;
    ck_assert(scan_events(trace, &options, NULL, 0, &result, NULL));
    scan_result_clear(&result);

    write_file(&sample, ".1.events", "0\n*1\nE1\nE2\n");
    options.calls_only = _i == 0;
    options.rescan = _i == 0 ? NULL : &(struct rescan){.range.to = UINT64_MAX};
    g_autoptr(GError) error = NULL;
    ck_assert(!scan_events(trace, &options, NULL, 0, &result, &error));
    ck_assert_ptr_nonnull(strstr(error->message, "changed while it was being read"));
    ck_assert_uint_eq(trace->definitions->function_count, 1);
    scan_result_clear(&result);
    trace_close(trace);
    otf_sample_end(&sample);
}
END_TEST

enum {
    RANDOM_EVENTS = 40000
};

/* Two processes share a stream.  An event comes at each tick, and some collectives last long.  */
static void write_random_trace(const struct otf_sample *sample)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int depths[2] = {0};
    for (unsigned time = 0; time < RANDOM_EVENTS; time++) {
        int process = g_rand_int_range(sample->random, 0, 2);
        g_string_append_printf(text, "%x\n*%x\n", time, process + 1);
        bool enters = g_rand_int_range(sample->random, 0, 8) >= depths[process];
        if (g_rand_int_range(sample->random, 0, 4000) == 0) {
            g_string_append(text, "COP1C0RT0S1R1D1000\n");
            continue;
        }
        depths[process] += enters ? 1 : -1;
        g_string_append_printf(text, enters ? "E%x\n" : "L\n",
                               g_rand_int_range(sample->random, 1, 3));
    }
    write_file(sample, ".otf", "1:1,2\n");
    write_file(sample, ".0.def", "DTR1\nDP1\nDP2\nDF1G0NM\"f\"\nDF2G0NM\"g\"\nDCO1NM\"c\"Y4\n");
    write_file(sample, ".1.events", text->str);
}

static char *describe(struct profile *profile)
{
    GString *text = g_string_new(NULL);
    for (uint32_t process = 0; process < 2; process++) {
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
            g_string_append_printf(text, "%u %u %lu %lu\n", row->parent, row->function, row->calls,
                                   row->inclusive);
        FOR_EACH_ROW (struct collective_row, row, &profile->collectives, process)
            g_string_append_printf(text, "%lu %lu\n", row->count, row->ticks);
        FOR_EACH_ROW (struct lifetime, life, &profile->lifetimes, process)
            g_string_append_printf(text, "%lu %lu %lu\n", life->first, life->last, life->events);
    }
    profile_free(profile);
    return g_string_free(text, FALSE);
}

static bool count_batch(void *count, GError **error)
{
    (void)error;
    ++*(unsigned *)count;
    return true;
}

START_TEST(rescan_from_checkpoints_equals_reading_all)
{
    struct otf_sample sample;
    otf_sample_begin(&sample, _i);
    write_random_trace(&sample);
    struct trace *trace = trace_open(sample.stem, NULL);
    struct scan_options first = scan_default_options();
    first.checkpoints = checkpoints_new(_i % 2 ? 1 << 20 : 4000);
    profile_free(profile_from_events(trace, &first, NULL, 0, NULL));

    unsigned batches = 0, windows = 10;
    for (unsigned i = 0; i < windows; i++) {
        uint64_t from = (uint64_t)g_rand_int_range(sample.random, 0, RANDOM_EVENTS);
        struct scan_options plain = scan_default_options(), quick = plain;
        plain.interval = (struct interval){true, true, (double)from, (double)from + 500};
        plain.read_all = true;
        quick.rescan = &(struct rescan){
            first.checkpoints, 0, {from, from + 500}, &(struct scan_watch){count_batch, &batches}};
        g_autofree char *expected = describe(profile_from_events(trace, &plain, NULL, 0, NULL));
        g_autofree char *got = describe(profile_from_events(trace, &quick, NULL, 0, NULL));
        ck_assert(strcmp(got, expected) == 0);
    }
    /* From its start, a window would take half of the stream on average.  */
    ck_assert_uint_lt(batches, windows * RANDOM_EVENTS / BATCH_EVENTS / 4);
    checkpoints_free(first.checkpoints);
    trace_close(trace);
    otf_sample_end(&sample);
}
END_TEST

START_TEST(history_keeps_the_latest_outermost_fork)
{
    static const enum operation_kind kinds[] = {
        OPERATION_FORK, OPERATION_TEAM_BEGIN, OPERATION_TEAM_END,   OPERATION_JOIN,
        OPERATION_SEND, OPERATION_FORK,       OPERATION_TEAM_BEGIN, OPERATION_PUT};
    struct definitions definitions = {.processes = &(struct process){0}, .process_count = 1};
    g_autofree struct batch *batch = g_new0(struct batch, 1);
    for (uint64_t time = 0; time < G_N_ELEMENTS(kinds); time++) {
        struct operation operation = operation_at(kinds[time], time);
        batch_add_operation(batch, &(struct position){.time = time}, &operation);
    }
    struct history history = {0};
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(struct past_operation));
    history_follow(&history, &definitions, batch);
    ck_assert(history_list(&history, 0, kept));
    ck_assert_uint_eq(kept->len, 2);
    ck_assert_uint_eq(g_array_index(kept, struct past_operation, 0).operation.begin, 5);
    ck_assert_uint_eq(g_array_index(kept, struct past_operation, 1).operation.begin, 6);

    /* Each round nests deeper in that fork.  */
    for (int round = 0; round < 20; round++)
        history_follow(&history, &definitions, batch);
    ck_assert(!history_list(&history, 0, kept));
    history_clear(&history);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("Scans");
    TCase *tests = tcase_create("scan");
    tcase_add_loop_test(tests, second_scan_keeps_the_definitions, 0, 2);
    tcase_add_loop_test(tests, rescan_from_checkpoints_equals_reading_all, 0, 4);
    tcase_add_test(tests, history_keeps_the_latest_outermost_fork);
    suite_add_tcase(suite, tests);
    return suite;
}
