#include "view/names.h"

#include <string.h>

#include "testsuite/unit/unit.h"

enum {
    MOST_NAMES = 3,
    MANY = 20000
};

/* Functions of one trace, and their short names.  */
static const struct {
    const char *given[MOST_NAMES], *expected[MOST_NAMES];
} cases[] = {
    {{"f", "a_b%c", "operator~"}, {"f", "a_b%c", "operator~"}},
    {{"\\input{x}", "sync (time)", "phase(2)"}, {"\\input{x}", "sync (time)", "phase(2)"}},
    {{"_Z", "f(", "a<b(c)"}, {"_Z", "f(", "a<b(c)"}},
    {{"_ZN6miniFE11BoxIteratorppEv"}, {"miniFE::BoxIterator::operator++"}},
    {{"std::pair<int, int> ns::f<a<b> >(int (*)(char)) const &"}, {"ns::f"}},
    {{"bool operator< <int>(A, A)", "A::operator()(int)", "A::operator->() const"},
     {"operator<", "A::operator()", "A::operator->"}},
    {{"operator new[](unsigned long)", "A::operator bool() const", "A::operator>>(int)"},
     {"operator new[]", "A::operator bool", "A::operator>>"}},
    {{"(anonymous namespace)::f[abi:cxx11](int) [clone .isra.0]",
      "g(int) const::{lambda(int)#1}::operator()(int) const"},
     {"f", "g::{lambda(int)#1}::operator()"}},
    {{"f(int)", "f(std::vector<int> const&)", "g(int)"}, {"f(int)", "f(vector const&)", "g"}},
    {{"A::at(int)", "A::at(int) const"}, {"A::at(int)", "A::at(int) const"}},
    {{"void f<int>()", "void f<ns::B>()"}, {"f<int>", "f<B>"}},
    {{"f(a::T)", "f(b::T)"}, {"f(a::T)", "f(b::T)"}},
    {{"init", "init", "init #1"}, {"init #2", "init #3", "init #1"}},
};

/* The caller frees the functions.  */
static struct definitions define(const char *const *given, uint32_t count)
{
    struct definitions definitions = {
        .functions = g_new0(struct function, count),
        .function_count = count,
    };
    for (uint32_t i = 0; i < count; i++)
        definitions.functions[i] = (struct function){.name = given[i], .source = NO_INDEX};
    return definitions;
}

START_TEST(short_names)
{
    uint32_t count = 0;
    while (count < MOST_NAMES && cases[_i].given[count])
        count++;
    struct definitions definitions = define(cases[_i].given, count);
    struct names *names = names_new(&definitions);
    for (uint32_t i = 0; i < count; i++)
        ck_assert_str_eq(names_short(names, i), cases[_i].expected[i]);
    names_free(names);
    g_free(definitions.functions);
}
END_TEST

START_TEST(locations_long_names_and_processes)
{
    struct source_line lines[] = {{"/src/mesh.c", 12}, {"io.c", 7}};
    struct process process = {.id = 6, .name = "Process 5"};
    struct definitions definitions = define((const char *[]){"_Z4initi", "init(int)"}, 2);
    definitions.source_lines = lines;
    definitions.functions[0].source = 0;
    definitions.functions[1].source = 1;
    definitions.processes = &process;
    definitions.process_count = 1;
    struct names *names = names_new(&definitions);
    ck_assert_str_eq(names_long(names, 0), "init(int)");
    ck_assert_str_eq(names_short(names, 0), "init (mesh.c:12)");
    ck_assert_str_eq(names_short(names, 1), "init (io.c:7)");
    ck_assert_str_eq(names_process(names, 0), "Process 5 (id 6)");
    names_free(names);
    g_free(definitions.functions);
}
END_TEST

START_TEST(random_names_stay_distinct_short_and_valid)
{
    static const char *const pieces[] = {
        "f",  "::",  "<",      ">",        "(",      ")",
        " ",  " #1", "\u03b1", "operator", " const", "a_rather_long_identifier",
        "->", "[",   "]",      "(int)",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(GStrv) given = g_new0(char *, MANY + 1);
    for (size_t i = 0; i < MANY; i++) {
        GString *name = g_string_new("f");
        for (int left = g_rand_int_range(random, 0, 14); left > 0; left--)
            g_string_append(name, pieces[g_rand_int(random) % G_N_ELEMENTS(pieces)]);
        given[i] = g_string_free(name, FALSE);
    }
    struct definitions definitions = define((const char *const *)given, MANY);
    struct names *names = names_new(&definitions);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < MANY; i++) {
        const char *name = names_short(names, i);
        if (!g_hash_table_add(seen, (void *)name) || !g_utf8_validate(name, -1, NULL) ||
            strlen(name) > NAMES_SHORT_LENGTH + strlen(" #20000"))
            ck_abort_msg("'%s' became '%s'", given[i], name);
    }
    names_free(names);
    g_free(definitions.functions);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("names");
    TCase *tests = tcase_create("names");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, short_names, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, locations_long_names_and_processes);
    tcase_add_test(tests, random_names_stay_distinct_short_and_valid);
    suite_add_tcase(suite, tests);
    return suite;
}
