/* The algorithms of clustering on seeded random points, and the search for otfshrink.  */
#include <glib/gstdio.h>
#include <math.h>

#include "otfprofile/cluster/clinkage.h"
#include "otfprofile/cluster/grouping.h"
#include "otfprofile/cluster/kmeans.h"
#include "otfprofile/cluster/shrink.h"
#include "unit.h"

enum {
    WIDTH = 6
};

/* Points as plain rows, and the labels that they get.  */
struct cloud {
    uint32_t count;
    double (*rows)[WIDTH];
    uint32_t *labels;
    GRand *random;
};

static struct cloud cloud_new(uint32_t count, int seed)
{
    return (struct cloud){count, g_malloc0_n(count, sizeof(double[WIDTH])), g_new0(uint32_t, count),
                          g_rand_new_with_seed((guint32)seed)};
}

static void cloud_clear(struct cloud *cloud)
{
    g_free(cloud->rows);
    g_free(cloud->labels);
    g_rand_free(cloud->random);
}

static struct space *space_of(const struct cloud *cloud)
{
    struct space *space = space_new(cloud->count, WIDTH);
    for (uint32_t i = 0; i < cloud->count; i++) {
        for (uint32_t j = 0; j < WIDTH; j++)
            if (cloud->rows[i][j] > 0)
                space_add(space, j, cloud->rows[i][j]);
        space->points[i] = space_take(space, 1);
    }
    return space;
}

static double normal(GRand *random)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

/* Point I is in class I % CLASSES, which is three times as long in a function of its own.  The
   first NOISY functions vary by NOISE.  */
static void plant(struct cloud *cloud, uint32_t classes, uint32_t noisy, double noise)
{
    for (uint32_t i = 0; i < cloud->count; i++)
        for (uint32_t j = 0; j < WIDTH; j++)
            cloud->rows[i][j] = round((j == i % classes ? 3e6 : 1e6) +
                                      (j < noisy ? 1e6 * noise * normal(cloud->random) : 0));
}

static void assert_same_clusters(const uint32_t *found, const uint32_t *expected, uint32_t count)
{
    struct grouping a = grouping_of_labels(found, count), b = grouping_of_labels(expected, count);
    ck_assert_uint_eq(a.count, b.count);
    ck_assert_mem_eq(a.group_of, b.group_of, count * sizeof(uint32_t));
    grouping_clear(&a);
    grouping_clear(&b);
}

static void assert_planted(const struct cloud *cloud, uint32_t classes)
{
    g_autofree uint32_t *expected = g_new(uint32_t, cloud->count);
    for (uint32_t i = 0; i < cloud->count; i++)
        expected[i] = i % classes;
    assert_same_clusters(cloud->labels, expected, cloud->count);
}

static double overlap(const double *a, const double *b)
{
    double least = 0, most = 0;
    for (size_t i = 0; i < WIDTH; i++) {
        least += MIN(a[i], b[i]);
        most += MAX(a[i], b[i]);
    }
    return most > 0 ? (most - least) / most : 0;
}

/* The textbook's algorithm.  A cluster is named after its first point.  */
static uint32_t *link_naively(const struct cloud *cloud, double threshold, uint32_t fewest)
{
    uint32_t count = cloud->count, *labels = g_new(uint32_t, count);
    g_autofree double *table = g_new(double, count *count);
    for (uint32_t i = 0; i < count; i++) {
        labels[i] = i;
        for (uint32_t j = 0; j < count; j++)
            table[i * count + j] = overlap(cloud->rows[i], cloud->rows[j]);
    }
    for (uint32_t left = count; left > fewest; left--) {
        uint32_t a = 0, b = 0;
        double least = threshold;
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t j = i + 1; j < count; j++)
                if (labels[i] == i && labels[j] == j && table[i * count + j] < least) {
                    least = table[i * count + j];
                    a = i;
                    b = j;
                }
        for (uint32_t i = 0; i < count && b > 0; i++) {
            labels[i] = labels[i] == b ? a : labels[i];
            table[a * count + i] = table[i * count + a] =
                MAX(table[a * count + i], table[b * count + i]);
        }
    }
    return labels;
}

