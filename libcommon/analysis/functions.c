/* The functions with the most time, and those with the most calls.  */
#include <math.h>

#include "analysis/ranking.h"
#include "analysis/topic.h"

enum {
    MOST_FUNCTIONS = 50,
    SUMMARY_FUNCTIONS = 8
};

static void add_summary(const struct analysis *analysis, struct section *section,
                        const struct ranking *top)
{
    struct table *table = section_table(section, "top_functions", _("Top functions"));
    table->summary_only = true;
    table->summary_rows = SUMMARY_FUNCTIONS;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "calls", _("Calls"), KIND_COUNT);
    table_column(table, "exclusive", _("Exclusive"), KIND_SECONDS);
    table_column(table, "share", _("Share"), KIND_PERCENT)->bar = true;
    bool parallel = analysis->working.processes > 1;
    if (parallel)
        table_column(table, "imbalance", _("Imbalance"), KIND_PERCENT);
    for (size_t i = 0; i < MIN(top->count, SUMMARY_FUNCTIONS); i++) {
        const struct total *total = &analysis->functions[top->indexes[i]];
        table_row(table);
        table_text(table, names_short(analysis->names, top->indexes[i]));
        table_integer(table, total->calls.total);
        table_number(table, analysis_seconds(analysis, total->exclusive.total));
        table_number(table, analysis_share(analysis, total->exclusive.total));
        if (parallel && total->exclusive.processes > 1)
            table_number(table, spread_imbalance(&total->exclusive));
    }
}

static void fill_ranked(const struct analysis *analysis, struct table *table,
                        const struct ranking *top, bool by_calls)
{
    table->omitted_rows = top->omitted;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "calls", _("Calls"), KIND_COUNT)->bar = by_calls;
    table_column(table, "exclusive", _("Exclusive"), KIND_SECONDS);
    table_column(table, "share", _("Share"), KIND_PERCENT)->bar = !by_calls;
    table_column(table, "inclusive", _("Inclusive"), KIND_SECONDS);
    table_column(table, "per_call", _("Per call"), KIND_SECONDS);
    for (size_t i = 0; i < top->count; i++) {
        const struct total *total = &analysis->functions[top->indexes[i]];
        double exclusive = analysis_seconds(analysis, total->exclusive.total);
        table_row(table);
        table_text(table, names_short(analysis->names, top->indexes[i]));
        table_integer(table, total->calls.total);
        table_number(table, exclusive);
        table_number(table, analysis_share(analysis, total->exclusive.total));
        table_number(table, analysis_seconds(analysis, total->inclusive.total));
        table_number(table, total->calls.total ? exclusive / (double)total->calls.total : NAN);
    }
}

void topic_functions(const struct analysis *analysis)
{
    struct ranking by_time = {.limit = MOST_FUNCTIONS};
    struct ranking by_calls = {.limit = MOST_FUNCTIONS};
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++) {
        const struct total *total = &analysis->functions[i];
        if (total->used)
            ranking_offer(&by_time, i, (double)total->exclusive.total);
        if (total->calls.total > 0)
            ranking_offer(&by_calls, i, (double)total->calls.total);
    }
    if (by_time.count == 0) {
        report_finding(analysis->report, 0, NULL, "%s",
                       analysis->roles[ROLE_STARTUP].total > 0
                           ? _("The profile holds nothing but start-up.")
                           : _("The profile holds no function calls."));
        return;
    }

    struct section *section = report_section(analysis->report, "functions", _("Functions"));
    section_paragraph(section, "%s",
                      _("Exclusive time is spent in a function itself; inclusive time also covers "
                        "what it calls. Both are summed over processes. The share and the time "
                        "per call are of the exclusive time."));
    if (analysis->roles[ROLE_STARTUP].total > 0)
        section_paragraph(
            section,
            _("Start-up is left out: MPI_Init, MPI_Finalize, the tracer's own "
              "finalisation and all that they call. It sums to %s."),
            units_seconds(analysis_seconds(analysis, analysis->roles[ROLE_STARTUP].total)).text);
    add_summary(analysis, section, &by_time);
    fill_ranked(analysis, section_table(section, "by_time", _("Functions by exclusive time")),
                &by_time, false);
    if (by_calls.count > 0)
        fill_ranked(analysis, section_table(section, "by_calls", _("Functions by number of calls")),
                    &by_calls, true);
}
