/* The call paths: as a tree, and as folded stacks.  */
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/text.h"

enum path_state {
    HIDDEN,
    LEADS_TO_FOCUS,
    IN_FOCUS,
    IGNORED
};

/* By path.  A function's callees are in the focus, or ignored, if it is.  */
static uint8_t *filter_paths(const struct listing *listing)
{
    const struct catalog *catalog = listing->catalog;
    const struct settings *settings = &listing->session->settings;
    g_autofree uint8_t *functions = g_new(uint8_t, catalog->definitions->function_count);
    for (uint32_t i = 0; i < catalog->definitions->function_count; i++) {
        functions[i] = naming_is_wanted(listing->session, i) ? IN_FOCUS : HIDDEN;
        if (naming_matches(catalog, settings->ignore, i))
            functions[i] = IGNORED;
    }
    uint8_t *states = g_new(uint8_t, catalog->path_count);
    for (uint32_t i = 0; i < catalog->path_count; i++) {
        const struct call_path *path = &catalog->paths[i];
        states[i] = functions[path->function];
        if (path->parent != NO_INDEX)
            states[i] = MAX(states[i], states[path->parent]);
    }
    for (uint32_t i = catalog->path_count; i-- > 0;) {
        uint32_t parent = catalog->paths[i].parent;
        if (parent != NO_INDEX && states[parent] == HIDDEN && listing_has(listing, i) &&
            (states[i] == IN_FOCUS || states[i] == LEADS_TO_FOCUS))
            states[parent] = LEADS_TO_FOCUS;
    }
    return states;
}

/* Returns the states of the paths.  */
static uint8_t *add_paths(struct listing *listing)
{
    const struct catalog *catalog = listing->catalog;
    g_autofree uint32_t *keys = g_new(uint32_t, catalog->path_count);
    for (uint32_t i = 0; i < catalog->path_count; i++)
        keys[i] = i;
    listing_tally(listing, &(struct grouping){
                               .key_count = catalog->path_count, .keys = keys, .is_tree = true});
    /* At the very start of an interval, a call that takes no time may be made by one that has none
       left.  */
    for (unsigned side = 0; side < listing->side_count; side++) {
        struct tally *tallies = listing->sides[side].of;
        for (uint32_t i = catalog->path_count; i-- > 0;)
            if (tallies[i].used && catalog->paths[i].parent != NO_INDEX)
                tallies[catalog->paths[i].parent].used = true;
    }
    uint8_t *states = filter_paths(listing);
    for (uint32_t i = 0; i < catalog->path_count; i++) {
        const struct call_path *path = &catalog->paths[i];
        if (listing_has(listing, i) && states[i] != HIDDEN && states[i] != IGNORED)
            listing_add(listing, i,
                        naming_function(listing->session, path->function, listing->strings))
                ->family = path->parent;
    }
    if (!listing->order.chosen)
        listing->order.metric.flavour = INCLUSIVE;
    listing_sort_tree(listing);
    return states;
}

bool view_calltree(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    if (session->settings.format == FORMAT_FOLDED)
        return view_folded(session, error);
    LISTING(listing);
    if (!listing_start(&listing, session, NULL, error) || !listing_check_paths(&listing, error))
        return false;
    g_free(add_paths(&listing));
    struct table *table =
        columns_begin(&listing, "calltree", _("Call tree"), columns_limit(&listing));
    if (!output_is_text(session))
        table_column(table, "depth", "", KIND_INTEGER);
    for (guint i = 0; i < listing.shown; i++) {
        const struct entry *entry = columns_fill(&listing, i);
        if (!output_is_text(session))
            table_integer(table, entry->depth);
    }
    columns_describe(&listing);
    output_table(session, table);
    return true;
}

/* The exclusive flavour of the first chosen metric that adds up.  */
static bool find_weight(const struct listing *listing, struct metric *weight, GError **error)
{
    for (guint i = 0; i < listing->metrics->len; i++) {
        *weight = g_array_index(listing->metrics, struct metric, i);
        weight->flavour = EXCLUSIVE;
        weight->percent = false;
        if (!weight->hidden && measures[weight->measure].adds)
            return true;
    }
    return fail(error,
                _("folded stacks need a metric that adds up: time, calls, wait or a counter"));
}

/* Adds a blank and a whole number for each side.  Returns whether any is more than 0.  */
static bool append_weights(GString *line, const struct listing *listing,
                           const struct metric *weight, uint32_t path)
{
    bool in_nanoseconds = measures[weight->measure].kind == KIND_SECONDS &&
                          listing->session->settings.unit != UNIT_TICKS;
    bool any = false;
    for (unsigned side = 0; side < listing->side_count; side++) {
        const struct tallies *tallies = &listing->sides[side];
        long double number = metric_value(weight, UNIT_TICKS, tallies, path).number;
        if (in_nanoseconds)
            number = number * 1e9L / tallies->ticks_per_second;
        uint128 whole = number > 0 && number < 0x1p127L ? (uint128)(number + 0.5L) : 0;
        g_string_append(g_string_append_c(line, ' '), number_decimal(whole).text);
        any |= whole > 0;
    }
    return any;
}

bool view_folded(struct session *session, GError **error)
{
    LISTING(listing);
    struct metric weight = {0};
    if (!listing_start(&listing, session, NULL, error) || !listing_check_paths(&listing, error) ||
        !find_weight(&listing, &weight, error))
        return false;
    g_autofree uint8_t *states = add_paths(&listing);
    g_autofree size_t *lengths = g_new0(size_t, listing.entries->len + 1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < listing.entries->len; i++) {
        const struct entry *entry = listing_entry(&listing, i);
        g_autofree char *frame = g_strdelimit(text_printable(entry->name), ";", ':');
        g_string_append(g_string_truncate(line, lengths[entry->depth]), entry->depth ? ";" : "");
        lengths[entry->depth + 1] = g_string_append(line, frame)->len;
        if (states[entry->key] == IN_FOCUS && append_weights(line, &listing, &weight, entry->key))
            (void)puts(line->str);
    }
    return true;
}
