/* The values of JSON, and the parser of saved profiles on its own.  */
#include <math.h>
#include <stdlib.h>

#include "saved/saved.h"
#include "unit.h"
#include "view/json.h"

static const struct {
    double number;
    const char *text;
} reals[] = {{0, "0"},     {0.1, "0.1"},          {-2.5, "-2.5"},
             {100, "100"}, {1e-9, "0.000000001"}, {0.1 + 0.2, "0.30000000000000004"}};

START_TEST(reals_are_short)
{
    struct decimal decimal = number_real(reals[_i].number);
    ck_assert_str_eq(decimal.text, reals[_i].text);
}
END_TEST

START_TEST(reals_come_back_exactly)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int i = 0; i < 50000; i++) {
        double number = g_rand_int_range(chance, -99999, 99999) /
                        pow(i % 2 ? 10 : 7, g_rand_int_range(chance, -30, 40));
        if (strtod(number_real(number).text, NULL) != number)
            ck_abort_msg("%.17g gives %s", number, number_real(number).text);
    }
}
END_TEST

START_TEST(strings_are_escaped)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    struct json json = json_to_stream(out);
    json_string(&json, NULL, "a\"\\\n\xff<T></b><!");
    json_finish(&json);
    ck_assert_int_eq(fclose(out), 0);
    ck_assert_str_eq(text, "\"a\\\"\\\\\\u000a\ufffd<T>\\u003c/b>\\u003c!\"");
    free(text);
}
END_TEST

static char *save_empty_profile(size_t *size)
{
    struct definitions *definitions = definitions_new();
    definitions->ticks_per_second = UINT64_MAX - 1;
    struct profile *profile = profile_new(definitions);
    struct report *report = report_new("", NULL);
    char *text = NULL;
    FILE *out = open_memstream(&text, size);
    saved_write(out, profile, NULL, report);
    ck_assert_int_eq(fclose(out), 0);
    report_free(report);
    profile_free(profile);
    definitions_free(definitions);
    return text;
}

START_TEST(every_cut_is_noticed)
{
    size_t size = 0;
    char *text = save_empty_profile(&size);
    for (size_t length = 1; length < size - 1; length++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(saved_read_stream(fmemopen(text, length, "r"), &error));
        ck_assert_ptr_nonnull(strstr(error->message, "cut short"));
    }
    struct saved *saved = saved_read_stream(fmemopen(text, size, "r"), NULL);
    ck_assert_ptr_nonnull(saved);
    ck_assert_ptr_nonnull(saved->report);
    ck_assert_uint_eq(saved->definitions->ticks_per_second, UINT64_MAX - 1);
    saved_free(saved);
    free(text);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("saved");
    tcase_set_timeout(cases, 60);
    tcase_add_loop_test(cases, reals_are_short, 0, G_N_ELEMENTS(reals));
    tcase_add_test(cases, reals_come_back_exactly);
    tcase_add_test(cases, strings_are_escaped);
    tcase_add_test(cases, every_cut_is_noticed);
    Suite *suite = suite_create("saved");
    suite_add_tcase(suite, cases);
    return suite;
}
