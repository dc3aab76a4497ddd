/* The flat profiles: by function, group and process.  */
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/i18n.h"

bool view_functions(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    if (session->settings.format == FORMAT_FOLDED)
        return view_folded(session, error);
    LISTING(listing);
    if (!listing_start(&listing, session, NULL, error))
        return false;
    listing_tally_functions(&listing, false);
    listing_add_functions(&listing);
    listing_sort(&listing);
    columns_print(&listing, "functions", _("Functions"));
    return true;
}

/* Tallies the functions that are wanted, by their process or else by their group.  */
static void tally_wanted(struct listing *listing, bool by_process)
{
    const struct catalog *catalog = listing->catalog;
    const struct definitions *definitions = catalog->definitions;
    g_autofree uint32_t *function_keys = g_new(uint32_t, definitions->function_count);
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        uint32_t key = by_process ? 0 : definitions->functions[i].group;
        function_keys[i] = naming_is_wanted(listing->session, i) ? key : NO_INDEX;
    }
    g_autofree uint32_t *keys = g_new(uint32_t, catalog->path_count);
    for (uint32_t i = 0; i < catalog->path_count; i++)
        keys[i] = function_keys[catalog->paths[i].function];
    listing_tally(listing, &(struct grouping){.key_count = by_process ? definitions->process_count
                                                                      : definitions->group_count,
                                              .keys = keys,
                                              .by_process = by_process,
                                              .joins_functions = true});
}

bool view_groups(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    LISTING(listing);
    if (!output_check(session, error) || !listing_start(&listing, session, NULL, error))
        return false;
    const struct definitions *definitions = listing.catalog->definitions;
    tally_wanted(&listing, false);
    for (uint32_t i = 0; i < definitions->group_count; i++)
        if (listing_has(&listing, i))
            listing_add(&listing, i, definitions->groups[i].name);
    listing_sort(&listing);
    columns_print(&listing, "groups", _("Function groups"));
    return true;
}

bool view_processes(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    LISTING(listing);
    if (!output_check(session, error) || !listing_start(&listing, session, NULL, error))
        return false;
    const struct catalog *catalog = listing.catalog;
    tally_wanted(&listing, true);
    /* A process without calls is listed too.  */
    for (unsigned m = 0; m < catalog->member_count; m++) {
        const struct member *member = &catalog->members[m];
        for (uint32_t i = 0; i < member->profile->definitions->process_count; i++)
            listing.sides[m % listing.side_count].of[member->processes[i]].used |=
                member->selected[i];
    }
    for (uint32_t i = 0; i < catalog->definitions->process_count; i++) {
        uint32_t parent = catalog->definitions->processes[i].parent;
        bool nested =
            output_is_text(session) && parent != NO_INDEX && listing_has(&listing, parent);
        if (listing_has(&listing, i))
            listing_add(&listing, i, naming_process(session, i))->family =
                nested ? parent : NO_INDEX;
    }
    listing_sort_tree(&listing);
    columns_print(&listing, "processes", _("Processes"));
    return true;
}