/* Small whole numbers give many ties, and zeros give points with different functions.  */
START_TEST(zeros_and_limits_change_no_distance)
{
    enum {
        FUNCTIONS = 103
    };
    /* Each point lacks one function, and the second has 12 ticks for the first's 10.  */
    struct space *space = space_new(2, FUNCTIONS);
    for (uint32_t i = 0; i < 2; i++) {
        for (uint32_t j = 0; j < FUNCTIONS; j++)
            if (j != i * 50)
                space_add(space, j, 10 + 2 * i);
        space->points[i] = space_take(space, 1);
    }
    const struct point *a = &space->points[0], *b = &space->points[1];
    double distance = 1 - 101.0 * 10 / (102 * 12 + 10);
    for (int round = 0; round < 2; round++) {
        ck_assert_double_eq_tol(point_euclidean_distance(a, b), sqrt(101 * 4 + 144 + 100), 1e-12);
        for (int percent = 0; percent <= 100; percent++) {
            double limit = percent / 100.0, found = point_overlap_distance_within(a, b, limit);
            ck_assert(found > fmin(limit, distance) - 1e-12 && found < distance + 1e-12);
        }
        space_align(space);
        ck_assert_ptr_eq(a->functions, b->functions);
    }
    space_free(space);
}
END_TEST

START_TEST(linkage_is_the_textbooks)
{
    struct cloud cloud = cloud_new(150, _i);
    for (uint32_t i = 0; i < cloud.count; i++)
        for (uint32_t j = 0; j < WIDTH - (uint32_t)_i % 4; j++)
            cloud.rows[i][j] = g_rand_int_range(cloud.random, 0, _i % 3 ? 100000 : 4);
    struct space *space = space_of(&cloud);
    double threshold = 0.1 + 0.075 * _i;
    clinkage_label_below(space, threshold, cloud.labels);
    g_autofree uint32_t *below = link_naively(&cloud, threshold, 1);
    assert_same_clusters(cloud.labels, below, cloud.count);

    clinkage_label_count(space, 2 + (uint32_t)_i, cloud.labels);
    g_autofree uint32_t *counted = link_naively(&cloud, INFINITY, 2 + (uint32_t)_i);
    assert_same_clusters(cloud.labels, counted, cloud.count);
    space_free(space);
    cloud_clear(&cloud);
}
END_TEST

START_TEST(many_points_keep_their_diameter_below_the_threshold)
{
    static const double threshold = 0.1;
    struct cloud cloud = cloud_new(CLINKAGE_EXACT + 500, 1);
    plant(&cloud, 3, 3, 0.15);
    struct space *space = space_of(&cloud);
    clinkage_label_below(space, threshold, cloud.labels);
    struct grouping found = grouping_of_labels(cloud.labels, cloud.count);
    double widest = 0;
    for (const struct subset *group = found.groups; group < found.groups + found.count; group++)
        for (uint32_t i = 0; i < group->count; i++)
            for (uint32_t j = 0; j < i; j++)
                widest = fmax(
                    widest, overlap(cloud.rows[group->members[i]], cloud.rows[group->members[j]]));
    ck_assert_double_lt(widest, threshold);
    ck_assert_double_gt(widest, 0.9 * threshold);
    ck_assert_uint_lt(found.count, cloud.count / 20);
    grouping_clear(&found);
    space_free(space);
    cloud_clear(&cloud);
}
END_TEST

START_TEST(many_points_give_their_classes)
{
    struct cloud cloud = cloud_new(CLINKAGE_EXACT + 500, _i);
    uint32_t classes = _i ? 5 : 1;
    plant(&cloud, classes, WIDTH, _i ? 0.02 : 0);
    struct space *space = space_of(&cloud);
    clinkage_label_below(space, 0.1, cloud.labels);
    assert_planted(&cloud, classes);
    clinkage_label_count(space, classes, cloud.labels);
    assert_planted(&cloud, classes);
    kmeans_label(space, classes, cloud.labels);
    assert_planted(&cloud, classes);
    space_free(space);
    cloud_clear(&cloud);
}
END_TEST

static const struct noise_case {
    uint32_t count, classes, noisy;
    double noise;
} noise_cases[] = {
    {8, 1, WIDTH, 0.1},  {30, 1, WIDTH, 0.2}, {100, 1, 1, 0.3},
    {2000, 1, 1, 0.3},   {2000, 1, 2, 0.2},   {500, 1, WIDTH, 0.2},
    {6, 6, WIDTH, 0.02}, {60, 3, WIDTH, 0.1}, {2000, 4, WIDTH, 0.1},
};

