/* Who comes late, and because of what.  */
#include "analysis/ranking.h"
#include "analysis/waits.h"

enum {
    MOST_CAUSES = 20,
};

static const struct delay *delay_at(const struct waiting *waiting, uint32_t index)
{
    return &g_array_index(waiting->delays, struct delay, index);
}

void waits_add_causes(const struct analysis *analysis, struct section *section)
{
    const struct waiting *waiting = analysis->options->waiting;
    struct ranking top = {.limit = MOST_CAUSES};
    for (guint i = 0; i < waiting->causes->len; i++)
        ranking_offer(&top, i, (double)g_array_index(waiting->causes, struct cause, i).ticks);
    struct table *table = section_table(section, "wait_causes", _("Causes of waiting"));
    table->caption = _("The waiting for a process is shared among the functions in which it spent "
                       "more time than those that waited, since they last met. Where that is a "
                       "function of MPI, it was usually held up itself.");
    table->omitted_rows = top.omitted;
    table_column(table, "process", _("Late process"), KIND_NAME);
    table_column(table, "function", _("Because of"), KIND_NAME);
    table_column(table, "time", _("Cost"), KIND_SECONDS);
    table_column(table, "waiting_function", _("Others wait in"), KIND_NAME);
    table_column(table, "pattern", _("Pattern"), KIND_TEXT);
    for (size_t i = 0; i < top.count; i++) {
        const struct cause *cause = &g_array_index(waiting->causes, struct cause, top.indexes[i]);
        const struct delay *delay = delay_at(waiting, cause->delay);
        table_row(table);
        table_text(table, names_process(analysis->names, delay->process));
        table_text(table, waits_function_title(analysis, cause->function, delay->process));
        table_number(table, analysis_seconds(analysis, cause->ticks));
        table_text(table, names_short(analysis->names, site_function(delay->site)));
        table_text(table, waits_pattern_title(site_pattern(delay->site)));
    }
}
