/* The appendix: where the trace came from, and what its tracer noted.  */
#include "analysis/ranking.h"
#include "analysis/topic.h"

enum {
    MOST_COMMENTS = 100,
    MOST_FULL_NAMES = 30
};

static void add_property(struct table *table, const char *label, const char *value)
{
    if (!value || !*value)
        return;
    table_row(table);
    table_text(table, label);
    table_text(table, value);
}

static void add_origin(const struct definitions *definitions, struct section *section)
{
    struct table *table = section_table(section, "origin", _("Origin"));
    table_column(table, "property", _("Property"), KIND_TEXT);
    table_column(table, "value", _("Value"), KIND_NAME);
    uint64_t ticks = definitions->ticks_per_second;
    add_property(table, _("File"), definitions->path);
    add_property(table, _("Format"), definitions->format);
    add_property(table, _("Creator"), definitions->creator);
    add_property(table, _("Timer resolution"),
                 table_format(table, P_("%s tick a second", "%s ticks a second", ticks),
                              units_count(ticks).text));
}

static void add_comments(const struct definitions *definitions, struct section *section)
{
    if (definitions->comment_count == 0)
        return;
    struct table *table = section_table(section, "comments", _("Comments in the definitions"));
    table_column(table, "comment", _("Comment"), KIND_NAME);
    uint32_t shown = MIN(definitions->comment_count, MOST_COMMENTS);
    table->omitted_rows = definitions->comment_count - shown;
    for (uint32_t i = 0; i < shown; i++) {
        table_row(table);
        table_text(table, definitions->comments[i]);
    }
}

static void add_full_names(const struct analysis *analysis)
{
    const struct names *names = analysis->names;
    struct ranking top = {.limit = MOST_FULL_NAMES};
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++)
        if (analysis->functions[i].used && strlen(names_long(names, i)) > NAMES_SHORT_LENGTH)
            ranking_offer(&top, i, (double)analysis->functions[i].exclusive.total);
    struct section *section =
        report_section(analysis->report, "names", _("Full names of the costliest functions"));
    for (size_t i = 0; i < top.count; i++)
        section_paragraph(section, _("'%s' stands for %s"), names_short(names, top.indexes[i]),
                          names_long(names, top.indexes[i]));
}

void topic_about(const struct analysis *analysis)
{
    struct section *section = report_section(analysis->report, "about", _("About the trace"));
    add_origin(analysis->definitions, section);
    add_comments(analysis->definitions, section);
    add_full_names(analysis);
}
