#include <glib/gstdio.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "unit.h"
#include "util/diagnostics.h"
#include "util/idlist.h"
#include "util/idmap.h"
#include "util/outputs.h"
#include "util/text.h"

START_TEST(idmap_agrees_with_an_array)
{
    enum {
        KEYS = 500
    };
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    uint32_t values[KEYS];
    memset(values, 0xff, sizeof values);
    struct idmap map = {0};
    /* Keys that differ in few bits, high or low, are the hard ones to spread.  */
    int shift = 5 * _i;
    for (uint32_t step = 0; step < 20000; step++) {
        uint64_t key = (uint64_t)g_rand_int_range(random, 0, KEYS);
        values[key] = g_rand_boolean(random) ? step : NO_INDEX;
        if (values[key] == NO_INDEX)
            idmap_remove(&map, key << shift);
        else
            idmap_set(&map, key << shift, step);
    }
    size_t count = 0;
    for (uint64_t key = 0; key < KEYS; key++) {
        ck_assert_uint_eq(idmap_get(&map, key << shift), values[key]);
        count += values[key] != NO_INDEX;
    }
    ck_assert_uint_eq(map.count, count);
    idmap_clear(&map);
}
END_TEST

static const struct {
    const char *typed, *meant;
} lists[] = {
    {"1-4,7", "1-4,7"}, {"{9 2;3}\r\n4", "2-4,9"},
    {"-3", "1-3"},      {"5-8,6-10,5", "5-10"},
    {"0", NULL},        {"1-x", NULL},
    {"1.5", NULL},      {"4294967296", NULL},
};

START_TEST(lists_mean_what_was_typed)
{
    struct idlist *list = idlist_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *meant = NULL;
    if (idlist_parse(list, lists[_i].typed, &error)) {
        uint32_t ids[12];
        size_t count = 0;
        for (uint32_t id = 0; id < G_N_ELEMENTS(ids); id++)
            if (idlist_contains(list, id))
                ids[count++] = id;
        meant = idlist_format(ids, count);
    }
    ck_assert_pstr_eq(meant, lists[_i].meant);
    ck_assert(!error == !!meant);
    idlist_free(list);
}
END_TEST

START_TEST(numbers_are_checked)
{
    uint64_t integer = 0;
    double real = 0;
    ck_assert(parse_integer("18446744073709551615", 0, UINT64_MAX, &integer, NULL));
    ck_assert_uint_eq(integer, UINT64_MAX);
    ck_assert(parse_real("2.5e-1", 0, 1, &real, NULL));
    ck_assert_double_eq(real, 0.25);
    static const char *const bad[] = {"", "-1", "11", "1x", "nan", "inf", "1,5"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        ck_assert_msg(!parse_integer(bad[i], 0, 10, &integer, NULL), "%s", bad[i]);
        ck_assert_msg(!parse_real(bad[i], 0, 10, &real, NULL), "%s", bad[i]);
    }
    struct decimal largest = number_decimal(~(uint128)0);
    ck_assert_str_eq(largest.text, "340282366920938463463374607431768211455");
}
END_TEST

START_TEST(control_characters_are_spelled_out)
{
    g_autofree char *printable = text_printable("a\033[2J\xc3\xa4");
    ck_assert_str_eq(printable, "a\\x1b[2J\xc3\xa4");
}
END_TEST

START_TEST(diagnostics_merge_alike_in_any_order)
{
    struct diagnostics *sets[] = {diagnostics_new(), diagnostics_new()};
    diagnostics_add(sets[0], SEVERITY_WARNING, (struct place){"a", 9}, "id %d", 9);
    diagnostics_add(sets[1], SEVERITY_WARNING, (struct place){"a", 3}, "id %d", 3);
    diagnostics_add(sets[1], SEVERITY_DAMAGE, (struct place){"b", 1}, "cut");
    diagnostics_merge(sets[_i], sets[1 - _i]);

    g_autoptr(GPtrArray) sorted = diagnostics_sorted(sets[_i]);
    ck_assert_uint_eq(sorted->len, 2);
    const struct diagnostic *worst = sorted->pdata[0], *repeated = sorted->pdata[1];
    ck_assert_str_eq(worst->text, "cut");
    ck_assert_str_eq(repeated->text, "id 3");
    ck_assert_uint_eq(repeated->line, 3);
    ck_assert_uint_eq(repeated->count, 2);
    diagnostics_free(sets[0]);
    diagnostics_free(sets[1]);
}
END_TEST

static void assert_text(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    (void)g_file_get_contents(path, &text, NULL, NULL);
    ck_assert_pstr_eq(text, expected);
}

START_TEST(a_failed_commit_is_undone)
{
    g_autofree char *directory = g_dir_make_tmp(NULL, NULL);
    g_autofree char *old = g_build_filename(directory, "old", NULL);
    g_autofree char *fresh = g_build_filename(directory, "fresh", NULL);
    g_autofree char *stale = g_build_filename(directory, "stale", NULL);
    g_autofree char *blocked = g_build_filename(directory, "blocked", NULL);
    ck_assert(g_file_set_contents(old, "old", -1, NULL));
    ck_assert(g_file_set_contents(stale, "stale", -1, NULL));
    struct outputs *outputs = outputs_new();
    (void)fputs("new", outputs_create(outputs, old, NULL));
    (void)fputs("new", outputs_create(outputs, fresh, NULL));
    outputs_retire(outputs, stale);
    outputs_retire(outputs, blocked);
    ck_assert_int_eq(g_mkdir(blocked, 0700), 0);
    ck_assert(!outputs_commit(outputs, NULL));
    outputs_free(outputs);
    assert_text(old, "old");
    assert_text(stale, "stale");
    assert_text(fresh, NULL);
    /* Nothing else is left.  */
    ck_assert(!g_remove(old) && !g_remove(stale) && !g_remove(blocked) && !g_remove(directory));
}
END_TEST

START_TEST(a_replaced_file_is_never_absent)
{
    g_autofree char *directory = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(directory, "file", NULL);
    ck_assert(g_file_set_contents(path, "old", -1, NULL));
    /* The old file may be replaced, but not moved away.  */
    int watcher = inotify_init1(IN_NONBLOCK);
    ck_assert_int_ge(inotify_add_watch(watcher, path, IN_MOVE_SELF), 0);
    struct outputs *outputs = outputs_new();
    (void)fputs("new", outputs_create(outputs, path, NULL));
    ck_assert(outputs_commit(outputs, NULL));
    outputs_free(outputs);
    struct inotify_event event = {0};
    ck_assert(read(watcher, &event, sizeof event) < 0 || !(event.mask & IN_MOVE_SELF));
    close(watcher);
    assert_text(path, "new");
    ck_assert(!g_remove(path) && !g_remove(directory));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("util");
    TCase *tests = tcase_create("util");
    tcase_add_loop_test(tests, idmap_agrees_with_an_array, 0, 12);
    tcase_add_loop_test(tests, lists_mean_what_was_typed, 0, G_N_ELEMENTS(lists));
    tcase_add_test(tests, numbers_are_checked);
    tcase_add_test(tests, control_characters_are_spelled_out);
    tcase_add_loop_test(tests, diagnostics_merge_alike_in_any_order, 0, 2);
    tcase_add_test(tests, a_failed_commit_is_undone);
    tcase_add_test(tests, a_replaced_file_is_never_absent);
    suite_add_tcase(suite, tests);
    return suite;
}
