/* How evenly each function's time is spread over the processes.  */
#include "analysis/ranking.h"
#include "analysis/topic.h"

enum {
    MOST_FUNCTIONS = 25,
    CHART_FUNCTIONS = 12,
};

static void add_table(const struct analysis *analysis, const struct ranking *top)
{
    struct section *section = report_section(analysis->report, "balance", _("Load balance"));
    section_paragraph(section, "%s",
                      _("Each function's exclusive time, over the processes that run it. The "
                        "imbalance is how far the maximum lies above the mean. In MPI, a long time "
                        "usually marks a process that waits, and not the one that is late."));
    struct table *table = section_table(section, "balance", _("Exclusive time per process"));
    table->omitted_rows = top->omitted;
    table->chart = CHART_RANGE_BARS;
    table->chart_rows = CHART_FUNCTIONS;
    table->value_label = _("Mean, from minimum to maximum");
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "minimum", _("Minimum"), KIND_SECONDS)->plot = PLOT_MIN;
    table_column(table, "mean", _("Mean"), KIND_SECONDS)->plot = PLOT_VALUE;
    table_column(table, "maximum", _("Maximum"), KIND_SECONDS)->plot = PLOT_MAX;
    table_column(table, "imbalance", _("Imbalance"), KIND_PERCENT);
    /* TRANSLATORS: Heads the name of the slowest process.  */
    table_column(table, "slowest", _("Slowest"), KIND_NAME);
    for (size_t i = 0; i < top->count; i++) {
        const struct spread *spread = &analysis->functions[top->indexes[i]].exclusive;
        table_row(table);
        table_text(table, names_short(analysis->names, top->indexes[i]));
        table_number(table, analysis_seconds(analysis, spread->minimum));
        table_number(table, analysis_mean_seconds(analysis, spread));
        table_number(table, analysis_seconds(analysis, spread->maximum));
        if (spread->processes > 1)
            table_number(table, spread_imbalance(spread));
        else
            table_blank(table);
        if (spread->processes == 1 || spread->maximum > spread->minimum)
            table_text(table, names_process(analysis->names, spread->most));
    }
}

void topic_balance(const struct analysis *analysis)
{
    struct ranking top = {.limit = MOST_FUNCTIONS};
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++)
        if (analysis->functions[i].exclusive.maximum > 0)
            ranking_offer(&top, i, (double)analysis->functions[i].exclusive.maximum);
    if (analysis->working.processes < 2 || top.count == 0)
        return;
    add_table(analysis, &top);
}
