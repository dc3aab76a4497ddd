#include "otfprofile/report/latex.h"

#include <math.h>

#include "otfprofile/report/latex-chart.h"
#include "otfprofile/report/latex-preamble.h"
#include "otfprofile/report/latex-table.h"
#include "otfprofile/report/latex-text.h"
#include "util/i18n.h"

#define FONT_SIZE 10.0
#define LINE_HEIGHT 12.0
#define HEADING_HEIGHT 40.0
/* A table with more rows stands behind the analyses.  */
#define LONG_TABLE_ROWS 25
/* A longer text need not stay on one page.  */
#define LONG_TEXT_HEIGHT 200.0
/* With more, the chart of the run would leave the first page.  */
#define FIRST_PAGE_FINDINGS 7U
#define FACT_GAP 10.0
#define WIDEST_FACT_LABEL 130.0
#define LAST_SECOND_OF_9999 253402300799

static bool is_in_section(const struct table *table)
{
    return !table->summary_only && table_row_count(table) > 0;
}

static bool is_long(const struct table *table)
{
    return is_in_section(table) && table_row_count(table) > LONG_TABLE_ROWS &&
           !(table->chart_only && latex_has_chart(table));
}

static GPtrArray *long_tables(const GPtrArray *sections)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < sections->len; i++) {
        const GPtrArray *tables = ((const struct section *)sections->pdata[i])->tables;
        for (guint j = 0; j < tables->len; j++)
            if (is_long(tables->pdata[j]))
                g_ptr_array_add(found, tables->pdata[j]);
    }
    return found;
}

/* What a report's pages hold after the first.  The long tables are one more section.  */
struct contents {
    GPtrArray *sections, *long_tables;
};

static guint count_tables(const struct section *section)
{
    guint count = 0;
    for (guint i = 0; i < section->tables->len; i++)
        count += is_in_section(section->tables->pdata[i]);
    return count;
}

/* The sections that have anything to show.  */
static GPtrArray *shown_sections(const struct report *report)
{
    GPtrArray *shown = g_ptr_array_new();
    for (guint i = 0; i < report->sections->len; i++) {
        struct section *section = report->sections->pdata[i];
        if (section->paragraphs->len > 0 || count_tables(section) > 0)
            g_ptr_array_add(shown, section);
    }
    return shown;
}

static bool has_heading(const struct section *section, const struct table *table)
{
    return is_in_section(table) && count_tables(section) > 1;
}

static char *today(void)
{
    const char *epoch = g_getenv("SOURCE_DATE_EPOCH");
    uint64_t seconds = 0;
    g_autoptr(GDateTime) now = epoch && parse_integer(epoch, 0, LAST_SECOND_OF_9999, &seconds, NULL)
                                   ? g_date_time_new_from_unix_utc((gint64)seconds)
                                   : g_date_time_new_now_local();
    return g_date_time_format(now, "%F");
}

static void write_title(FILE *stream, const struct report *report)
{
    g_autofree char *date = today();
    g_autofree char *title = g_strjoin(": ", report->title, report->subject, NULL);
    latex_printf(stream, "\\hypersetup{pdfcreator={" PACKAGE_STRING "},pdftitle=");
    latex_label(stream, title, FONT_SIZE, LATEX_LINE_WIDTH);
    latex_printf(stream, "}\n\\begin{document}\n\\raggedright\n\\footer{");
    latex_label(stream, title, FONT_SIZE, LATEX_LINE_WIDTH);
    latex_text_between(stream, "}\n{\\headingfont\\huge ", report->title, "}\\hfill\n");
    latex_printf(stream, "{\\small\\color{muted}" PACKAGE_STRING ", %s}\\par\n", date);
    if (report->subject)
        latex_text_between(stream, "{\\large ", report->subject, "\\par}\n");
    latex_printf(stream, "\\vspace{-8pt}\\textcolor{accent}{\\rule{\\linewidth}{0.8pt}}\\par\n");
}

/* In two columns, if each fact fits on its line there.  */
static void write_facts(FILE *stream, const GArray *facts)
{
    double labels = 0;
    double values = 0;
    for (guint i = 0; i < facts->len; i++) {
        const struct fact *fact = &g_array_index(facts, struct fact, i);
        labels = fmax(labels, latex_width(fact->label, FONT_SIZE));
        values = fmax(values, latex_width(fact->value, FONT_SIZE));
    }
    labels = fmin(labels, WIDEST_FACT_LABEL) + FACT_GAP;
    guint columns = labels + values + FACT_GAP <= LATEX_LINE_WIDTH / 2 ? 2 : 1;
    guint lines = (facts->len + columns - 1) / columns;
    latex_printf(stream, "{\\parskip0pt\\lineskip0pt\\def\\factwidth{%spt}\n",
                 latex_real(LATEX_LINE_WIDTH / columns).text);
    for (guint line = 0; line < lines; line++) {
        for (guint i = line; i < facts->len; i += lines) {
            const struct fact *fact = &g_array_index(facts, struct fact, i);
            latex_printf(stream, "\\fact{%spt}", latex_real(labels).text);
            latex_text_between(stream, "{", fact->label, "}");
            latex_text_between(stream, "{", fact->value, "}");
        }
        latex_printf(stream, "\\par\n");
    }
    latex_printf(stream, "}\n");
}

