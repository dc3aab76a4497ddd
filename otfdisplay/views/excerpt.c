#include "otfdisplay/views/excerpt.h"

#include "analysis/analysis.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "util/i18n.h"

struct excerpt {
    struct listing *listing;
    const struct member *member;
    const struct topic *topic;
    /* From the names in the report to the catalog's functions and the member's processes, each
       plus one.  */
    GHashTable *functions, *processes;
    struct section *section;
};

bool excerpt_can_translate(const struct session *session)
{
    for (guint i = 0; i < session->inputs->len; i++)
        if (((const struct input *)session->inputs->pdata[i])->saved)
            return false;
    return output_is_text(session);
}

void excerpt_note_unrecorded(struct section *section, const struct input *input, const char *option)
{
    if (input->trace)
        section_paragraph(section,
                          _("This is not recorded in %s, which has statistics but no events."),
                          input->name);
    else
        section_paragraph(section,
                          _("This is not recorded in %s. Save it again with otfprofile --json %s, "
                            "or name the trace."),
                          input->name, option);
    section->summary_paragraphs = section->paragraphs->len;
}

/* NO_INDEX unless CELL holds one of the names in INDEXES.  */
static uint32_t look_up(GHashTable *indexes, const struct cell *cell)
{
    return cell->type == CELL_TEXT ? GPOINTER_TO_UINT(g_hash_table_lookup(indexes, cell->text)) - 1
                                   : NO_INDEX;
}

static bool is_wanted(const struct excerpt *excerpt, const struct table *table, size_t row)
{
    const struct session *session = excerpt->listing->session;
    /* Only the columns that a row starts with say what it is about.  */
    for (size_t i = 0;
         i < table_column_count(table) && kind_is_text(table_column_at(table, i)->kind); i++) {
        const char *key = table_column_at(table, i)->key;
        uint32_t function = look_up(excerpt->functions, table_cell(table, row, i));
        uint32_t process = look_up(excerpt->processes, table_cell(table, row, i));
        if (strcmp(key, "function") == 0 &&
            (function == NO_INDEX ? session->settings.focus->len > 0
                                  : !naming_is_wanted(session, function)))
            return false;
        if (strcmp(key, "process") == 0 && process != NO_INDEX &&
            !excerpt->member->selected[process])
            return false;
    }
    return true;
}

static void copy_row(const struct excerpt *excerpt, const struct table *from, size_t row,
                     struct table *to)
{
    table_row(to)->depth = table_depth(from, row);
    for (size_t i = 0; i < table_column_count(from); i++) {
        const struct cell *cell = table_cell(from, row, i);
        uint32_t function = g_str_has_suffix(table_column_at(from, i)->key, "function")
                                ? look_up(excerpt->functions, cell)
                                : NO_INDEX;
        if (function == NO_INDEX)
            table_copy_cell(to, cell);
        else
            table_text(to, naming_function(excerpt->listing->session, function,
                                           excerpt->listing->strings));
    }
}

/* A chart of one series becomes a table with bars.  Others, such as a matrix, are left out.  */
static bool is_tabular(const struct table *table)
{
    unsigned series = 0;
    for (size_t i = 0; i < table_column_count(table); i++)
        series += table_column_at(table, i)->plot == PLOT_VALUE;
    return !table->summary_only && table->chart != CHART_HEAT_MAP &&
           (!table->chart_only || series == 1);
}

static void copy_table(const struct excerpt *excerpt, const struct table *from)
{
    const struct session *session = excerpt->listing->session;
    struct table *to = section_table(excerpt->section, from->key, from->title);
    to->caption = from->caption ? table_format(to, "%s", from->caption) : NULL;
    to->omitted_rows = from->omitted_rows;
    for (size_t i = 0; i < table_column_count(from); i++) {
        const struct column *model = table_column_at(from, i);
        struct column *column = table_column(to, model->key, model->title, model->kind);
        column->unit = model->unit ? table_format(to, "%s", model->unit) : NULL;
        column->bar = model->bar || (from->chart_only && model->plot == PLOT_VALUE);
        column->bar_full = model->bar_full;
        column->detail = model->detail;
    }
    /* Several inputs are limited once they are joined.  */
    uint32_t limit = session->inputs->len == 1 ? session->settings.limit : 0;
    for (size_t row = 0; row < table_row_count(from); row++) {
        if (!is_wanted(excerpt, from, row))
            continue;
        if (limit && table_row_count(to) == limit)
            to->omitted_rows++;
        else
            copy_row(excerpt, from, row, to);
    }
}

