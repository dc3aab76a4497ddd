/* What a shrunk trace says about the run that it was taken from.  */
#include "analysis/shrunk.h"

#include <math.h>

#include "analysis/ranking.h"
#include "analysis/topic.h"

enum {
    MOST_FUNCTIONS = 25,
    SUMMARY_FUNCTIONS = 5,
    MOST_REPRESENTATIVES = 64
};

struct weighted_total *shrunk_totals(const struct profile *profile, const uint32_t *weights)
{
    const struct definitions *definitions = profile->definitions;
    struct weighted_total *totals = g_new0(struct weighted_total, definitions->function_count);
    struct totals_query query = {.key = BY_FUNCTION, .without_startup = true};
    struct subtotaller *subtotaller = subtotaller_new(profile, &query);
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        uint128 weight = weights[process];
        size_t count = 0;
        const struct subtotal *rows = weight ? subtotaller_run(subtotaller, process, &count) : NULL;
        for (size_t i = 0; i < count; i++) {
            totals[rows[i].index].calls += weight * rows[i].calls;
            totals[rows[i].index].inclusive += weight * rows[i].inclusive;
            totals[rows[i].index].exclusive += weight * rows[i].exclusive;
        }
    }
    subtotaller_free(subtotaller);
    return totals;
}

static void add_functions(const struct analysis *analysis, struct section *section,
                          const uint32_t *weights, const char *title)
{
    g_autofree struct weighted_total *totals = shrunk_totals(analysis->profile, weights);
    struct ranking top = {.limit = MOST_FUNCTIONS};
    uint128 all = 0;
    for (uint32_t i = 0; i < analysis->definitions->process_count; i++)
        all += (uint128)weights[i] * analysis->times[i].untraced;
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++) {
        all += totals[i].exclusive;
        if (totals[i].exclusive > 0)
            ranking_offer(&top, i, (double)totals[i].exclusive);
    }
    report_fact(analysis->report, "estimated_time", _("Estimated time"),
                _("%s, summed over processes"),
                units_seconds(analysis_seconds(analysis, all)).text);
    struct table *table = section_table(section, "estimate", title);
    table->caption = _("Summed over processes, each weighted by how many it stands for.");
    table->omitted_rows = top.omitted;
    table->summary_rows = SUMMARY_FUNCTIONS;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "exclusive", _("Exclusive"), KIND_SECONDS);
    struct column *share = table_column(table, "share", _("Share"), KIND_PERCENT);
    share->bar = true;
    share->bar_full = 1;
    table_column(table, "inclusive", _("Inclusive"), KIND_SECONDS);
    table_column(table, "calls", _("Calls"), KIND_COUNT);
    for (size_t i = 0; i < top.count; i++) {
        const struct weighted_total *total = &totals[top.indexes[i]];
        table_row(table);
        table_text(table, names_short(analysis->names, top.indexes[i]));
        table_number(table, analysis_seconds(analysis, total->exclusive));
        table_number(table, (double)total->exclusive / (double)all);
        table_number(table, analysis_seconds(analysis, total->inclusive));
        table_integer(table, total->calls);
    }
}

static void add_representatives(const struct analysis *analysis, struct section *section,
                                const uint32_t *weights)
{
    struct ranking top = {.limit = MOST_REPRESENTATIVES};
    for (uint32_t i = 0; i < analysis->definitions->process_count; i++)
        if (analysis->profile->selected[i])
            ranking_offer(&top, i, weights[i]);
    struct table *table = section_table(section, "representatives", _("Representatives"));
    table->omitted_rows = top.omitted;
    table_column(table, "process", _("Process"), KIND_NAME);
    table_column(table, "weight", _("Stands for"), KIND_COUNT)->bar = true;
    for (size_t i = 0; i < top.count; i++) {
        table_row(table);
        table_text(table, names_process(analysis->names, top.indexes[i]));
        table_integer(table, weights[top.indexes[i]]);
    }
}

void topic_shrunk(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    if (definitions->shrunk_from == 0)
        return;
    g_autofree uint32_t *weights = shrunk_weights(definitions);
    uint32_t all = definitions->shrunk_from, kept = 0, represented = 0;
    bool weighted = false;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        bool is_rank = definitions->processes[i].kind == PROCESS_RANK;
        kept += is_rank && weights[i] > 0;
        represented += is_rank && analysis->profile->selected[i] ? weights[i] : 0;
        weighted |= analysis->profile->selected[i] && weights[i] > 1;
    }
    if (kept >= all && !weighted)
        return;

    struct section *section = report_section(analysis->report, "shrunk", _("The whole run"));
    g_autofree char *sentence = g_strdup_printf(
        weighted
            ? P_("This trace was shrunk to %s of %s process. Only the estimate is weighted; all "
                 "other figures are of the kept processes.",
                 "This trace was shrunk to %s of %s processes. Only the estimate is weighted; "
                 "all other figures are of the kept processes.",
                 all)
            : P_("This trace was shrunk to %s of %s process. Those that were read stand for no "
                 "others, so there is no estimate for the whole run.",
                 "This trace was shrunk to %s of %s processes. Those that were read stand for "
                 "no others, so there is no estimate for the whole run.",
                 all),
        units_count(kept).text, units_count(all).text);
    report_finding(analysis->report, INFINITY, section->key, "%s", sentence);
    section_paragraph(section, "%s", sentence);
    if (!weighted)
        return;
    g_autofree char *partial =
        g_strdup_printf(P_("Estimate for %s of the run's %s process",
                           "Estimate for %s of the run's %s processes", all),
                        units_count(represented).text, units_count(all).text);
    add_functions(analysis, section, weights,
                  represented < all ? partial : _("Estimate for the whole run"));
    add_representatives(analysis, section, weights);
}
