/* Lists of ids and maps, and otfshrink's plan from them.  */

#include "otfshrink/plan.h"
#include "testsuite/fuzz/bundle.h"
#include "testsuite/fuzz/fuzz.h"

static void check_membership(const struct idlist *list, uint32_t id)
{
    bool listed = false;
    for (guint i = 0; i < list->items->len; i++) {
        const struct id_range *range = &g_array_index(list->items, struct id_range, i);
        listed |= range->first <= id && id <= range->last;
    }
    g_assert_true(idlist_contains(list, id) == listed);
}

static void check_list(const struct idlist *list)
{
    for (guint i = 0; i < list->items->len; i++) {
        const struct id_range *range = &g_array_index(list->items, struct id_range, i);
        for (uint32_t step = 0; step < 2; step++) {
            check_membership(list, range->first - step);
            check_membership(list, range->last + step);
        }
    }
}

/* It is opened once, as that takes far longer than all the rest.  */
static const struct definitions *sample_definitions(void)
{
    static struct trace *trace;
    if (!trace) {
        bundle_unpack("sample", bundle_sample, strlen(bundle_sample));
        trace = trace_open("sample", NULL);
    }
    return trace->definitions;
}

static void make_plan(const struct settings *settings)
{
    GError *error = NULL;
    struct diagnostics *diagnostics = diagnostics_new();
    struct shrink_plan plan;
    if (fuzz_check_outcome(plan_make(&plan, sample_definitions(), settings, diagnostics, &error),
                           &error)) {
        g_autoptr(GArray) kept = plan_list(&plan, sample_definitions(), true);
        listing_print_choice(kept, true, settings->style);
    }
    plan_clear(&plan);
    diagnostics_free(diagnostics);
}

bool fuzz_target(const char *text, size_t size)
{
    GError *error = NULL;
    struct settings settings;
    settings_init(&settings);
    g_autofree char *list = g_strndup(text, size);
    settings.has_list = fuzz_check_outcome(idlist_parse(settings.list, list, &error), &error);
    if (settings.has_list) {
        check_list(settings.list);
        settings.invert = size & 1;
        settings.threads = size & 2;
        make_plan(&settings);
    }
    settings_clear(&settings);

    settings_init(&settings);
    bool accepted = fuzz_check_outcome(map_parse(settings.map, "map", text, size, &error), &error);
    settings.has_map = true;
    if (accepted)
        make_plan(&settings);
    settings_clear(&settings);
    return accepted;
}
