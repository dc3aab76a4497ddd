/* The groups, functions and call paths, and each part's figures for them.  */
#include "otfprofile/html/parts.h"
#include "util/i18n.h"
#include "view/units.h"

/* The groups, functions or paths that the page holds.  */
struct kept {
    uint32_t *places; /* by index in the profile; NO_INDEX for one that is left out */
    uint32_t count, omitted;
};

struct sum {
    uint128 calls, exclusive, inclusive;
    uint32_t processes;
};

/* Of a path or function, over all processes.  */
struct weight {
    uint128 inclusive;
    uint128 startup; /* within a path */
    bool used;
};

/* Much quicker than totals_over_processes, whose spreads are not needed here.  */
static struct weight *weigh_paths(const struct profile *profile)
{
    struct weight *weights = g_new0(struct weight, profile->path_count);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process) {
            weights[row->path].inclusive += row->inclusive;
            weights[row->path].used |= row->calls || row->inclusive;
        }
    for (uint32_t i = profile->path_count; i-- > 0;) {
        if (profile->paths[i].role == ROLE_STARTUP)
            weights[i].startup = weights[i].inclusive;
        if (profile->paths[i].parent != NO_INDEX)
            weights[profile->paths[i].parent].startup += weights[i].startup;
    }
    return weights;
}

static int compare_inclusive(const void *left, const void *right, void *data)
{
    const struct weight *weights = data;
    return COMPARE(weights[*(const uint32_t *)right].inclusive,
                   weights[*(const uint32_t *)left].inclusive);
}

/* Marks the LIMIT used ones with the most inclusive time.  */
static bool *mark_heaviest(const struct weight *weights, uint32_t count, uint32_t limit)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        if (weights[i].used)
            g_array_append_val(order, i);
    if (order->len > limit)
        g_array_sort_with_data(order, compare_inclusive, (void *)weights);
    bool *marks = g_new0(bool, count);
    for (guint i = 0; i < MIN(order->len, limit); i++)
        marks[g_array_index(order, uint32_t, i)] = true;
    return marks;
}

/* Takes MARKS.  */
static struct kept keep_marked(const struct weight *weights, bool *marks, uint32_t count)
{
    struct kept kept = {.places = g_new(uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        kept.places[i] = marks[i] ? kept.count++ : NO_INDEX;
        kept.omitted += weights[i].used && !marks[i];
    }
    g_free(marks);
    return kept;
}

static struct kept keep_paths(const struct profile *profile, const struct weight *weights,
                              uint32_t limit)
{
    bool *marks = mark_heaviest(weights, profile->path_count, limit);
    for (uint32_t i = profile->path_count; i-- > 0;)
        if (marks[i] && profile->paths[i].parent != NO_INDEX)
            marks[profile->paths[i].parent] = true;
    return keep_marked(weights, marks, profile->path_count);
}

static struct kept keep_functions(const struct profile *profile, const struct weight *of_paths,
                                  const struct kept *paths, uint32_t limit)
{
    g_autofree struct weight *weights = g_new0(struct weight, profile->definitions->function_count);
    for (uint32_t i = 0; i < profile->path_count; i++) {
        weights[profile->paths[i].function].used |= of_paths[i].used;
        if (!profile->paths[i].recursive)
            weights[profile->paths[i].function].inclusive += of_paths[i].inclusive;
    }
    bool *marks = mark_heaviest(weights, profile->definitions->function_count, limit);
    for (uint32_t i = 0; i < profile->path_count; i++)
        if (paths->places[i] != NO_INDEX)
            marks[profile->paths[i].function] = true;
    return keep_marked(weights, marks, profile->definitions->function_count);
}

static struct kept keep_all(uint32_t count)
{
    struct kept kept = {.places = g_new(uint32_t, count), .count = count};
    for (uint32_t i = 0; i < count; i++)
        kept.places[i] = i;
    return kept;
}

static void add_functions(json_object *list, const struct page *page, const struct kept *functions)
{
    const struct definitions *definitions = page->profile->definitions;
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        if (functions->places[i] == NO_INDEX)
            continue;
        json_object *function = push_object(list);
        put_text(function, "name", names_short(page->names, i));
        if (strcmp(names_short(page->names, i), names_long(page->names, i)) != 0)
            put_text(function, "full", names_long(page->names, i));
        put_integer(function, "group", definitions->functions[i].group);
    }
}

