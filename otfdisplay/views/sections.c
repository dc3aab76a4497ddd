/* The views that show a part of otfprofile's report.  */
#include "otfdisplay/views/excerpt.h"
#include "otfdisplay/views/join.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/i18n.h"

static bool is_about_causes(const struct section *section, const struct table *table)
{
    return strcmp(section->key, "causes") == 0 || strstr(table->key, "cause") ||
           strstr(table->key, "delay") || strstr(table->key, "idle");
}

static bool is_about_waits(const struct section *section, const struct table *table)
{
    return !is_about_causes(section, table);
}

static const struct topic efficiency = {
    "efficiency",
    N_("Efficiency"),
    {"efficiency", "devices"},
    .nothing = N_("The run uses neither MPI nor threads nor devices, so it has no efficiencies."),
    .follows_profile = true};
static const struct topic waits = {
    "waits",
    N_("Wait states"),
    {"waits"},
    "--waits",
    true,
    N_("The run has no communication or synchronisation that could be searched for waits."),
    true,
    is_about_waits};
static const struct topic causes = {
    "causes",
    N_("Causes of waiting"),
    {"waits", "causes"},
    "--waits",
    true,
    N_("The run has no communication or synchronisation that could be searched for waits."),
    .takes = is_about_causes};
static const struct topic critical_path = {"critical-path",
                                           N_("Critical path"),
                                           {"critical_path"},
                                           "--waits",
                                           true,
                                           .nothing = N_("No critical path was found.")};
static const struct topic phases = {
    "phases", N_("Phases"), {"phases"}, "--phases", .nothing = N_("No phases were found.")};

static bool all_say(const GPtrArray *sections, const char *paragraph)
{
    for (guint i = 0; i < sections->len; i++)
        if (!g_ptr_array_find_with_equal_func(((struct section *)sections->pdata[i])->paragraphs,
                                              paragraph, g_str_equal, NULL))
            return false;
    return true;
}

/* What all inputs say alike is said once; the rest gets the input's label.  With SUMMARY, only the
   summary's paragraphs, and else only the others.  */
static void join_paragraphs(const struct session *session, const GPtrArray *sections,
                            struct section *joined, bool summary)
{
    for (guint side = 0; side < sections->len; side++) {
        const struct section *own = sections->pdata[side];
        for (guint i = 0; i < own->paragraphs->len; i++) {
            const char *paragraph = own->paragraphs->pdata[i];
            if ((i < own->summary_paragraphs) != summary)
                continue;
            if (!all_say(sections, paragraph))
                section_paragraph(joined, "%s: %s", session->catalog->members[side].input->label,
                                  paragraph);
            else if (side == 0)
                section_paragraph(joined, "%s", paragraph);
        }
    }
}

/* SECTIONS has one for each input.  */
static void join_sections(const struct session *session, const GPtrArray *sections,
                          struct section *joined)
{
    join_paragraphs(session, sections, joined, true);
    joined->summary_paragraphs = joined->paragraphs->len;
    join_paragraphs(session, sections, joined, false);
    if (session->settings.comparison >= COMPARE_DELTA)
        section_paragraph(joined,
                          session->settings.comparison == COMPARE_DELTA
                              ? _("Later inputs show their difference from %s.")
                              : _("Later inputs are divided by %s."),
                          session->catalog->members->input->label);
    g_autofree const struct table **tables = g_new(const struct table *, sections->len);
    for (guint side = 0; side < sections->len; side++) {
        const struct section *own = sections->pdata[side];
        for (guint i = 0; i < own->tables->len; i++) {
            const char *key = ((const struct table *)own->tables->pdata[i])->key;
            if (section_find_table(joined, key))
                continue;
            for (guint other = 0; other < sections->len; other++)
                tables[other] = section_find_table(sections->pdata[other], key);
            join_tables(session, tables, joined);
        }
    }
}

static void note_selection(const struct session *session, struct section *section)
{
    if (session_selects(session))
        output_caveat(section, "%s",
                      _("These figures are of the whole run. The selection only "
                        "hides the rows of other processes."));
}

static bool show_topic(struct session *session, const struct topic *topic, GError **error)
{
    LISTING(listing);
    if (!output_check(session, error) || !listing_start_bare(&listing, session, NEED_REPORT, error))
        return false;
    OUTPUT(output, session);
    const struct catalog *catalog = listing.catalog;
    struct report *parts = catalog->member_count > 1 ? report_new("", NULL) : output.report;
    struct section *section = NULL;
    for (unsigned i = 0; i < catalog->member_count; i++)
        section = excerpt_add(parts, &listing, &catalog->members[i], topic,
                              excerpt_can_translate(session));
    if (parts != output.report) {
        section = report_section(output.report, topic->key, _(topic->title));
        join_sections(session, parts->sections, section);
        report_free(parts);
    }
    if (!topic->follows_profile)
        note_selection(session, section);
    output_print(&output);
    return true;
}

bool view_efficiency(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    return show_topic(session, &efficiency, error);
}

bool view_waits(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    return show_topic(session, &waits, error);
}

bool view_causes(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    return show_topic(session, &causes, error);
}

bool view_critical_path(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    return show_topic(session, &critical_path, error);
}

bool view_phases(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    return show_topic(session, &phases, error);
}
