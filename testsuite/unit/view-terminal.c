/* Tables and the summary, as a terminal shows them.  */
#include <locale.h>
#include <stdlib.h>

#include "otfprofile/report/summary.h"
#include "unit.h"
#include "view-samples.h"
#include "view/terminal.h"

/* Frees TABLE.  */
static char *render(struct table *table, size_t width, bool unicode)
{
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, unicode ? "C.UTF-8" : "C"));
    char *text = NULL;
    size_t size = 0;
    struct terminal terminal = {open_memstream(&text, &size), width, unicode};
    terminal_table(&terminal, table);
    ck_assert_int_eq(fclose(terminal.stream), 0);
    table_free(table);
    g_autoptr(GRegex) trailing = g_regex_new(" +$", G_REGEX_MULTILINE, 0, NULL);
    char *trimmed = g_regex_replace_literal(trailing, text, -1, 0, "", 0, NULL);
    free(text);
    return trimmed;
}

static struct table *timed_names(bool bar)
{
    struct table *table = table_new("", "");
    table_column(table, "name", "Name", KIND_NAME);
    table_column(table, "time", "Time", KIND_SECONDS)->bar = bar;
    return table;
}

static void add(struct table *table, unsigned depth, const char *name, double seconds)
{
    table_row(table)->depth = depth;
    table_text(table, name);
    table_number(table, seconds);
}

static void assert_fits(const char *text, glong width)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        ck_assert_msg(g_utf8_strlen(*line, -1) <= width, "too wide: %s", *line);
}

START_TEST(tree_with_bars_in_ascii)
{
    struct table *table = timed_names(true);
    add(table, 0, "main", 400e-6);
    add(table, 1, "f", 100e-6);
    add(table, 2, "g", 1e-12);
    table_row(table)->depth = 1;
    table_text(table, "h");
    table->omitted_rows = 1000;
    g_autofree char *text = render(table, 0, false);
    ck_assert_str_eq(text, "Name        Time\n"
                           "main   400.00 us  ####################\n"
                           "|-f    100.00 us  #####\n"
                           "| `-g   <0.01 us\n"
                           "`-h\n"
                           "1,000 more rows are not shown.\n");
}
END_TEST

START_TEST(names_are_safe_and_aligned)
{
    struct table *table = timed_names(false);
    add(table, 0, "\033[2J\n", 1);
    add(table, 0, "\u65e5\u672c\xff", 2);
    add(table, 0, "\u202e", 3);
    g_autofree char *text = render(table, 0, true);
    ck_assert_str_eq(text, "Name           Time\n"
                           "\\x1b[2J\\x0a  1.00 s\n"
                           "\u65e5\u672c\ufffd        2.00 s\n"
                           "[U+202E]     3.00 s\n");
}
END_TEST

START_TEST(long_names_lose_their_middle)
{
    struct table *table = timed_names(false);
    add(table, 0, "abcdefghijklmnopqrstuvwxyz", 1);
    g_autofree char *text = render(table, 21, true);
    ck_assert_str_eq(text, "Name             Time\nabcdefgh\u2026wxyz  1.00 s\n");
}
END_TEST

START_TEST(deep_tree_fits)
{
    struct table *table = timed_names(true);
    for (unsigned depth = 0; depth < 3000; depth++)
        add(table, depth, "recurse", 1);
    g_autofree char *text = render(table, 60, _i);
    assert_fits(text, 60);
    ck_assert_ptr_nonnull(strstr(text, "[2999] recurse"));
}
END_TEST

START_TEST(summary_fits_a_screen)
{
    g_setenv("COLUMNS", "80", TRUE);
    struct report *report = sample_report();
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    summary_write(stream, report, (const char *[]){"result.csv", "result.pdf", NULL});
    ck_assert_int_eq(fclose(stream), 0);
    assert_fits(text, 80);
    ck_assert(
        g_pattern_match_simple("Profile: runs/ring_a.otf*Run time  *1.28 s*1. MPI_Allreduce takes*"
                               "2. Process 5*MPI_Allreduce*66.7 %*still open*result.pdf\n",
                               text));
    ck_assert_ptr_null(strstr(text, "Slowest"));
    ck_assert_ptr_null(strstr(text, "\nmain"));
    free(text);
    report_free(report);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("terminal");
    tcase_set_timeout(cases, 60);
    tcase_add_test(cases, tree_with_bars_in_ascii);
    tcase_add_test(cases, names_are_safe_and_aligned);
    tcase_add_test(cases, long_names_lose_their_middle);
    tcase_add_loop_test(cases, deep_tree_fits, 0, 2);
    tcase_add_test(cases, summary_fits_a_screen);
    Suite *suite = suite_create("view-terminal");
    suite_add_tcase(suite, cases);
    return suite;
}