static void write_summary_heading(FILE *stream, const char *title, double height)
{
    latex_printf(stream, "\\need{%spt}", latex_real(HEADING_HEIGHT + height).text);
    latex_text_between(stream, "\\subsection*{", title, "}\n");
}

static void write_reference(FILE *stream, const GPtrArray *sections, const char *key)
{
    for (guint i = 0; i < sections->len; i++)
        if (g_strcmp0(((const struct section *)sections->pdata[i])->key, key) == 0) {
            g_autofree char *reference = g_strdup_printf(_("(Section %u)"), i + 1);
            latex_printf(stream, " \\hyperref[part%u]", i + 1);
            latex_text_between(stream, "{\\mbox{\\textcolor{muted}{", reference, "}}}");
            return;
        }
}

/* Those from FIRST up to END.  */
static void write_findings(FILE *stream, const char *title, const GArray *findings, guint first,
                           guint end, const GPtrArray *sections)
{
    if (first >= end)
        return;
    write_summary_heading(stream, title, 3 * LINE_HEIGHT);
    latex_printf(stream, "\\begin{points}\n");
    for (guint i = first; i < end; i++) {
        const struct finding *finding = &g_array_index(findings, struct finding, i);
        latex_printf(stream, "\\item[%u.] ", i + 1);
        latex_text(stream, finding->sentence);
        write_reference(stream, sections, finding->section);
        latex_printf(stream, "\n");
    }
    latex_printf(stream, "\\end{points}\n");
}

static void write_summary_tables(FILE *stream, const struct section *section)
{
    for (guint i = 0; i < section->tables->len; i++) {
        const struct table *table = section->tables->pdata[i];
        if (table->summary_rows > 0 && table_row_count(table) > 0) {
            size_t rows = MIN(table->summary_rows, table_row_count(table));
            write_summary_heading(stream, table->title, latex_table_start_height(rows));
            latex_table(stream, table, PART_SUMMARY);
        }
    }
}

/* The chart of the run over time, under what its section has to say in a summary.  */
static void write_overview(FILE *stream, const struct section *section)
{
    for (guint i = 0; i < section->tables->len; i++) {
        const struct table *table = section->tables->pdata[i];
        if (table->chart != CHART_OVER_TIME || !latex_has_chart(table))
            continue;
        write_summary_heading(stream, table->title, latex_chart_height(table));
        latex_text_between(stream, "\\note{", table->caption, "}\\nobreak\n");
        latex_chart(stream, table);
        for (size_t j = 0; j < MIN(section->summary_paragraphs, section->paragraphs->len); j++)
            latex_text_between(stream, "", section->paragraphs->pdata[j], " ");
        latex_printf(stream, "\\par\n");
    }
}

static void write_health(FILE *stream, const GPtrArray *health)
{
    write_summary_heading(stream, _("Trace health"), 2 * LINE_HEIGHT);
    if (health->len == 0) {
        latex_text_between(stream, "", _("No problems were found in the trace."), "\\par\n");
        return;
    }
    latex_printf(stream, "\\begin{points}\n");
    for (guint i = 0; i < health->len; i++)
        latex_text_between(stream, "\\item[\\textbullet] ", health->pdata[i], "\n");
    latex_printf(stream, "\\end{points}\n");
}

/* \tableofcontents would grow in the second pass, and move the pages that it has just listed.  */
static void write_contents(FILE *stream, const struct contents *contents)
{
    const GPtrArray *sections = contents->sections;
    if (sections->len == 0)
        return;
    latex_printf(stream, "\\ifnum\\value{page}=1 \\newpage\\fi\\need{100pt}\n");
    latex_text_between(stream, "\\section*{", _("Contents"), "}\n");
    for (guint i = 1; i <= sections->len; i++) {
        const struct section *section = sections->pdata[i - 1];
        latex_printf(stream, "\\smallskip\\entry{0pt}{part%u}{\\bfseries%u}", i, i);
        latex_text_between(stream, "{\\bfseries ", section->title, "}\n");
        guint number = 0;
        for (guint j = 0; j < section->tables->len; j++) {
            const struct table *table = section->tables->pdata[j];
            if (!has_heading(section, table))
                continue;
            number++;
            latex_printf(stream, "\\entry{2.9em}{part%u.%u}{%u.%u}", i, number, i, number);
            latex_text_between(stream, "{", table->title, "}\n");
        }
    }
    if (contents->long_tables->len > 0) {
        latex_printf(stream, "\\smallskip\\entry{0pt}{long}{\\bfseries%u}", sections->len + 1);
        latex_text_between(stream, "{\\bfseries ", _("Long tables"), "}\n");
    }
}

static double text_height(const char *text)
{
    return text ? LINE_HEIGHT * (1.5 + floor(latex_width(text, FONT_SIZE) / LATEX_LINE_WIDTH)) : 0;
}

