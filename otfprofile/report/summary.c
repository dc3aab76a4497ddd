#include "otfprofile/report/summary.h"

#include "util/i18n.h"
#include "view/terminal.h"

#define PLAIN_WIDTH 100
#define WIDEST 120
#define MOST_LINES 50
#define FACT_GAP 3
#define FEW_CLUSTERS 8

/* Tables go in this order when room is short.  Those that an option asks for stay longest.  */
static const char *const spare_tables[] = {"groups", "wait_patterns", "top_functions"};

/* How much a summary shows.  It takes the first of these that fits.  */
static const struct budget {
    guint findings, health, paragraphs; /* the last of each section */
    size_t rows, predictions;
    size_t dropped_tables; /* of the spare ones */
} budgets[] = {
    {6, 4, 8, 99, 99, 0}, {6, 4, 8, 6, 99, 0}, {6, 3, 8, 5, 99, 0}, {5, 3, 8, 4, 99, 0},
    {5, 3, 8, 5, 99, 1},  {5, 2, 6, 3, 99, 1}, {5, 2, 6, 5, 99, 2}, {4, 2, 4, 3, 99, 2},
    {4, 2, 4, 4, 99, 3},  {3, 1, 3, 3, 99, 3}, {3, 1, 2, 0, 99, 3}, {3, 1, 1, 0, 16, 3},
    {2, 1, 1, 0, 8, 3},   {2, 1, 0, 0, 4, 3},  {1, 1, 0, 0, 2, 3},
};

static void start_part(const struct terminal *terminal, const char *title)
{
    (void)fputc('\n', terminal->stream);
    terminal_heading(terminal, title);
}

static const struct fact *fact_at(const struct report *report, guint index)
{
    return &g_array_index(report->facts, struct fact, index);
}

/* Facts FROM to TO, one under the other.  */
struct fact_column {
    guint from, to;
    size_t label_width, value_width;
};

static struct fact_column measure_facts(const struct terminal *terminal,
                                        const struct report *report, guint from, guint to)
{
    struct fact_column column = {.from = from, .to = to};
    for (guint i = from; i < to; i++) {
        size_t label = terminal_text_width(terminal, fact_at(report, i)->label) + 2;
        size_t value = terminal_text_width(terminal, fact_at(report, i)->value) + FACT_GAP;
        column.label_width = MAX(column.label_width, label);
        column.value_width = MAX(column.value_width, value);
    }
    return column;
}

static void append_padded(GString *line, const struct terminal *terminal, const char *text,
                          size_t width)
{
    g_string_append_printf(line, "%s%*s", text, (int)(width - terminal_text_width(terminal, text)),
                           "");
}

/* In two columns, if they fit.  */
static void write_facts(const struct terminal *terminal, const struct report *report)
{
    guint count = report->facts->len;
    struct fact_column left = measure_facts(terminal, report, 0, (count + 1) / 2);
    struct fact_column right = measure_facts(terminal, report, left.to, count);
    if (left.label_width + left.value_width + right.label_width + right.value_width >
        terminal->width + FACT_GAP)
        left = measure_facts(terminal, report, 0, count);
    for (guint i = 0; i < left.to; i++) {
        g_autoptr(GString) lead = g_string_new(NULL);
        const struct fact *fact = fact_at(report, i);
        append_padded(lead, terminal, fact->label, left.label_width);
        if (left.to + i < count) {
            append_padded(lead, terminal, fact->value, left.value_width);
            fact = fact_at(report, left.to + i);
            append_padded(lead, terminal, fact->label, right.label_width);
        }
        terminal_paragraph(terminal, lead->str, fact->value);
    }
}

static size_t rows_shown(const struct table *table, const struct budget *budget)
{
    for (size_t i = 0; i < budget->dropped_tables && i < G_N_ELEMENTS(spare_tables); i++)
        if (g_str_equal(table->key, spare_tables[i]))
            return 0;
    size_t most = g_str_equal(table->key, "what_if") ? budget->predictions : budget->rows;
    /* A few clusters are all shown, as one that is missing would seem not to exist.  */
    if (most && g_str_equal(table->key, "clusters_in_brief"))
        most = MAX(most, FEW_CLUSTERS);
    return MIN(MIN(table->summary_rows, table_row_count(table)), most);
}

/* Whether a narrow terminal needs the room of COLUMN for the texts beside it.  */
static bool gives_way(const struct table *table, const struct column *column)
{
    static const char *const keys[][2] = {{"clusters_in_brief", "representative"},
                                          {"cluster_error", "total_error"},
                                          {"cluster_alternatives", "total_error"}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_str_equal(table->key, keys[i][0]))
            return g_str_equal(column->key, keys[i][1]);
    return false;
}

static void write_table(const struct terminal *terminal, struct table table)
{
    const size_t wide = 100;
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    struct column hidden = {0};
    for (guint i = 0; i < table.columns->len; i++) {
        struct column *column = table.columns->pdata[i];
        if (terminal->width < wide && gives_way(&table, column)) {
            hidden = *column;
            hidden.detail = true;
            column = &hidden;
        }
        g_ptr_array_add(columns, column);
    }
    table.columns = columns;
    terminal_summary_table(terminal, &table);
}

