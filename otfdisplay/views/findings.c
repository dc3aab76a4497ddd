/* The verdict and the findings of each input's report.  */
#include "otfdisplay/views/excerpt.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/i18n.h"

/* Says what the findings of INPUT do not cover.  Returns its report, or NULL.  */
static const struct report *introduce(const struct session *session, const struct input *input,
                                      struct section *section)
{
    const struct report *report = input_report(input, output_is_text(session));
    if (!report)
        excerpt_note_unrecorded(section, input, "--explain");
    else if (input_is_of_first_release(input))
        section_paragraph(
            section,
            _("%s was saved by otfutils 0.1.0, whose findings know neither phases nor "
              "threads' waits. What a change would gain is not recorded."),
            input->name);
    else if (input->saved && !report_find_section(report, "what_if"))
        section_paragraph(section,
                          _("%s was saved without --explain, so what a change would gain is not "
                            "recorded."),
                          input->name);
    if (report && session_selects(session))
        section_paragraph(section, _("The findings of %s are of all its processes."), input->label);
    section->summary_paragraphs = section->paragraphs->len;
    return report;
}

static void add_text(const struct session *session, const struct input *input, struct report *into)
{
    g_autofree char *title = session->inputs->len > 1
                                 ? g_strdup_printf(_("Findings in %s"), input->label)
                                 : g_strdup(_("Findings"));
    struct section *section = report_section(into, "findings", title);
    const struct report *report = introduce(session, input, section);
    if (!report)
        return;
    if (report->verdict)
        section_paragraph(section, "%s", report->verdict);
    guint count = report->findings->len, limit = session->settings.limit;
    for (guint i = 0; i < count && (!limit || i < limit); i++)
        section_paragraph(section, "%u. %s", i + 1,
                          g_array_index(report->findings, struct finding, i).sentence);
    if (limit && count > limit)
        section_paragraph(
            section,
            P_("%u more finding is not shown.", "%u more findings are not shown.", count - limit),
            count - limit);
    else if (!count && !report->verdict)
        section_paragraph(section, "%s", _("The report has no findings."));
}

static void add_data(const struct session *session, struct report *into)
{
    struct section *section = report_section(into, "findings", "");
    struct table *table = section_table(section, "findings", "");
    table_column(table, "rank", "", KIND_INTEGER);
    table_column(table, "seconds", "", KIND_SECONDS);
    table_column(table, "section", "", KIND_TEXT);
    table_column(table, "sentence", "", KIND_TEXT);
    if (session->inputs->len > 1)
        table_column(table, "input", "", KIND_NAME);
    for (guint side = 0; side < session->inputs->len; side++) {
        const struct input *input = session->inputs->pdata[side];
        const struct report *report = introduce(session, input, section);
        guint shown = report ? output_limit(session, table, report->findings->len) : 0;
        for (guint i = 0; i < shown; i++) {
            const struct finding *finding = &g_array_index(report->findings, struct finding, i);
            table_row(table);
            table_integer(table, i + 1);
            table_number(table, finding->seconds);
            table_text(table, finding->section);
            table_text(table, finding->sentence);
            if (session->inputs->len > 1)
                table_text(table, input->label);
        }
        if (report && report->verdict)
            section_paragraph(section, "%s", report->verdict);
    }
}

bool view_findings(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    if (!output_check(session, error) || !session_load(session, NEED_REPORT, error))
        return false;
    OUTPUT(output, session);
    if (output_is_text(session))
        for (guint i = 0; i < session->inputs->len; i++)
            add_text(session, session->inputs->pdata[i], output.report);
    else
        add_data(session, output.report);
    output_print(&output);
    return true;
}
