#include "otfprofile/html/parts.h"

#include "analysis/partition.h"
#include "util/i18n.h"
#include "view/units.h"

static bool is_cpu(const struct definitions *definitions, uint32_t process)
{
    return definitions->processes[process].kind <= PROCESS_THREAD;
}

static int compare_by_rank(const void *left, const void *right, void *definitions)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    uint32_t a_rank = definitions_rank_of(definitions, a);
    uint32_t b_rank = definitions_rank_of(definitions, b);
    return a_rank != b_rank ? COMPARE(a_rank, b_rank) : COMPARE(a != a_rank, b != b_rank);
}

static int compare_by_kind(const void *left, const void *right, void *definitions)
{
    return COMPARE(is_cpu(definitions, *(const uint32_t *)right),
                   is_cpu(definitions, *(const uint32_t *)left));
}

/* An outlier splits its run, and leaves the others where they are.  */
static void cut_runs(struct parts *parts, const struct definitions *definitions, const bool *apart,
                     uint32_t length)
{
    struct part *run = NULL;
    for (guint i = 0; i < parts->members->len; i++) {
        const uint32_t *member = &g_array_index(parts->members, uint32_t, i);
        if (!run || i % length == 0 || run->outlier || apart[*member] ||
            is_cpu(definitions, *member) != is_cpu(definitions, member[-1])) {
            struct part part = {member, 0, length > 1 && apart[*member]};
            g_array_append_val(parts->list, part);
            run = &g_array_index(parts->list, struct part, parts->list->len - 1);
        }
        run->size++;
    }
}

struct parts parts_cut(const struct page *page, const GArray *members, uint32_t limit)
{
    const struct definitions *definitions = page->profile->definitions;
    struct parts parts = {g_array_new(FALSE, FALSE, sizeof(struct part)),
                          g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_array_append_vals(parts.members, members->data, members->len);
    /* The sort is stable.  A run is named by its ids, so threads cannot follow their rank there. */
    g_array_sort_with_data(parts.members, members->len > limit ? compare_by_kind : compare_by_rank,
                           (void *)definitions);

    g_autofree bool *apart = g_new0(bool, definitions->process_count + 1);
    for (size_t i = 0; i < MIN(page->outliers.count, limit / 4); i++)
        apart[page->outliers.indexes[i]] = true;
    /* Powers of two tend to follow nodes and grids.  */
    uint32_t length = 1;
    while ((uint64_t)length * limit < members->len)
        length *= 2;
    cut_runs(&parts, definitions, apart, length);
    return parts;
}

void parts_clear(struct parts *parts)
{
    g_array_unref(parts->list);
    g_array_unref(parts->members);
}

static void describe_part(struct json *json, const struct page *page, const struct part *part)
{
    const struct definitions *definitions = page->profile->definitions;
    g_autofree char *label = partition_run_label(definitions, page->names, part->members[0],
                                                 part->members[part->size - 1]);
    json_begin_object(json, NULL);
    json_string(json, "label", label);
    json_integer(json, "id", definitions->processes[part->members[0]].id);
    json_integer(json, "size", part->size);
    json_bool(json, "counts", is_cpu(definitions, part->members[0]));
    json_bool(json, "outlier", part->outlier);
    json_end_object(json);
}

void parts_describe(struct json *json, const struct page *page, const struct parts *parts)
{
    uint32_t longest = 1, outliers = 0;
    json_begin_array(json, "parts");
    for (guint i = 0; i < parts->list->len; i++) {
        describe_part(json, page, parts_at(parts, i));
        longest = MAX(longest, parts_at(parts, i)->size);
        outliers += parts_at(parts, i)->outlier;
    }
    json_end_array(json);
    g_autofree char *groups = g_strdup_printf(
        P_("To fit the page, %s process is shown in groups of up to %s.",
           "To fit the page, %s processes are shown in groups of up to %s.", parts->members->len),
        units_count(parts->members->len).text, units_count(longest).text);
    g_autofree char *apart = g_strdup_printf(
        P_("The groups leave out %s outlier, which is shown on its own.",
           "The groups leave out %s outliers, which are shown on their own.", outliers),
        units_count(outliers).text);
    json_begin_array(json, "grouping");
    if (longest > 1)
        json_string(json, NULL, groups);
    if (longest > 1 && outliers)
        json_string(json, NULL, apart);
    json_end_array(json);
}
