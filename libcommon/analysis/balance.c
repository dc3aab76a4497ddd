/* How evenly each function's time is spread over the processes.  */
#include "analysis/ranking.h"
#include "analysis/topic.h"

enum {
    MOST_FUNCTIONS = 25,
    CHART_FUNCTIONS = 12,
    MOST_FINDINGS = 2
};

/* A finding needs both: this much more than the mean, and this part of the run.  */
#define NOTABLE_IMBALANCE 0.1
#define NOTABLE_COST 0.05

static double cost_of(const struct analysis *analysis, const struct spread *spread)
{
    return analysis_seconds(analysis, spread->maximum) - analysis_mean_seconds(analysis, spread);
}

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

/* Uneven time in MPI or at a barrier is the effect of imbalance, so only work is blamed.  */
static void find_imbalance(const struct analysis *analysis)
{
    double least_cost = NOTABLE_COST * analysis_seconds(analysis, analysis->working.maximum);
    struct ranking worst = {.limit = MOST_FINDINGS};
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++) {
        const struct spread *spread = &analysis->functions[i].exclusive;
        if (analysis->definitions->functions[i].role == ROLE_WORK &&
            spread_imbalance(spread) >= NOTABLE_IMBALANCE &&
            cost_of(analysis, spread) >= least_cost)
            ranking_offer(&worst, i, cost_of(analysis, spread));
    }
    for (size_t i = 0; i < worst.count; i++) {
        const struct spread *spread = &analysis->functions[worst.indexes[i]].exclusive;
        report_finding(analysis->report, worst.weights[i], "balance",
                       _("Load imbalance in %s costs up to %s: %s spends %s there, against a mean "
                         "of %s."),
                       names_short(analysis->names, worst.indexes[i]),
                       units_seconds(worst.weights[i]).text,
                       names_process(analysis->names, spread->most),
                       units_seconds(analysis_seconds(analysis, spread->maximum)).text,
                       units_seconds(analysis_mean_seconds(analysis, spread)).text);
    }
}

/* A function that one process runs alone has no imbalance, yet the others may wait for it.  */
static void find_serial_work(const struct analysis *analysis)
{
    struct ranking worst = {.limit = 1};
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++) {
        const struct spread *spread = &analysis->functions[i].exclusive;
        if (analysis->definitions->functions[i].role == ROLE_WORK && spread->processes == 1 &&
            (double)spread->maximum >= NOTABLE_COST * (double)analysis->working.maximum)
            ranking_offer(&worst, i, analysis_seconds(analysis, spread->maximum));
    }
    if (worst.count > 0)
        report_finding(
            analysis->report, worst.weights[0], "balance", _("Only %s runs %s, which takes %s."),
            names_process(analysis->names, analysis->functions[worst.indexes[0]].exclusive.most),
            names_short(analysis->names, worst.indexes[0]), units_seconds(worst.weights[0]).text);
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
    find_imbalance(analysis);
    find_serial_work(analysis);
}