/* What must share a page with the table's heading.  */
static double table_start_height(const struct table *table)
{
    return HEADING_HEIGHT + text_height(table->caption) +
           (latex_has_chart(table) ? latex_chart_height(table)
                                   : latex_table_start_height(table_row_count(table)));
}

static double section_start_height(const struct section *section)
{
    double height = HEADING_HEIGHT;
    for (guint i = 0; i < section->paragraphs->len; i++) {
        height += text_height(section->paragraphs->pdata[i]);
        if (height > LONG_TEXT_HEIGHT)
            return LONG_TEXT_HEIGHT;
    }
    for (guint i = 0; i < section->tables->len; i++)
        if (is_in_section(section->tables->pdata[i]))
            return height + table_start_height(section->tables->pdata[i]);
    return height;
}

static void write_table(FILE *stream, const struct table *table, const struct contents *contents)
{
    if (table->caption)
        latex_text_between(stream, "\\note{", table->caption, "}\\nobreak\n");
    bool has_chart = latex_has_chart(table);
    if (has_chart)
        latex_chart(stream, table);
    if (has_chart && table->chart_only)
        return;
    guint index = 0;
    if (g_ptr_array_find(contents->long_tables, table, &index)) {
        g_autofree char *note = g_strdup_printf(_("Section %u.%u has the whole table."),
                                                contents->sections->len + 1, index + 1);
        if (!has_chart)
            latex_table(stream, table, PART_START);
        latex_printf(stream, "\\note{\\hyperref[long%u]", index + 1);
        latex_text_between(stream, "{", note, "}}\n");
        return;
    }
    if (has_chart)
        latex_printf(stream, "\\need{%spt}\n",
                     latex_real(latex_table_start_height(table_row_count(table))).text);
    latex_table(stream, table, PART_WHOLE);
}

static void write_long_tables(FILE *stream, const GPtrArray *tables)
{
    for (guint i = 0; i < tables->len; i++) {
        const struct table *table = tables->pdata[i];
        double height = (i ? 1 : 2) * HEADING_HEIGHT + latex_table_start_height(SIZE_MAX);
        latex_printf(stream, "\n\\need{%dpt}", (int)height);
        if (i == 0)
            latex_text_between(stream, "\\section{", _("Long tables"), "}\\label{long}\n");
        latex_text_between(stream, "\\subsection{", table->title, "}");
        latex_printf(stream, "\\label{long%u}\n", i + 1);
        latex_table(stream, table, PART_WHOLE);
    }
}

static void write_section(FILE *stream, const struct contents *contents, guint number)
{
    const struct section *section = contents->sections->pdata[number - 1];
    latex_printf(stream, "\n\\need{%dpt}", (int)fmin(section_start_height(section), 1000));
    latex_text_between(stream, "\\section{", section->title, "}");
    latex_printf(stream, "\\label{part%u}\n", number);
    for (guint i = 0; i < section->paragraphs->len; i++)
        latex_text_between(stream, "", section->paragraphs->pdata[i], "\\par\n");
    guint headings = 0;
    for (guint i = 0; i < section->tables->len; i++) {
        const struct table *table = section->tables->pdata[i];
        if (has_heading(section, table)) {
            if (headings++ > 0)
                latex_printf(stream, "\n\\need{%dpt}", (int)fmin(table_start_height(table), 1000));
            latex_text_between(stream, "\\subsection{", table->title, "}");
            latex_printf(stream, "\\label{part%u.%u}\n", number, headings);
        } else if (is_in_section(table) && !g_str_equal(table->title, section->title)) {
            latex_text_between(stream, "\\subsection*{", table->title, "}\n");
        }
        if (is_in_section(table))
            write_table(stream, table, contents);
    }
}

void latex_write(FILE *stream, const struct report *report)
{
    g_autoptr(GPtrArray) sections = shown_sections(report);
    g_autoptr(GPtrArray) tables = long_tables(sections);
    struct contents contents = {sections, tables};
    latex_printf(stream, "%s", latex_preamble);
    write_title(stream, report);
    write_facts(stream, report->facts);
    if (report->verdict)
        latex_text_between(stream, "\\smallskip{\\large\\color{accent}", report->verdict,
                           "\\par}\n");
    guint first = MIN(report->findings->len, FIRST_PAGE_FINDINGS);
    write_findings(stream, _("Findings"), report->findings, 0, first, sections);
    for (guint i = 0; i < sections->len; i++)
        write_overview(stream, sections->pdata[i]);
    write_findings(stream, _("Further findings"), report->findings, first, report->findings->len,
                   sections);
    write_health(stream, report->health);
    for (guint i = 0; i < report->sections->len; i++)
        write_summary_tables(stream, report->sections->pdata[i]);
    write_contents(stream, &contents);
    for (guint i = 0; i < sections->len; i++)
        write_section(stream, &contents, i + 1);
    write_long_tables(stream, tables);
    latex_printf(stream, "\\end{document}\n");
}
