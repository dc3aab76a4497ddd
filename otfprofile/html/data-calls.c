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
    bool used;
};

static struct weight *weigh(const struct profile *profile, enum totals_key key, uint32_t count)
{
    struct subtotaller *subtotaller = subtotaller_new(profile, &(struct totals_query){.key = key});
    struct weight *weights = g_new0(struct weight, count);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        size_t found = 0;
        const struct subtotal *own = subtotaller_run(subtotaller, process, &found);
        for (size_t i = 0; i < found; i++)
            weights[own[i].index] =
                (struct weight){weights[own[i].index].inclusive + own[i].inclusive, true};
    }
    subtotaller_free(subtotaller);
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

static struct kept keep_paths(const struct profile *profile, uint32_t limit)
{
    g_autofree struct weight *weights = weigh(profile, BY_PATH, profile->path_count);
    bool *marks = mark_heaviest(weights, profile->path_count, limit);
    for (uint32_t i = profile->path_count; i-- > 0;)
        if (marks[i] && profile->paths[i].parent != NO_INDEX)
            marks[profile->paths[i].parent] = true;
    return keep_marked(weights, marks, profile->path_count);
}

static struct kept keep_functions(const struct profile *profile, const struct kept *paths,
                                  uint32_t limit)
{
    g_autofree struct weight *weights =
        weigh(profile, BY_FUNCTION, profile->definitions->function_count);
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

static void add_functions(struct json *json, const struct page *page, const struct kept *functions)
{
    const struct definitions *definitions = page->profile->definitions;
    json_begin_array(json, "functions");
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        if (functions->places[i] == NO_INDEX)
            continue;
        json_begin_object(json, NULL);
        json_string(json, "name", names_short(page->names, i));
        if (strcmp(names_short(page->names, i), names_long(page->names, i)) != 0)
            json_string(json, "full", names_long(page->names, i));
        json_integer(json, "group", definitions->functions[i].group);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_paths(struct json *json, const struct profile *profile, const struct kept *paths,
                      const struct kept *functions)
{
    json_begin_array(json, "paths");
    for (uint32_t i = 0; i < profile->path_count; i++) {
        const struct call_path *path = &profile->paths[i];
        if (paths->places[i] == NO_INDEX)
            continue;
        json_integer(json, NULL, path->parent == NO_INDEX ? 0 : paths->places[path->parent] + 1);
        json_integer(json, NULL, functions->places[path->function]);
        json_integer(json, NULL, path->role == ROLE_STARTUP);
    }
    json_end_array(json);
}

/* SUMS has a zeroed element for each that is kept, and is left so.  */
static void add_part(struct json *json, struct subtotaller *subtotaller, const struct part *part,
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
    json_begin_array(json, NULL);
    for (guint i = 0; i < touched->len; i++) {
        uint32_t place = g_array_index(touched, uint32_t, i);
        json_integer(json, NULL, place);
        json_integer(json, NULL, sums[place].calls);
        json_integer(json, NULL, sums[place].exclusive);
        json_integer(json, NULL, sums[place].inclusive);
        json_integer(json, NULL, sums[place].processes);
        sums[place] = (struct sum){0};
    }
    json_end_array(json);
}

static void add_figures(struct json *json, const char *name, const struct profile *profile,
                        const struct parts *parts, enum totals_key key, const struct kept *kept)
{
    struct subtotaller *subtotaller = subtotaller_new(profile, &(struct totals_query){.key = key});
    g_autofree struct sum *sums = g_new0(struct sum, kept->count);
    json_begin_array(json, name);
    for (guint i = 0; i < parts->list->len; i++)
        add_part(json, subtotaller, parts_at(parts, i), kept, sums);
    json_end_array(json);
    subtotaller_free(subtotaller);
}

static void add_active(struct json *json, const struct profile *profile, const struct parts *parts)
{
    json_begin_array(json, "active");
    for (guint i = 0; i < parts->list->len; i++) {
        const struct part *part = parts_at(parts, i);
        uint32_t active = 0;
        for (uint32_t member = 0; member < part->size; member++)
            active += profile->calls.of[part->members[member]].count > 0;
        json_integer(json, NULL, active);
    }
    json_end_array(json);
}

static void note_omitted(struct json *json, const char *key, const char *sentence, uint32_t count)
{
    g_autofree char *note = count ? g_strdup_printf(sentence, units_count(count).text) : NULL;
    json_string(json, key, note);
}

void data_add_calls(struct json *json, const struct page *page, const struct parts *parts,
                    uint32_t limit)
{
    const struct profile *profile = page->profile;
    struct kept groups = keep_all(profile->definitions->group_count);
    struct kept paths = keep_paths(profile, limit);
    struct kept functions = keep_functions(profile, &paths, limit);

    json_begin_object(json, "calls");
    json_begin_array(json, "groups");
    for (uint32_t i = 0; i < groups.count; i++)
        json_string(json, NULL, profile->definitions->groups[i].name);
    json_end_array(json);
    add_functions(json, page, &functions);
    add_paths(json, profile, &paths, &functions);
    add_figures(json, "byGroup", profile, parts, BY_GROUP, &groups);
    add_figures(json, "byFunction", profile, parts, BY_FUNCTION, &functions);
    add_figures(json, "byPath", profile, parts, BY_PATH, &paths);
    add_active(json, profile, parts);
    note_omitted(json, "functionsNote",
                 P_("To fit the page, the %s function with the least time is left out.",
                    "To fit the page, the %s functions with the least time are left out.",
                    functions.omitted),
                 functions.omitted);
    note_omitted(json, "pathsNote",
                 P_("To fit the page, the %s call path with the least time is left out.",
                    "To fit the page, the %s call paths with the least time are left out.",
                    paths.omitted),
                 paths.omitted);
    json_end_object(json);
    g_free(groups.places);
    g_free(paths.places);
    g_free(functions.places);
}
