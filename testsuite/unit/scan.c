/* A trace may still be growing while it is read.  */

#include "metric/scan.h"
#include "otf-sample.h"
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
    options.calls_only = true;
    g_autoptr(GError) error = NULL;
    ck_assert(!scan_events(trace, &options, NULL, 0, &result, &error));
    ck_assert_ptr_nonnull(strstr(error->message, "changed while it was being read"));
    ck_assert_uint_eq(trace->definitions->function_count, 1);
    scan_result_clear(&result);
    trace_close(trace);
    otf_sample_end(&sample);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("Scans");
    TCase *tests = tcase_create("scan");
    tcase_add_test(tests, second_scan_keeps_the_definitions);
    suite_add_tcase(suite, tests);
    return suite;
}
