/* Numbers for people, and the axes of charts.  */
#include <math.h>

#include "otfprofile/report/chart.h"
#include "unit.h"
#include "view/report.h"

static const struct {
    enum kind kind;
    double number;
    const char *text;
} quantities[] = {
    {KIND_SECONDS, 0, "0 s"},
    {KIND_SECONDS, 0.8, "800 ms"},
    {KIND_SECONDS, 0.99996, "1.00 s"},
    {KIND_SECONDS, 0.0099996, "10.0 ms"},
    {KIND_SECONDS, 3.5344e-6, "3.53 \u00b5s"},
    {KIND_SECONDS, -0.0123, "-12.3 ms"},
    {KIND_SECONDS, 86400, "86,400 s"},
    {KIND_SECONDS, NAN, ""},
    {KIND_BYTES, 1023, "1,023 B"},
    {KIND_BYTES, 4096, "4 KiB"},
    {KIND_BYTES, 1572864, "1.50 MiB"},
    {KIND_BYTE_RATE, 2500, "2.44 KiB/s"},
    {KIND_PERCENT, 0.25, "25.0 %"},
    {KIND_PERCENT, 1e-6, "<0.1 %"},
    {KIND_INTEGER, 1048577, "1048577"},
    {KIND_RATIO, 3, "3.00"},
    {KIND_NUMBER, 0.001234, "0.00123"},
    {KIND_NUMBER, 1.5e300, "1.50e+300"},
};

START_TEST(quantity_has_a_fitting_unit)
{
    struct quantity quantity = units_quantity(quantities[_i].kind, quantities[_i].number);
    ck_assert_str_eq(quantity.text, quantities[_i].text);
}
END_TEST

START_TEST(counts_are_exact)
{
    struct quantity largest = units_count(~(uint128)0);
    ck_assert_str_eq(largest.text, "340,282,366,920,938,463,463,374,607,431,768,211,455");
}
END_TEST

START_TEST(findings_are_ranked_and_ties_keep_their_order)
{
    struct report *report = report_new("", NULL);
    report_finding(report, 1, NULL, "c");
    report_finding(report, 2, NULL, "b");
    report_finding(report, 1, NULL, "d");
    report_finding(report, INFINITY, NULL, "a");
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(*g_array_index(report->findings, struct finding, i).sentence, 'a' + i);
    report_free(report);
}
END_TEST

static struct table *two_numbers(enum kind kind, bool log_axis, double first, double second)
{
    struct table *table = table_new("", "");
    table->log_axis = log_axis;
    table_column(table, "", "", kind)->plot = PLOT_VALUE;
    table_row(table);
    table_number(table, first);
    table_row(table);
    table_number(table, second);
    return table;
}

START_TEST(one_large_number_hides_no_small_ones)
{
    struct table *table = two_numbers(KIND_SECONDS, false, 12.5, 250e-9);
    table_row(table);
    table_number(table, 3e-6);
    struct scale scale = scale_for_column(table, 0, 3);
    struct quantity typical = scale_quantity(&scale, 3e-6);
    ck_assert_str_eq(typical.text, "3.00 \u00b5s");
    table_free(table);
}
END_TEST

static const struct {
    enum kind kind;
    bool log_axis;
    double first, second;
    const char *labels;
    double second_position;
} axes[] = {
    {KIND_SECONDS, false, 0.001, 0.022, "0|5|10|15|20|25|ms", 0.88},
    {KIND_COUNT, false, 1, 2, "0|1|2|", 1},
    {KIND_NUMBER, false, -0.3, 0.1, "-0.3|-0.2|-0.1|0.0|0.1|", 1},
    {KIND_BYTES, true, 4096, 1024, "512 B|1 KiB|2 KiB|4 KiB|", 1.0 / 3},
    {KIND_SECONDS, true, 0.5, 0.01, "1 ms|10 ms|100 ms|1 s|", 1.0 / 3},
};

START_TEST(axis_has_round_labels)
{
    struct table *table =
        two_numbers(axes[_i].kind, axes[_i].log_axis, axes[_i].first, axes[_i].second);
    struct chart_data data = chart_data_of(table, 2, 1);
    struct axis axis = chart_axis(&data, 6);
    g_autoptr(GString) labels = g_string_new(NULL);
    for (size_t i = 0; i < axis.tick_count; i++)
        g_string_append_printf(labels, "%s|", axis.ticks[i].label.text);
    g_string_append(labels, axis.unit);
    ck_assert_str_eq(labels->str, axes[_i].labels);
    ck_assert_double_eq_tol(axis_position(&axis, axes[_i].second), axes[_i].second_position, 1e-9);
    table_free(table);
}
END_TEST

START_TEST(axis_holds_any_numbers)
{
    GRand *random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        double first = pow(10, g_rand_double_range(random, -12, 25));
        double second = first * pow(2, g_rand_double_range(random, 0, round % 40));
        struct table *table =
            two_numbers((enum kind)g_rand_int_range(random, KIND_COUNT, KIND_NUMBER + 1),
                        g_rand_boolean(random), round % 5 ? first : -first, second);
        struct chart_data data = chart_data_of(table, 2, 1);
        size_t most = (size_t)g_rand_int_range(random, 3, CHART_MOST_TICKS + 1);
        struct axis axis = chart_axis(&data, most);
        ck_assert(axis.tick_count >= 2 && axis.tick_count <= most);
        ck_assert((axis.logarithmic ? exp2(axis.high) : axis.high) >= second * (1 - 1e-6));
        for (size_t i = 1; i < axis.tick_count; i++)
            ck_assert_str_ne(axis.ticks[i - 1].label.text, axis.ticks[i].label.text);
        table_free(table);
    }
    g_rand_free(random);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("units");
    tcase_add_loop_test(cases, quantity_has_a_fitting_unit, 0, G_N_ELEMENTS(quantities));
    tcase_add_test(cases, counts_are_exact);
    tcase_add_test(cases, findings_are_ranked_and_ties_keep_their_order);
    tcase_add_loop_test(cases, axis_has_round_labels, 0, G_N_ELEMENTS(axes));
    tcase_add_test(cases, one_large_number_hides_no_small_ones);
    tcase_add_test(cases, axis_holds_any_numbers);
    Suite *suite = suite_create("view-units");
    suite_add_tcase(suite, cases);
    return suite;
}
