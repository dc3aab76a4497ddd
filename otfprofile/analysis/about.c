/* The appendix: where the trace came from, and what its tracer noted.  */
#include "otfprofile/analysis/topic.h"

enum {
    MOST_COMMENTS = 100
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

void topic_about(const struct analysis *analysis)
{
    struct section *section = report_section(analysis->report, "about", _("About the trace"));
    add_origin(analysis->definitions, section);
    add_comments(analysis->definitions, section);
}
