/* Who calls a function, and whom it calls.  */
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/i18n.h"

/* The calls of one function by another.  */
struct edge {
    uint32_t caller, callee;
};

enum relation {
    CALLER,
    SELF,
    CALLEE,
    RELATIONS
};

/* Adds the sides' tallies of edges after those of the functions, so that one table can show both.
 */
static GArray *tally_edges(struct listing *listing)
{
    const struct catalog *catalog = listing->catalog;
    uint32_t functions = catalog->definitions->function_count;
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    g_autofree uint32_t *function_keys = g_new(uint32_t, catalog->path_count);
    g_autofree uint32_t *edge_keys = g_new(uint32_t, catalog->path_count);
    struct idmap known = {0};
    for (uint32_t i = 0; i < catalog->path_count; i++) {
        const struct call_path *path = &catalog->paths[i];
        function_keys[i] = path->function;
        edge_keys[i] = NO_INDEX;
        if (path->parent == NO_INDEX)
            continue;
        struct edge edge = {catalog->paths[path->parent].function, path->function};
        edge_keys[i] = idmap_get(&known, idmap_pair(edge.caller, edge.callee));
        if (edge_keys[i] == NO_INDEX) {
            edge_keys[i] = functions + edges->len;
            idmap_set(&known, idmap_pair(edge.caller, edge.callee), edge_keys[i]);
            g_array_append_val(edges, edge);
        }
    }
    idmap_clear(&known);
    struct grouping grouping = {.key_count = functions + edges->len, .keys = function_keys};
    listing_tally(listing, &grouping);
    grouping.keys = edge_keys;
    grouping.recounts = true;
    listing_tally_more(listing, &grouping);
    return edges;
}

/* Gives each of the first COUNT entries, which are functions, its callers and callees.  A family is
   the function's place and the relation.  */
static void add_relatives(struct listing *listing, const GArray *edges, guint count)
{
    const struct session *session = listing->session;
    uint32_t functions = listing->catalog->definitions->function_count;
    g_autofree uint32_t *places = g_new0(uint32_t, functions);
    g_array_set_size(listing->entries, count);
    for (guint i = 0; i < count; i++) {
        places[listing_entry(listing, i)->key] = i + 1;
        listing_entry(listing, i)->family = i * RELATIONS + SELF;
    }
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        for (enum relation relation = CALLER; relation <= CALLEE; relation += CALLEE - CALLER) {
            uint32_t own = relation == CALLER ? edge->callee : edge->caller;
            uint32_t other = relation == CALLER ? edge->caller : edge->callee;
            if (places[own] && listing_has(listing, functions + i) &&
                !naming_matches(listing->catalog, session->settings.ignore, other))
                listing_add(listing, functions + i,
                            naming_function(session, other, listing->strings))
                    ->family = (places[own] - 1) * RELATIONS + relation;
        }
    }
    if (!listing->order.chosen)
        listing->order.metric.flavour = INCLUSIVE;
    listing_sort(listing);
}

/* For people: a mark on each function, and an empty row between them.  */
static void set_apart(struct listing *listing)
{
    g_autoptr(GArray) entries = listing->entries;
    listing->entries = g_array_sized_new(FALSE, FALSE, sizeof(struct entry), entries->len);
    for (guint i = 0; i < entries->len; i++) {
        struct entry *entry = &g_array_index(entries, struct entry, i);
        if (i && entry->family / RELATIONS != entry[-1].family / RELATIONS)
            listing_add(listing, NO_INDEX, NULL);
        g_autofree char *name =
            g_strconcat(entry->family % RELATIONS == SELF ? "*" : " ", entry->name, NULL);
        listing_add(listing, entry->key, g_string_chunk_insert(listing->strings, name))->family =
            entry->family;
    }
}

/* The entries are the functions, in their order.  */
static void print_relatives(struct listing *listing, const GArray *edges, const char *key)
{
    static const char *const relations[] = {"caller", "self", "callee"};
    bool text = output_is_text(listing->session);
    guint count = columns_limit(listing), omitted = listing->entries->len - count;
    g_autoptr(GArray) functions = g_array_copy(listing->entries);
    struct order order = listing->order;
    add_relatives(listing, edges, count);
    if (text)
        set_apart(listing);
    struct table *table =
        columns_begin(listing, key, _("Callers and callees"), listing->entries->len);
    if (!text) {
        table_column(table, "function", "", KIND_NAME);
        table_column(table, "relation", "", KIND_TEXT);
        table->omitted_rows = omitted;
    }
    for (guint i = 0; i < listing->shown; i++) {
        const struct entry *entry = columns_fill(listing, i);
        if (!text) {
            table_text(table,
                       g_array_index(functions, struct entry, entry->family / RELATIONS).name);
            table_text(table, relations[entry->family % RELATIONS]);
        }
    }
    listing->order = order;
    columns_describe(listing);
    if (count)
        table->caption = table_format(table, "%s %s", table->caption,
                                      _("Above a function (*) are its figures by caller; below are "
                                        "its callees' in its calls."));
    output_table(listing->session, table);
}

static bool start(struct listing *listing, struct session *session, GError **error)
{
    return output_check(session, error) && listing_start(listing, session, NULL, error) &&
           listing_check_paths(listing, error);
}

bool view_callers_callees(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    LISTING(listing);
    if (!start(&listing, session, error))
        return false;
    g_autoptr(GArray) edges = tally_edges(&listing);
    listing_add_functions(&listing);
    listing_sort(&listing);
    print_relatives(&listing, edges, "callers-callees");
    return true;
}

bool view_csingle(struct session *session, char **arguments, GError **error)
{
    LISTING(listing);
    if (!start(&listing, session, error))
        return false;
    uint32_t function = naming_find(listing.catalog, arguments, error);
    if (function == NO_INDEX)
        return false;
    g_autoptr(GArray) edges = tally_edges(&listing);
    listing_add(&listing, function, naming_function(session, function, listing.strings));
    print_relatives(&listing, edges, "csingle");
    return true;
}
