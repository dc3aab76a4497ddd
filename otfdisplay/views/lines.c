/* Calls by their place in the source: the call site, or else the function's own line.  */
#include "otfdisplay/data/sources.h"
#include "otfdisplay/data/spec.h"
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/error.h"
#include "util/i18n.h"

/* The calls of a function that are put down to one line.  */
struct location {
    uint32_t function;
    const struct source_line *line; /* NULL if it is not known */
    bool is_site;
};

static void add_sites(const struct member *member, const struct definitions *definitions,
                      struct idmap *keys, GArray *locations)
{
    const struct profile *profile = member->profile;
    for (uint32_t process = 0; process < profile->sites.process_count; process++) {
        const struct call_row *calls = profile->calls.of[process].data;
        FOR_EACH_ROW (struct site_row, site, &profile->sites, process) {
            uint32_t line = member->source_lines[site->source_line];
            struct location location = {member->functions[calls[site->row].function],
                                        &definitions->source_lines[line], true};
            if (idmap_get(keys, idmap_pair(location.function, line)) == NO_INDEX) {
                idmap_set(keys, idmap_pair(location.function, line), locations->len);
                g_array_append_val(locations, location);
            }
        }
    }
}

/* Returns the struct location of each key.  A function's own has the function's index.  */
static GArray *tally_locations(struct listing *listing)
{
    const struct catalog *catalog = listing->catalog;
    const struct definitions *definitions = catalog->definitions;
    GArray *locations = g_array_new(FALSE, FALSE, sizeof(struct location));
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        uint32_t source = definitions->functions[i].source;
        struct location own = {i, source == NO_INDEX ? NULL : &definitions->source_lines[source],
                               false};
        g_array_append_val(locations, own);
    }
    struct idmap site_keys = {0};
    for (unsigned m = 0; m < catalog->member_count; m++)
        add_sites(&catalog->members[m], definitions, &site_keys, locations);
    g_autofree uint32_t *keys = g_new(uint32_t, catalog->path_count);
    for (uint32_t i = 0; i < catalog->path_count; i++)
        keys[i] = catalog->paths[i].function;
    listing_tally(listing, &(struct grouping){
                               .key_count = locations->len, .keys = keys, .site_keys = &site_keys});
    idmap_clear(&site_keys);
    return locations;
}

static const char *location_name(struct listing *listing, const struct location *location)
{
    const char *name = naming_function(listing->session, location->function, listing->strings);
    bool text = output_is_text(listing->session);
    if (!location->line)
        return text ? listing_format(listing, _("%s, line not recorded"), name) : name;
    const char *file = location->line->file, *slash = strrchr(file, '/');
    const char *format =
        location->is_site ? N_("%s, called at line %u in \"%s\"") : N_("%s, line %u in \"%s\"");
    return listing_format(listing, text ? _(format) : format, name, location->line->line,
                          text && slash ? slash + 1 : file);
}

static bool is_listed(const struct listing *listing, const GArray *locations, uint32_t key)
{
    return listing_has(listing, key) &&
           naming_is_wanted(listing->session,
                            g_array_index(locations, struct location, key).function);
}

bool view_lines(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    LISTING(listing);
    if (!output_check(session, error) || !listing_start(&listing, session, NULL, error))
        return false;
    g_autoptr(GArray) locations = tally_locations(&listing);
    for (uint32_t key = 0; key < locations->len; key++)
        if (is_listed(&listing, locations, key))
            listing_add(&listing, key,
                        location_name(&listing, &g_array_index(locations, struct location, key)));
    listing_sort(&listing);
    columns_print(&listing, "lines", _("Source lines"));
    return true;
}

/* Puts the entries, whose families are their lines, among rows for the other lines up to COUNT.
   For people, several that share a line follow it.  */
