/* The statistics of calls, against sorted samples and the cases that were worked out by hand.  */
#include "otfprofile/irregular/survey.h"
#include "unit.h"
#include "util/order.h"

static const unsigned percents[] = {1, 25, 50, 75, 95, 99, 100};

/* Of any size from 0 to UINT64_MAX, within a random number of powers of two.  */
static uint64_t *random_values(GRand *random, size_t count)
{
    uint64_t *values = g_new(uint64_t, count);
    int least_shift = g_rand_int_range(random, 0, 64);
    int most_shift = g_rand_int_range(random, least_shift, 64);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = (uint64_t)g_rand_int(random) << 32;
        values[i] =
            (bits | g_rand_int(random)) >> g_rand_int_range(random, least_shift, most_shift + 1);
    }
    return values;
}

/* VALUES as several processes would deliver them.  */
static struct distribution merge_in_parts(GRand *random, const uint64_t *values, size_t count)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(struct tally));
    g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, 1);
    for (size_t next = 0; next < count;) {
        struct distribution part = {0};
        for (int left = g_rand_int_range(random, 1, (int)count + 1); left && next < count; left--)
            distribution_add(&part, values[next++]);
        distribution_list(&part, tallies);
        distribution_pack(&part, tallies, bytes);
        distribution_clear(&part);
    }
    struct distribution merged = {0};
    for (const uint8_t *next = (uint8_t *)bytes->data, *end = next + bytes->len; next < end;)
        next = distribution_merge(&merged, next);
    return merged;
}

static void check_percentiles(const struct distribution *distribution, const uint64_t *sorted)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(struct tally));
    distribution_list(distribution, tallies);
    for (size_t i = 0; i < G_N_ELEMENTS(percents); i++) {
        size_t rank = 1;
        while (rank * 100 < distribution->count * percents[i])
            rank++;
        uint64_t right = sorted[rank - 1];
        uint64_t found = distribution_percentile(distribution, tallies, percents[i]);
        ck_assert_uint_le(MAX(found, right) - MIN(found, right),
                          distribution->count <= DISTRIBUTION_EXACT ? 0 : right / 100);
    }
}

START_TEST(percentiles_are_exact_or_within_one_percent)
{
    static const size_t counts[] = {1, 2, 3, 4, 5, 100, 127, 128, 129, 130, 300, 3000};
    GRand *random = g_rand_new_with_seed((guint32)_i);
    for (size_t round = 0; round < 10 * G_N_ELEMENTS(counts); round++) {
        size_t count = counts[round % G_N_ELEMENTS(counts)];
        g_autofree uint64_t *values = random_values(random, count);
        struct distribution merged = merge_in_parts(random, values, count);
        uint128 sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += values[i];
        qsort(values, count, sizeof *values, order_uint64);
        ck_assert_uint_eq(merged.count, count);
        ck_assert_uint_eq(merged.minimum, values[0]);
        ck_assert_uint_eq(merged.maximum, values[count - 1]);
        ck_assert(merged.sum == sum);
        check_percentiles(&merged, values);
        distribution_clear(&merged);
    }
    g_rand_free(random);
}
END_TEST

START_TEST(memory_does_not_grow_with_the_calls)
{
    struct distribution distribution = {0};
    for (uint64_t i = 0; i < 1000000; i++)
        distribution_add(&distribution, 1024 + i % 3072);
    /* From 2^10 up to 2^12.  */
    ck_assert_uint_eq(distribution.width, 128);
    distribution_clear(&distribution);
}
END_TEST

static const struct {
    const char *trace, *function;
    struct statistics right;
    uint64_t irregular;
} cases[] = {
    {"disp-quartiles", "f", {10, 10, 20, 1000, 1000, 1000, 1000, 1030.0 / 3}, 0},
    {"disp-zero", "f", {0, 0, 0, 0, 40, 50, 50, 7.5}, 5},
    {"disp-constant", "f", {10, 10, 10, 10, 10, 10, 10, 10}, 0},
    {"disp-outlier", "spiky", {10, 10, 10, 10, 10, 10, 400, 13.9}, 1},
    {"disp-outlier", "steady", {20, 20, 20, 21, 21, 21, 21, 20.5}, 0},
};

static const struct subject *find_subject(const struct survey *survey, const char *name)
{
    for (guint i = 0; i < survey->subjects->len; i++) {
        const struct subject *subject = survey->subjects->pdata[i];
        if (strcmp(survey->profile->definitions->functions[subject->function].name, name) == 0)
            return subject;
    }
    return NULL;
}

START_TEST(cases_have_their_quartiles)
{
    g_autofree char *path =
        g_build_filename(g_getenv("OTFUTILS_TRACES"), "cases", cases[_i].trace, NULL);
    struct trace *trace = trace_open(path, NULL);
    ck_assert_ptr_nonnull(trace);
    struct scan_options options = scan_default_options();
    struct timing_settings settings = {.by_path = false};
    struct collection timing = {.collector = &timing_collector, .settings = &settings};
    struct profile *profile = profile_from_events(trace, &options, &timing, 1, NULL);
    struct survey *survey = survey_new(profile, &timing);

    const struct subject *subject = find_subject(survey, cases[_i].function);
    ck_assert_ptr_nonnull(subject);
    ck_assert_mem_eq(&subject->statistics, &cases[_i].right, offsetof(struct statistics, mean));
    ck_assert_double_eq_tol(subject->statistics.mean, cases[_i].right.mean, 1e-9);
    ck_assert_uint_eq(subject->irregularity ? subject->irregularity->count : 0,
                      cases[_i].irregular);

    survey_free(survey);
    profile_free(profile);
    collection_clear(&timing);
    trace_close(trace);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("statistics");
    tcase_add_loop_test(tests, percentiles_are_exact_or_within_one_percent, 0, 4);
    tcase_add_test(tests, memory_does_not_grow_with_the_calls);
    tcase_add_loop_test(tests, cases_have_their_quartiles, 0, G_N_ELEMENTS(cases));
    Suite *suite = suite_create("irregular");
    suite_add_tcase(suite, tests);
    return suite;
}
