#include "otfprofile/html/data.h"

#include "otfprofile/html/assets.h"
#include "otfprofile/html/parts.h"
#include "util/i18n.h"
#include "view/units.h"

enum {
    /* With the script and the style, a page stays below 10 MB.  */
    BUDGET = 9500000,
    /* The timeline gets what the figures leave.  */
    FIGURES_BUDGET = 7000000
};

enum {
    MOST_PARTS = 1024,
    FEWEST_PARTS = 16,
    MOST_CALLS = 32768,
    FEWEST_CALLS = 64,
    /* Of the figures of one call path on one process, with its share of the function's.  */
    BYTES_A_ROW = 64
};

static void add_language(struct json *json)
{
    struct scale scale = scale_for(KIND_COUNT, 0);
    json_string(json, "point", scale.point);
    json_string(json, "separator", scale.separator);
    json_begin_object(json, "texts");
    for (const char *const *message = page_messages; *message; message++)
        json_string(json, *message, _(*message));
    json_end_object(json);
}

/* What casts doubt on every view.  */
static void add_doubts(struct json *json, const struct page *page)
{
    const struct profile *profile = page->profile;
    json_begin_array(json, "doubts");
    if (diagnostics_worst(profile->diagnostics) == SEVERITY_DAMAGE)
        json_string(json, NULL, _("The trace is damaged: this shows only what could be read."));
    if (profile->definitions->resolution_assumed) {
        g_autofree char *text = g_strdup_printf(
            _("The trace does not say how fast its clock ticks, so all times assume %s ticks a "
              "second."),
            units_count(profile->definitions->ticks_per_second).text);
        json_string(json, NULL, text);
    }
    const struct section *shrunk = report_find_section(page->report, "shrunk");
    if (shrunk)
        json_string(json, NULL, shrunk->paragraphs->pdata[0]);
    json_end_array(json);
}

static bool has_unread_processes(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        if (!profile->selected[i] && profile->definitions->processes[i].stream != NO_INDEX)
            return true;
    return false;
}

/* The object is left open.  */
static struct json serialise(const struct page *page, const GArray *members, struct detail detail)
{
    const struct profile *profile = page->profile;
    struct json json = {.text = g_string_new(NULL)};
    struct parts parts = parts_cut(page, members, detail.parts);
    json_begin_object(&json, NULL);
    add_language(&json);
    json_string(&json, "version", PACKAGE_VERSION);
    json_integer(&json, "ticksPerSecond", profile->definitions->ticks_per_second);
    json_integer(&json, "interval", profile->end - profile->begin);
    json_bool(&json, "fromSummaries", profile->from_summaries);
    json_bool(&json, "served", page->kind != PAGE_FILE);
    json_bool(&json, "lacksProcesses", has_unread_processes(profile));
    add_doubts(&json, page);
    parts_describe(&json, page, &parts);
    data_add_report(&json, page);
    data_add_calls(&json, page, &parts, detail.calls);
    data_add_bins(&json, page);
    data_add_matrix(&json, page);
    parts_clear(&parts);
    return json;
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

GString *data_fit(struct page *page, GError **error)
{
    const struct profile *profile = page->profile;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        if (profile->selected[i] && profile->definitions->processes[i].kind != PROCESS_METRIC)
            g_array_append_val(members, i);
    struct totals_query query = {.key = BY_FUNCTION, .without_startup = true};
    g_autofree struct total *functions = totals_over_processes(profile, &query);
    page->outliers = outliers_find(profile, functions);

    size_t budget = page->timeline && page->kind == PAGE_FILE ? FIGURES_BUDGET : BUDGET;
    struct detail detail = likely_detail(profile, members->len, budget);
    struct json json = serialise(page, members, detail);
    while (json.text->len > budget && reduce(&detail)) {
        g_string_free(json.text, TRUE);
        json = serialise(page, members, detail);
    }
    if (!data_add_timeline(&json, page, BUDGET, error)) {
        g_string_free(json.text, TRUE);
        return NULL;
    }
    json_end_object(&json);
    return json.text;
}