START_TEST(noise_splits_nothing_and_hides_no_class)
{
    const struct noise_case *test = &noise_cases[_i];
    for (int seed = 0; seed < (test->count > 100 ? 2 : 20); seed++) {
        struct cloud cloud = cloud_new(test->count, seed);
        plant(&cloud, test->classes, test->noisy, test->noise);
        struct space *space = space_of(&cloud);
        kmeans_label(space, 0, cloud.labels);
        assert_planted(&cloud, test->classes);
        space_free(space);
        cloud_clear(&cloud);
    }
}
END_TEST

START_TEST(an_outlier_stands_alone)
{
    static const uint32_t counts[] = {4, 20, 300, 5000};
    struct cloud cloud = cloud_new(counts[_i], _i);
    plant(&cloud, 1, WIDTH, 0.03);
    cloud.rows[2][0] *= 1.25;
    struct space *space = space_of(&cloud);
    kmeans_label(space, 0, cloud.labels);
    g_autofree uint32_t *expected = g_new0(uint32_t, cloud.count);
    expected[2] = 1;
    assert_same_clusters(cloud.labels, expected, cloud.count);
    space_free(space);
    cloud_clear(&cloud);
}
END_TEST

static const struct search_case {
    const char *own, *installed_name;
    const char *programs[4]; /* in "bin" beside it, or in "path" */
    const char *found;
} search_cases[] = {
    {"otfprofile", "otfshrink", {"bin/otfshrink", "path/otfshrink"}, "bin/otfshrink"},
    {"otfprofile", "otfshrink", {"path/otfshrink"}, "path/otfshrink"},
    {"hpc-otfprofile",
     "hpc-otfshrink",
     {"bin/otfshrink", "bin/hpc-otfshrink", "path/hpc-otfshrink"},
     "bin/hpc-otfshrink"},
    {"hpc-otfprofile-mpi",
     "hpc-otfshrink",
     {"bin/otfshrink", "path/otfshrink", "path/hpc-otfshrink"},
     "path/hpc-otfshrink"},
    {"hpc-otfprofile", "hpc-otfshrink", {"bin/otfshrink", "path/otfshrink"}, NULL},
    /* Not installed yet.  */
    {"otfprofile-mpi", "hpc-otfshrink", {"bin/otfshrink", "path/hpc-otfshrink"}, "bin/otfshrink"},
};

START_TEST(otfshrink_is_found_by_its_installed_name)
{
    const struct search_case *test = &search_cases[_i];
    g_autofree char *top = g_dir_make_tmp("cluster-XXXXXX", NULL);
    ck_assert(top && g_chdir(top) == 0 && g_mkdir("bin", 0700) == 0 && g_mkdir("path", 0700) == 0);
    for (const char *const *program = test->programs; *program; program++)
        ck_assert(g_file_set_contents(*program, "", 0, NULL) && g_chmod(*program, 0700) == 0);
    g_autofree char *path = g_build_filename(top, "path", NULL);
    g_autofree char *own = g_build_filename(top, "bin", test->own, NULL);
    g_autofree char *expected = test->found ? g_build_filename(top, test->found, NULL) : NULL;
    g_setenv("PATH", path, TRUE);

    g_autofree char *found = shrink_find_program(own, test->installed_name);

    for (const char *const *program = test->programs; *program; program++)
        ck_assert_int_eq(g_unlink(*program), 0);
    ck_assert(g_rmdir("bin") == 0 && g_rmdir("path") == 0 && g_rmdir(top) == 0);
    ck_assert_pstr_eq(found, expected);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cluster");
    TCase *tests = tcase_create("cluster");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, zeros_and_limits_change_no_distance);
    tcase_add_loop_test(tests, linkage_is_the_textbooks, 0, 12);
    tcase_add_test(tests, many_points_keep_their_diameter_below_the_threshold);
    tcase_add_loop_test(tests, many_points_give_their_classes, 0, 2);
    tcase_add_loop_test(tests, noise_splits_nothing_and_hides_no_class, 0,
                        G_N_ELEMENTS(noise_cases));
    tcase_add_loop_test(tests, an_outlier_stands_alone, 0, 4);
    tcase_add_loop_test(tests, otfshrink_is_found_by_its_installed_name, 0,
                        G_N_ELEMENTS(search_cases));
    suite_add_tcase(suite, tests);
    return suite;
}
