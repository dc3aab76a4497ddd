/* What the length of the run depends on.  */
#include "match/critical.h"

#include "analysis/ranking.h"
#include "analysis/waits.h"

enum {
    MOST_FUNCTIONS = 20,
    MOST_PROCESSES = 10
};

static void add_share_column(struct table *table)
{
    struct column *share = table_column(table, "share", _("Share"), KIND_PERCENT);
    share->bar = true;
    share->bar_full = 1;
}

static void add_functions(const struct analysis *analysis, struct section *section,
                          const struct critical_function *functions, uint64_t length)
{
    uint32_t outside = analysis->definitions->function_count;
    double tick = analysis_seconds(analysis, 1);
    struct ranking top = {.limit = MOST_FUNCTIONS};
    for (uint32_t i = 0; i <= outside; i++)
        if (functions[i].ticks)
            ranking_offer(&top, i, (double)functions[i].ticks);
    struct table *table =
        section_table(section, "critical_functions", _("Critical path by function"));
    table->caption = _("The imbalance is the time on the path beyond the function's mean over all "
                       "processes: what spreading it evenly could save.");
    table->omitted_rows = top.omitted;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "time", _("On the path"), KIND_SECONDS);
    add_share_column(table);
    table_column(table, "imbalance", _("Imbalance"), KIND_SECONDS);
    table_column(table, "process", _("Most on"), KIND_NAME);
    for (size_t i = 0; i < top.count; i++) {
        const struct critical_function *function = &functions[top.indexes[i]];
        table_row(table);
        table_text(table, waits_function_title(
                              analysis, top.indexes[i] == outside ? NO_INDEX : top.indexes[i],
                              function->process));
        table_number(table, analysis_seconds(analysis, function->ticks));
        table_number(table, (double)function->ticks / (double)length);
        table_number(table, function->imbalance * tick);
        table_text(table, names_process(analysis->names, function->process));
    }
}

static uint64_t ticks_on(const struct process_table *critical, uint32_t process)
{
    uint64_t ticks = 0;
    FOR_EACH_ROW (struct critical_row, row, critical, process)
        ticks += row->ticks;
    return ticks;
}

static void add_processes(const struct analysis *analysis, struct section *section,
                          const struct process_table *critical, uint64_t length)
{
    struct ranking top = {.limit = MOST_PROCESSES};
    for (uint32_t process = 0; process < critical->process_count; process++)
        if (critical->of[process].count)
            ranking_offer(&top, process, (double)ticks_on(critical, process));
    struct table *table =
        section_table(section, "critical_processes", _("Critical path by process"));
    table->omitted_rows = top.omitted;
    table_column(table, "process", _("Process"), KIND_NAME);
    table_column(table, "time", _("On the path"), KIND_SECONDS);
    add_share_column(table);
    for (size_t i = 0; i < top.count; i++) {
        table_row(table);
        table_text(table, names_process(analysis->names, top.indexes[i]));
        table_number(table, analysis_seconds(analysis, ticks_on(critical, top.indexes[i])));
        table_number(table, top.weights[i] / (double)length);
    }
}

void topic_critical_path(const struct analysis *analysis)
{
    const struct waiting *waiting = analysis->options->waiting;
    uint64_t length = 0;
    for (uint32_t process = 0; waiting && process < waiting->critical.process_count; process++)
        length += ticks_on(&waiting->critical, process);
    if (!length)
        return;
    g_autofree struct critical_function *functions = critical_functions(analysis->profile, waiting);
    struct section *section = report_section(analysis->report, "critical_path", _("Critical path"));
    section_paragraph(section,
                      _("The critical path is the longest chain of execution without a wait state, "
                        "and takes %s. Only time saved on it shortens the run."),
                      units_seconds(analysis_seconds(analysis, length)).text);
    add_functions(analysis, section, functions, length);
    add_processes(analysis, section, &waiting->critical, length);
}