static void interleave(struct listing *listing, guint count)
{
    listing_sort(listing);
    g_autoptr(GArray) entries = listing->entries;
    listing->entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    guint next = 0;
    for (uint32_t line = 1; line <= count; line++) {
        guint first = next;
        while (next < entries->len && g_array_index(entries, struct entry, next).family == line)
            next++;
        if (next == first || (next > first + 1 && output_is_text(listing->session)))
            listing_add(listing, NO_INDEX, NULL)->family = line;
        for (; first < next; first++)
            g_array_append_val(listing->entries, g_array_index(entries, struct entry, first));
    }
    for (; next < entries->len; next++)
        g_array_append_val(listing->entries, g_array_index(entries, struct entry, next));
}

static void print_source(struct listing *listing, const char *file, char **lines)
{
    bool text = output_is_text(listing->session);
    guint count = g_strv_length(lines);
    interleave(listing, count);
    /* The source shows the names, and needs the room.  */
    spec_find(listing->metrics, &(struct metric){.measure = MEASURE_NAME})->hidden |= text;
    struct table *table = columns_begin(listing, "source", file, listing->entries->len);
    table_column(table, "line", _("Line"), KIND_INTEGER);
    table_column(table, "source", _("Source"), KIND_NAME);
    for (guint i = 0; i < listing->shown; i++) {
        const struct entry *entry = columns_fill(listing, i);
        uint32_t line = entry->family;
        table_integer(table, line);
        if (text && (line > count || (i && entry[-1].family == line)))
            table_printf(table, "<%s>", entry->name);
        else
            table_text(table, line <= count ? lines[line - 1] : NULL);
        if (line > count)
            table->caption =
                _("The trace names lines past the end of this file, so it has changed.");
    }
    output_table(listing->session, table);
}

static bool show_file(struct listing *listing, const GArray *locations, const char *file,
                      GError **error)
{
    struct session *session = listing->session;
    g_auto(GStrv) lines =
        sources_read(file, session->settings.pathmaps,
                     listing->catalog->members[0].profile->definitions->path, error);
    if (!lines)
        return false;
    g_array_set_size(listing->entries, 0);
    for (uint32_t key = 0; key < locations->len; key++) {
        const struct location *location = &g_array_index(locations, struct location, key);
        if (location->line && strcmp(location->line->file, file) == 0 &&
            is_listed(listing, locations, key))
            listing_add(listing, key,
                        naming_function(session, location->function, listing->strings))
                ->family = MAX(location->line->line, 1);
    }
    print_source(listing, file, lines);
    return true;
}

static void add_file(GPtrArray *files, const char *file)
{
    if (!g_ptr_array_find_with_equal_func(files, file, g_str_equal, NULL))
        g_ptr_array_add(files, (void *)file);
}

/* The function's own file, or else those that call it; or the files of that name.  */
static bool find_files(const struct listing *listing, const GArray *locations, char **arguments,
                       GPtrArray *files, GError **error)
{
    g_autofree char *ending = g_strconcat("/", arguments[0], NULL);
    for (guint key = 0; key < locations->len; key++) {
        const struct source_line *line = g_array_index(locations, struct location, key).line;
        if (line && (strcmp(line->file, arguments[0]) == 0 || g_str_has_suffix(line->file, ending)))
            add_file(files, line->file);
    }
    if (files->len)
        return true;
    uint32_t function = naming_find(listing->catalog, arguments, error);
    if (function == NO_INDEX)
        return false;
    bool has_own = g_array_index(locations, struct location, function).line;
    for (guint key = 0; key < locations->len; key++) {
        const struct location *location = &g_array_index(locations, struct location, key);
        if (location->function == function && location->line && location->is_site != has_own)
            add_file(files, location->line->file);
    }
    return files->len ||
           fail(error,
                _("the trace has no source location for '%s'; trace a program built with -g"),
                arguments[0]);
}

bool view_source(struct session *session, char **arguments, GError **error)
{
    LISTING(listing);
    if (!output_check(session, error) || !listing_start(&listing, session, NULL, error))
        return false;
    g_autoptr(GArray) locations = tally_locations(&listing);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    bool shown = find_files(&listing, locations, arguments, files, error);
    for (guint i = 0; shown && i < files->len; i++)
        shown = show_file(&listing, locations, files->pdata[i], error);
    return shown;
}
