#include "otfprofile/html/data.h"

#include "otfprofile/html/assets.h"
#include "otfprofile/html/parts.h"
#include "util/i18n.h"
#include "view/units.h"

enum {
    MOST_PARTS = 1024,
    FEWEST_PARTS = 16,
    MOST_CALLS = 32768,
    FEWEST_CALLS = 64,
    /* Of the figures of one call path on one process, with its share of the function's.  */
    BYTES_A_ROW = 64
};

static void add_language(json_object *data)
{
    struct scale scale = scale_for(KIND_COUNT, 0);
    put_text(data, "point", scale.point);
    put_text(data, "separator", scale.separator);
    json_object *texts = put_object(data, "texts");
    for (const char *const *message = page_messages; *message; message++)
        put_text(texts, *message, _(*message));
}

static void add_run(json_object *data, const struct profile *profile)
{
    put_text(data, "version", PACKAGE_VERSION);
    put_integer(data, "ticksPerSecond", profile->definitions->ticks_per_second);
    put_integer(data, "interval", profile->end - profile->begin);
    put_flag(data, "fromSummaries", profile->from_summaries);
}

static GString *serialise(const struct page *page, const GArray *members, struct detail detail)
{
    json_object *data = json_object_new_object();
    struct parts parts = parts_cut(page, members, detail.parts);
    add_language(data);
    add_run(data, page->profile);
    parts_describe(data, page, &parts);
    data_add_report(data, page);
    data_add_calls(data, page, &parts, detail.calls);
    data_add_timeline(data, page, &parts);
    data_add_matrix(data, page);
    parts_clear(&parts);

    GString *text = g_string_new(NULL);
    const char *rest = json_object_to_json_string_ext(data, JSON_C_TO_STRING_NOSLASHESCAPE);
    for (const char *angle = NULL; (angle = strchr(rest, '<')); rest = angle + 1)
        g_string_append(g_string_append_len(text, rest, angle - rest), "\\u003c");
    g_string_append(text, rest);
    json_object_put(data);
    return text;
}

/* Halves the processes or the calls, whichever is easier to spare.  False if neither is left.  */
static bool reduce(struct detail *detail)
{
    bool parts_left = detail->parts > FEWEST_PARTS, calls_left = detail->calls > FEWEST_CALLS;
    if (parts_left && (!calls_left || detail->calls <= detail->parts * (MOST_CALLS / MOST_PARTS)))
        detail->parts = MAX(detail->parts / 2, FEWEST_PARTS);
    else if (calls_left)
        detail->calls = MAX(detail->calls / 2, FEWEST_CALLS);
    return parts_left || calls_left;
}

/* A guess that spares most retries.  */
static struct detail likely_detail(const struct profile *profile, uint32_t members, size_t budget)
{
    size_t rows = 0;
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        rows += profile->calls.of[i].count;
    rows /= MAX(members, 1);
    struct detail detail = {CLAMP(members, FEWEST_PARTS, MOST_PARTS),
                            CLAMP(profile->path_count, FEWEST_CALLS, MOST_CALLS)};
    while (MIN(detail.parts, members) * MIN(detail.calls, rows) * BYTES_A_ROW > budget &&
           reduce(&detail))
        continue;
    return detail;
}

GString *data_fit(const struct profile *profile, const struct names *names,
                  const struct report *report, const struct collection *bins, size_t budget)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        if (profile->selected[i] && profile->definitions->processes[i].kind != PROCESS_METRIC)
            g_array_append_val(members, i);
    struct totals_query query = {.key = BY_FUNCTION, .without_startup = true};
    g_autofree struct total *functions = totals_over_processes(profile, &query);
    struct page page = {profile, names, report, bins, functions, outliers_find(profile, functions)};

    struct detail detail = likely_detail(profile, members->len, budget);
    GString *text = serialise(&page, members, detail);
    while (text->len > budget && reduce(&detail)) {
        g_string_free(text, TRUE);
        text = serialise(&page, members, detail);
    }
    return text;
}