static void write_section(const struct terminal *terminal, const struct section *section,
                          const struct budget *budget)
{
    size_t paragraphs = MIN(section->summary_paragraphs, section->paragraphs->len);
    for (size_t i = 0; i < MIN(paragraphs, budget->paragraphs); i++) {
        if (i == 0)
            start_part(terminal, section->title);
        terminal_paragraph(terminal, "", section->paragraphs->pdata[i]);
    }
    const char *heading = MIN(paragraphs, budget->paragraphs) ? section->title : NULL;
    for (guint i = 0; i < section->tables->len; i++) {
        struct table shortened = *(const struct table *)section->tables->pdata[i];
        shortened.summary_rows = rows_shown(&shortened, budget);
        if (shortened.summary_rows > 0) {
            if (g_strcmp0(shortened.title, heading) != 0)
                start_part(terminal, shortened.title);
            else
                (void)fputc('\n', terminal->stream);
            heading = NULL;
            write_table(terminal, shortened);
        }
    }
}

static void write_findings(const struct terminal *terminal, const struct report *report, guint most)
{
    const GArray *findings = report->findings;
    if (findings->len == 0 && !report->verdict)
        return;
    start_part(terminal, _("Findings"));
    if (report->verdict)
        terminal_paragraph(terminal, "", report->verdict);
    guint shown = MIN(findings->len, most);
    for (guint i = 0; i < shown; i++) {
        g_autofree char *rank = g_strdup_printf("%u. ", i + 1);
        terminal_paragraph(terminal, rank, g_array_index(findings, struct finding, i).sentence);
    }
    guint more = findings->len - shown;
    if (more > 0) {
        g_autofree char *note = g_strdup_printf(
            P_("The report has %u more finding.", "The report has %u more findings.", more), more);
        terminal_paragraph(terminal, "   ", note);
    }
}

static void write_health(const struct terminal *terminal, const GPtrArray *health, guint most)
{
    start_part(terminal, _("Trace health"));
    if (health->len == 0)
        terminal_paragraph(terminal, "", _("No problems were found in the trace."));
    guint shown = health->len > most + 1 ? most : health->len;
    for (guint i = 0; i < shown; i++)
        terminal_paragraph(terminal, health->len > 1 ? "- " : "", health->pdata[i]);
    guint more = health->len - shown;
    if (more > 0) {
        g_autofree char *note = g_strdup_printf(
            P_("The report has %u more note.", "The report has %u more notes.", more), more);
        terminal_paragraph(terminal, "  ", note);
    }
}

/* A name is never broken over lines, so that it can be copied.  */
static void write_files(const struct terminal *terminal, const char *const *files)
{
    if (!files || !*files)
        return;
    start_part(terminal, _("Files written"));
    struct terminal unbroken = *terminal;
    unbroken.width = 0;
    g_autofree char *line = g_strjoinv("  ", (char **)files);
    if (terminal_text_width(terminal, line) <= terminal->width) {
        terminal_paragraph(&unbroken, "", line);
        return;
    }
    for (; *files; files++)
        terminal_paragraph(&unbroken, "", *files);
}

static void write_within(const struct terminal *terminal, const struct report *report,
                         const char *const *files, const struct budget *budget)
{
    g_autofree char *title = g_strjoin(": ", report->title, report->subject, NULL);
    terminal_heading(terminal, title);
    write_facts(terminal, report);
    write_findings(terminal, report, budget->findings);
    for (guint i = 0; i < report->sections->len; i++)
        write_section(terminal, report->sections->pdata[i], budget);
    if (budget->rows == 0)
        terminal_paragraph(terminal, "", _("The tables do not fit here; the report has them."));
    write_health(terminal, report->health, budget->health);
    write_files(terminal, files);
    if (report->suggestion) {
        (void)fputc('\n', terminal->stream);
        terminal_paragraph(terminal, "", report->suggestion);
    }
}

static bool fits(struct terminal terminal, const struct report *report, const char *const *files,
                 const struct budget *budget)
{
    char *text = NULL;
    size_t size = 0, lines = 0;
    terminal.stream = open_memstream(&text, &size);
    if (!terminal.stream)
        return true;
    write_within(&terminal, report, files, budget);
    (void)fclose(terminal.stream);
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    free(text);
    return lines <= MOST_LINES;
}

void summary_write(FILE *stream, const struct report *report, const char *const *files_written)
{
    struct terminal terminal = terminal_for(stream);
    terminal.width = terminal.width ? MIN(terminal.width, WIDEST) : PLAIN_WIDTH;
    size_t level = 0;
    while (level + 1 < G_N_ELEMENTS(budgets) &&
           !fits(terminal, report, files_written, &budgets[level]))
        level++;
    write_within(&terminal, report, files_written, &budgets[level]);
}
