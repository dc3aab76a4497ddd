/* Filter files, in the syntax of each tracer.  */

#include "trace/filter.h"
#include "testsuite/fuzz/fuzz.h"

/* What is written must be a filter again, and must have the new rule.  */
static void check_rewriting(const struct filter *filter, const char *name)
{
    g_autofree char *subject = filter->syntax->spell((const char *const[]){name, NULL});
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_add(subjects, subject);
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    filter_write(filter, subjects, "comment", out);
    g_assert_true(fclose(out) == 0);

    g_autoptr(GError) error = NULL;
    struct filter *again = filter_parse(filter->syntax, "again", text, size, &error);
    g_assert_no_error(error);
    g_assert_true(g_hash_table_contains(again->hidden, subject));
    filter_free(again);
}

static bool try_syntax(const struct filter_syntax *syntax, const char *text, size_t size)
{
    GError *error = NULL;
    struct filter *filter = filter_parse(syntax, "filter", text, size, &error);
    if (!fuzz_check_outcome(filter, &error))
        return false;
    /* The first line also serves as the name of a function, so that spelling gets odd names.  */
    const char *name = filter->lines[0] ? filter->lines[0] + strspn(filter->lines[0], "#") : "";
    struct function function = {.name = *name ? name : "work", .mangled = "_Z4workv"};
    struct function_group group = {.name = "Application"};
    struct definitions definitions = {.functions = &function, .groups = &group};
    if (!filter_keeps_function(filter, &definitions, 0) && filter_can_name(syntax, &definitions, 0))
        check_rewriting(filter, function.name);
    filter_free(filter);
    return true;
}

bool fuzz_target(const char *text, size_t size)
{
    bool accepted = try_syntax(&vampirtrace_filter_syntax, text, size);
    return try_syntax(&scorep_filter_syntax, text, size) || accepted;
}