static json_object *describe_paths(const struct profile *profile, const struct weight *weights,
                                   const struct kept *paths, const struct kept *functions)
{
    GString *integers = g_string_new(NULL);
    for (uint32_t i = 0; i < profile->path_count; i++) {
        const struct call_path *path = &profile->paths[i];
        if (paths->places[i] == NO_INDEX)
            continue;
        integers_add(integers, path->parent == NO_INDEX ? 0 : paths->places[path->parent] + 1);
        integers_add(integers, functions->places[path->function]);
        integers_add(integers, weights[i].inclusive - weights[i].startup);
    }
    return value_integers(integers);
}

/* SUMS has a zeroed element for each that is kept, and is left so.  */
static json_object *sum_part(struct subtotaller *subtotaller, const struct part *part,
                             const struct kept *kept, struct sum *sums)
{
    g_autoptr(GArray) touched = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t member = 0; member < part->size; member++) {
        size_t count = 0;
        const struct subtotal *own = subtotaller_run(subtotaller, part->members[member], &count);
        for (size_t i = 0; i < count; i++) {
            uint32_t place = kept->places[own[i].index];
            if (place == NO_INDEX)
                continue;
            if (sums[place].processes++ == 0)
                g_array_append_val(touched, place);
            sums[place].calls += own[i].calls;
            sums[place].exclusive += own[i].exclusive;
            sums[place].inclusive += own[i].inclusive;
        }
    }
    GString *integers = g_string_new(NULL);
    for (guint i = 0; i < touched->len; i++) {
        uint32_t place = g_array_index(touched, uint32_t, i);
        integers_add(integers, place);
        integers_add(integers, sums[place].calls);
        integers_add(integers, sums[place].exclusive);
        integers_add(integers, sums[place].inclusive);
        integers_add(integers, sums[place].processes);
        sums[place] = (struct sum){0};
    }
    return value_integers(integers);
}

static void add_figures(json_object *list, const struct profile *profile, const struct parts *parts,
                        enum totals_key key, const struct kept *kept)
{
    struct subtotaller *subtotaller = subtotaller_new(profile, &(struct totals_query){.key = key});
    g_autofree struct sum *sums = g_new0(struct sum, kept->count);
    for (guint i = 0; i < parts->list->len; i++)
        push(list, sum_part(subtotaller, parts_at(parts, i), kept, sums));
    subtotaller_free(subtotaller);
}

static json_object *count_active(const struct profile *profile, const struct parts *parts)
{
    GString *integers = g_string_new(NULL);
    for (guint i = 0; i < parts->list->len; i++) {
        const struct part *part = parts_at(parts, i);
        uint32_t active = 0;
        for (uint32_t member = 0; member < part->size; member++)
            active += profile->calls.of[part->members[member]].count > 0;
        integers_add(integers, active);
    }
    return value_integers(integers);
}

static void note_omitted(json_object *calls, const char *key, const char *sentence, uint32_t count)
{
    put(calls, key,
        count ? value_take_text(g_strdup_printf(sentence, units_count(count).text)) : NULL);
}

void data_add_calls(json_object *data, const struct page *page, const struct parts *parts,
                    uint32_t limit)
{
    const struct profile *profile = page->profile;
    struct kept groups = keep_all(profile->definitions->group_count);
    g_autofree struct weight *weights = weigh_paths(profile);
    struct kept paths = keep_paths(profile, weights, limit);
    struct kept functions = keep_functions(profile, weights, &paths, limit);

    json_object *calls = put_object(data, "calls");
    json_object *names = put_array(calls, "groups");
    for (uint32_t i = 0; i < groups.count; i++)
        push(names, value_text(profile->definitions->groups[i].name));
    add_functions(put_array(calls, "functions"), page, &functions);
    put(calls, "paths", describe_paths(profile, weights, &paths, &functions));
    add_figures(put_array(calls, "byGroup"), profile, parts, BY_GROUP, &groups);
    add_figures(put_array(calls, "byFunction"), profile, parts, BY_FUNCTION, &functions);
    add_figures(put_array(calls, "byPath"), profile, parts, BY_PATH, &paths);
    put(calls, "active", count_active(profile, parts));
    note_omitted(calls, "functionsNote",
                 P_("To fit the page, the %s function with the least time is left out.",
                    "To fit the page, the %s functions with the least time are left out.",
                    functions.omitted),
                 functions.omitted);
    note_omitted(calls, "pathsNote",
                 P_("To fit the page, the %s call path with the least time is left out.",
                    "To fit the page, the %s call paths with the least time are left out.",
                    paths.omitted),
                 paths.omitted);
    g_free(groups.places);
    g_free(paths.places);
    g_free(functions.places);
}