static void copy_paragraphs(const struct section *from, struct section *to)
{
    for (guint i = 0; i < from->paragraphs->len; i++)
        (i < from->summary_paragraphs ? output_caveat : section_paragraph)(
            to, "%s", (const char *)from->paragraphs->pdata[i]);
}

/* The sentences come from WORDS, and the tables from NUMBERS.  Returns whether there was any.  */
static bool copy_sections(const struct excerpt *excerpt, const struct report *words,
                          const struct report *numbers)
{
    const struct topic *topic = excerpt->topic;
    bool any = false;
    for (const char *const *key = topic->sections; *key; key++) {
        const struct section *section = report_find_section(words, *key);
        if (section)
            copy_paragraphs(section, excerpt->section);
        any |= section != NULL;
        section = report_find_section(numbers, *key);
        for (guint i = 0; section && i < section->tables->len; i++)
            if (is_tabular(section->tables->pdata[i]) &&
                (!topic->takes || topic->takes(section, section->tables->pdata[i])))
                copy_table(excerpt, section->tables->pdata[i]);
    }
    return any;
}

static void index_names(struct excerpt *excerpt, const struct names *names)
{
    const struct definitions *definitions = excerpt->member->profile->definitions;
    for (uint32_t i = 0; i < definitions->function_count; i++)
        g_hash_table_insert(excerpt->functions, (void *)names_short(names, i),
                            GUINT_TO_POINTER(excerpt->member->functions[i] + 1));
    for (uint32_t i = 0; i < definitions->process_count; i++)
        g_hash_table_insert(excerpt->processes, (void *)names_process(names, i),
                            GUINT_TO_POINTER(i + 1));
}

/* Of the selected processes, as far as the profile alone tells.  */
static struct report *report_selection(const struct member *member, const struct names *names)
{
    struct profile *subset = profile_subset(member->profile, member->selected);
    struct report *report = analysis_report(subset, names, &input_analysis_options);
    profile_free_subset(subset);
    return report;
}

/* Returns whether the report has any of the topic's sections.  */
static bool copy_topic(struct excerpt *excerpt, const struct report *whole, bool translated)
{
    const struct topic *topic = excerpt->topic;
    const struct saved *saved = excerpt->member->input->saved;
    /* What needs no option is worked out anew from an old profile, whose report may be wrong.  */
    bool renewed = topic->follows_profile &&
                   (session_selects(excerpt->listing->session) ||
                    (!topic->option && (!whole || (saved && saved->is_first_release))));
    locale_t language = translated ? NULL : i18n_suspend();
    struct names *names = names_new(excerpt->member->profile->definitions);
    struct report *own = renewed ? report_selection(excerpt->member, names) : NULL;
    if (language)
        i18n_resume(language);
    G_GNUC_UNUSED g_autoptr(GHashTable) functions = excerpt->functions =
        g_hash_table_new(g_str_hash, g_str_equal);
    G_GNUC_UNUSED g_autoptr(GHashTable) processes = excerpt->processes =
        g_hash_table_new(g_str_hash, g_str_equal);
    index_names(excerpt, names);
    bool any = copy_sections(excerpt, own && !topic->option ? own : whole, own ? own : whole);
    report_free(own);
    names_free(names);
    return any;
}

struct section *excerpt_add(struct report *into, struct listing *listing,
                            const struct member *member, const struct topic *topic, bool translated)
{
    struct section *section = report_section(into, topic->key, _(topic->title));
    const struct input *input = member->input;
    const struct report *whole = input_report(input, translated);
    if (member->profile->from_summaries ||
        (topic->option &&
         !(whole && (topic->needs_waits ? member->profile->has_waits
                                        : report_find_section(whole, *topic->sections) != NULL)))) {
        excerpt_note_unrecorded(section, input, topic->option ? topic->option : "");
        return section;
    }
    struct excerpt excerpt = {listing, member, topic, .section = section};
    bool any = copy_topic(&excerpt, whole, translated);
    const struct definitions *definitions = member->profile->definitions;
    if (!topic->option && !member->profile->has_thread_times &&
        (definitions_have(definitions, PROCESS_THREAD) ||
         definitions_have(definitions, PROCESS_DEVICE)))
        output_caveat(section,
                      _("How threads and devices were used is not recorded in %s. Save it again, "
                        "or name the trace."),
                      input->name);
    else if (!any)
        section_paragraph(section, "%s", _(topic->nothing));
    if (topic->needs_waits && input_is_of_first_release(input))
        output_caveat(section,
                      _("%s was saved by otfutils 0.1.0. Delay costs, and the "
                        "waits of threads, devices, one-sided calls and "
                        "non-blocking collectives, are not recorded in it."),
                      input->name);
    return section;
}
