#include "otfprofile/serve/answers.h"

#include "otfprofile/html/timeline/search.h"
#include "otfprofile/html/timeline/tile.h"
#include "util/error.h"
#include "util/i18n.h"

/* These bound a tile's memory.  */
enum {
    MOST_ROWS = 512,
    MOST_PIXELS = 8192,
    MOST_CELLS = 1 << 20
};

static bool get_integer(const struct request *request, const char *name, uint64_t least,
                        uint64_t most, uint64_t *value, GError **error)
{
    const char *text = request_argument(request, name);
    if (parse_integer(text ? text : "", least, most, value, error))
        return true;
    g_prefix_error(error, "%s: ", name);
    return false;
}

/* A corrected time may lie before the first event.  */
static bool get_time(const struct timeline *timeline, const struct request *request,
                     const char *name, uint64_t *time, GError **error)
{
    const char *text = request_argument(request, name);
    bool negative = text && *text == '-';
    uint64_t origin = timeline->profile->origin, offset = 0;
    if (!parse_integer(text ? text + negative : "", 0, UINT64_MAX, &offset, error)) {
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    *time = negative ? origin - MIN(offset, origin) : add_saturating(origin, offset);
    return true;
}

/* The rows whose ids NAME lists; without it, all.  */
static GArray *get_rows(const struct timeline *timeline, const struct request *request,
                        const char *name, GError **error)
{
    const char *text = request_argument(request, name);
    g_autoptr(GArray) all = timeline_rows(timeline);
    if (!text)
        return g_steal_pointer(&all);
    struct idlist *list = NULL;
    bool valid = idlist_parse_option(&list, text, error);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; valid && i < all->len; i++) {
        uint32_t process = g_array_index(all, uint32_t, i);
        if (idlist_contains(list, timeline->profile->definitions->processes[process].id))
            g_array_append_val(rows, process);
    }
    idlist_free(list);
    if (valid && !rows->len)
        valid = fail(error, _("none of the chosen processes was read"));
    return valid ? g_steal_pointer(&rows) : NULL;
}

static GString *answer_page(void *data, G_GNUC_UNUSED const struct request *request,
                            G_GNUC_UNUSED GError **error)
{
    const GString *document = ((const struct site *)data)->document;
    return g_string_new_len(document->str, (gssize)document->len);
}

static GString *answer_data(void *data, const struct request *request, GError **error)
{
    const struct site *site = data;
    const char *time = request_argument(request, "time");
    struct interval interval = {0};
    if (time && !interval_parse(time, &interval, error))
        return NULL;
    g_autoptr(GArray) rows = get_rows(site->timeline, request, "processes", error);
    return rows ? site_narrow(site, &interval, rows, &request->watch, error) : NULL;
}

static GString *answer_tile(void *data, const struct request *request, GError **error)
{
    const struct timeline *timeline = ((const struct site *)data)->timeline;
    struct tick_range range = {0};
    uint64_t pixels = 0, counter = NO_INDEX;
    if (!get_time(timeline, request, "from", &range.from, error) ||
        !get_time(timeline, request, "to", &range.to, error) ||
        !get_integer(request, "pixels", 1, MOST_PIXELS, &pixels, error) ||
        (request_argument(request, "counter") &&
         !get_integer(request, "counter", 0, ALL_COUNTERS - 1, &counter, error)))
        return NULL;
    g_autoptr(GArray) rows = get_rows(timeline, request, "rows", error);
    if (!rows)
        return NULL;
    if (range.from >= range.to) {
        fail(error, _("the window must end after it begins"));
        return NULL;
    }
    if (rows->len > MOST_ROWS || rows->len * pixels > MOST_CELLS) {
        fail(error, _("a window may have at most %d rows, and %d pixels in all rows"), MOST_ROWS,
             MOST_CELLS);
        return NULL;
    }
    struct tile *tile = tile_for_screen(timeline, rows, range, (unsigned)pixels, (uint32_t)counter,
                                        &request->watch, error);
    if (!tile)
        return NULL;
    struct json json = {.text = g_string_new(NULL)};
    tile_write(&json, NULL, timeline, tile);
    tile_free(tile);
    return json.text;
}

/* As in the page: a whole name finds only itself, and any other text each name that holds it.  */
static bool *find_functions(const struct timeline *timeline, const char *text)
{
    uint32_t count = timeline->profile->definitions->function_count;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *wanted = g_utf8_strdown(valid, -1);
    g_autofree bool *equal = g_new0(bool, count + 1), *holding = g_new0(bool, count + 1);
    bool any_equal = false;
    for (uint32_t i = 0; i < count; i++) {
        const char *names[] = {names_short(timeline->names, i), names_long(timeline->names, i)};
        for (size_t form = 0; form < G_N_ELEMENTS(names); form++) {
            g_autofree char *readable = g_utf8_make_valid(names[form], -1);
            g_autofree char *name = g_utf8_strdown(readable, -1);
            any_equal |= (equal[i] |= strcmp(name, wanted) == 0);
            holding[i] |= strstr(name, wanted) != NULL;
        }
    }
    return any_equal ? g_steal_pointer(&equal) : g_steal_pointer(&holding);
}

static bool get_search(const struct timeline *timeline, const struct request *request,
                       struct call_search *search, GError **error)
{
    static const char *const goals[] = {
        [SEARCH_NEXT] = "next", [SEARCH_PREVIOUS] = "previous", [SEARCH_LONGEST] = "longest"};
    while (g_strcmp0(request_argument(request, "goal"), goals[search->goal]) != 0)
        if (search->goal++ == SEARCH_LONGEST)
            return fail(error, _("the goal must be 'next', 'previous' or 'longest'"));
    uint64_t id = 0, depth = 0;
    if (!get_integer(request, "id", 0, UINT32_MAX, &id, error) ||
        !get_integer(request, "depth", 0, UINT32_MAX, &depth, error) ||
        !get_time(timeline, request, "time", &search->from.begin, error))
        return false;
    search->from.process = definitions_find_process(timeline->profile->definitions, (uint32_t)id);
    search->from.depth = (uint32_t)depth;
    return true;
}

static GString *answer_search(void *data, const struct request *request, GError **error)
{
    const struct timeline *timeline = ((const struct site *)data)->timeline;
    const char *text = request_argument(request, "text");
    g_autoptr(GArray) rows = get_rows(timeline, request, "processes", error);
    g_autofree bool *functions = find_functions(timeline, text ? text : "");
    struct call_search search = {.functions = functions, .rows = rows};
    struct call found;
    if (!rows || !get_search(timeline, request, &search, error) ||
        !search_call(timeline, &search, &request->watch, &found, error))
        return NULL;
    struct json json = {.text = g_string_new(NULL)};
    search_write_call(&json, NULL, timeline, found);
    return json.text;
}

#define JSON "application/json"

const struct route site_routes[] = {
    {"/", "text/html; charset=utf-8", answer_page},
    {"/data", JSON, answer_data},
    {"/tile", JSON, answer_tile},
    {"/search", JSON, answer_search},
    {0},
};
